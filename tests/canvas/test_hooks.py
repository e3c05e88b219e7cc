"""`trueup hook` and `trueup install-hooks`."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from canvas.stage import command
from support import commit_all, git, write_files
from trueup import TrueupError
from trueup_canvas._claude_code.install_hooks import merged
from trueup_canvas._claude_code.standup import counts_in
from trueup_canvas._home import canvas_of

pytestmark = pytest.mark.anyio

TRANSCRIPT = [
    {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "input": {"command": "pytest -q"}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "1 failed, 7 passed in 0.2s"}]},
]


async def test_the_theatre_the_standup_and_waiting_notes(stage, tmp_path):
    agent, page = stage.agent, stage.page
    write_files(project := tmp_path.resolve() / "bakery", {"src/a.css": "a\n", "api/b.py": ""})
    commit_all(project)
    write_files(project, {"src/a.css": "b\nc\n", "docs/new page.md": "one\n"})
    (transcript := tmp_path / "t.jsonl").write_text("\n".join(json.dumps({"message": each}) for each in TRANSCRIPT))

    async def hook(name, **event):
        given = json.dumps({"hook_event_name": name, "cwd": str(project), "session_id": "ab12cd", **event})
        done = await asyncio.to_thread(command, agent.data, "hook", input=given)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    nodes = [{"id": name, "label": name, "globs": [f"{name}/**"]} for name in ("src", "api")]
    await agent.place("livemap", {"root": str(project), "nodes": nodes, "edges": [{"from": "src", "to": "api"}]})
    x, y = await stage.middle(stage.point("livemap", "api"))
    await stage.mark("n", (x, y), (x, y), "who owns this?")
    await hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(project / "src/a.css")})
    await expect(stage.point("livemap", "src")).to_have_attribute("data-action", "edit")
    await expect(stage.card("livemap")).to_contain_text("claude-ab12 edits src/a.css")
    said = "Restyled the card.\n\n**Risks:**\n- Dark mode is unchecked"
    *_, reminder = await asyncio.gather(
        hook("PostToolUse", tool_name="Write", tool_input={"file_path": "docs/new page.md"}),
        hook("SubagentStop", agent_type="stylist", last_assistant_message=said, transcript_path=str(transcript)),
        hook("UserPromptSubmit"),
    )
    assert (await agent("read_widget", id="livemap"))["unmappedFiles"] == ["docs/new page.md"]
    assert '"who owns this?"' in json.loads(reminder)["hookSpecificOutput"]["additionalContext"]
    await page.get_by_role("button", name="Standup").click()
    for words in (
        "stylist",
        "Restyled the card.",
        "7 passed, 1 failed",
        "src/a.css+2\u22121",
        "Dark mode is unchecked",
    ):
        await expect(page.locator(".report")).to_contain_text(words)


def test_the_hook_never_fails_the_agent_and_starts_no_hub(tmp_path):
    assert command(tmp_path / "data", "hook", input="not JSON").returncode == 0
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ("=== 2 failed, 10 passed, 1 error in 3.10s ===", (10, 3)),
        (" Test Files  1 failed | 2 passed (3)\n      Tests  1 failed | 11 passed (12)", (11, 1)),
        ("Test Suites: 2 passed, 2 total\nTests:       9 passed, 9 total", (9, 0)),
        ("test result: ok. 3 passed; 0 failed;\ntest result: FAILED. 1 passed; 2 failed;", (4, 2)),
        ("--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/a\t0.1s\nok  \tshop/b\t0.1s", (1, 1)),
        ("command not found", (0, 0)),
    ],
)
def test_what_test_runners_print(output, counts):
    assert counts_in(output) == counts


def test_settings_are_merged_once_and_never_replaced(tmp_path):
    theirs = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    (file := tmp_path / ".claude/settings.json").parent.mkdir()
    file.write_bytes(b"\xef\xbb\xbf" + json.dumps(theirs, indent="\t").replace("\n", "\r\n").encode())
    assert command(tmp_path, "install-hooks", "--write", cwd=tmp_path).returncode == 0
    content = file.read_bytes()
    settings = json.loads(content)
    assert (settings["model"], settings["hooks"]["Stop"][0]) == ("é", theirs["hooks"]["Stop"][0])
    assert [len(hook) for hook in settings["hooks"].values()] == [2, 1, 1, 1, 1]
    assert content.startswith(b'\xef\xbb\xbf{\r\n\t"')
    assert merged(file, is_local=True) == content
    for broken in ('{"hooks": ', '{"hooks": {"Stop": "say"}}', "[]"):
        file.write_text(broken)
        with pytest.raises(TrueupError, match="was left alone"):
            merged(file, is_local=False)


def test_worktrees_report_to_their_repositorys_canvas(tmp_path):
    write_files(tmp_path / "shop", {"src/a": ""})
    commit_all(tmp_path / "shop")
    git(tmp_path / "shop", "worktree", "add", "../restyle")
    assert [canvas_of(tmp_path / each) for each in ("shop/src", "restyle/src")] == ["shop", "shop"]
