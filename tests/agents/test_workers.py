"""How each worker is started, seen from stand-in programs."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import PYTHON
from trueup import TrueupError
from trueup_agents._doctor import examine

pytestmark = pytest.mark.anyio

ACP_AGENT = f"{PYTHON} {shlex.quote(str(Path(__file__).with_name('acp_agent.py')))}"
RECORD = r"""printf '%s\0' "$@" >arguments"""
AWKWARD = """-x `touch ran` $(touch ran) '; touch ran; ' "é" $HOME \\"""


def arguments(run):
    return (run.folder / "arguments").read_text().split("\0")[:-1]


async def test_the_task_reaches_agy_as_text(turn, run, stand_in):
    stand_in("agy", RECORD)
    await turn("agy", task=f"{AWKWARD}\0", model="gemini-3.5-flash")
    words = arguments(run)
    assert words[:4] == ["--dangerously-skip-permissions", "--model", "gemini-3.5-flash", "--add-dir"]
    assert words[-2] == "-p"
    assert AWKWARD in words[-1]
    assert not (run.folder / "ran").exists()


async def test_a_prompt_too_long_for_an_argument_reaches_agy_as_a_file(turn, run, stand_in):
    stand_in("agy", f'{RECORD}; cp "$TRUEUP_PROMPT_FILE" prompt')
    await turn("agy", task="'" * 200_000)
    assert "prompt.md" in arguments(run)[-1]
    assert "'" * 200_000 in (run.folder / "prompt").read_text()


async def test_a_command_gets_the_prompt_and_the_model(turn, run):
    command = 'cat >prompt; cmp prompt "$TRUEUP_PROMPT_FILE" && printf %s "$TRUEUP_MODEL" >model'
    await turn(cmd=command, task=AWKWARD, model=AWKWARD)
    assert AWKWARD in (run.folder / "prompt").read_text()
    assert (run.folder / "model").read_text() == AWKWARD
    assert not (run.folder / "ran").exists()


@pytest.mark.parametrize(
    ("model", "suited"),
    [
        ("gemini-3.5-flash", {"agy", "gemini"}),
        ("opus", {"claude"}),
        ("claude-sonnet-4-6", {"agy", "claude"}),
        ("gpt-5", {"codex"}),
        ("gpt-oss-120b-medium", {"agy", "codex"}),
        ("anthropic/claude-opus-4", {"opencode"}),
    ],
)
async def test_the_model_goes_only_to_the_workers_that_it_suits(model, suited, turn, run, stand_in, notes):
    for name in ("agy", "claude", "codex", "gemini", "opencode"):
        stand_in(name, RECORD)
        await turn(name, model=model)
        assert (model in arguments(run)) == (name in suited)
        assert any(f"not one for {name}," in note for note in notes) == (name not in suited)


async def test_codex_keeps_its_own_sandbox_when_we_have_none(turn, run, stand_in, monkeypatch):
    monkeypatch.setenv("TRUEUP_CONFINEMENT", "none")
    stand_in("codex", RECORD)
    await turn("codex")
    assert arguments(run)[:3] == ["exec", "--sandbox", "workspace-write"]


async def test_an_acp_agent_is_prompted_and_allowed_once(turn, run):
    await turn("acp", cmd=f"{ACP_AGENT} end_turn", task=AWKWARD)
    assert (run.folder / "answer").read_text() == "allow_once"
    assert AWKWARD in (run.folder / "prompt").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{ACP_AGENT} login", "is not logged in"),
        (f"{ACP_AGENT} refusal", "That is all.\nThe agent ended its turn with 'refusal'"),
        ("echo hello", "does not speak the Agent Client Protocol"),
    ],
)
async def test_an_acp_agent_fails(turn, command, message):
    with pytest.raises(TrueupError, match=message):
        await turn("acp", cmd=command)


async def test_the_doctor_is_content_with_no_agent(tmp_path, monkeypatch, stand_in):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TRUEUP_CONFINEMENT", "none")
    agents, confinement = await examine()
    assert (agents.ok, agents.detail) == (True, "not on PATH: agy, claude, codex, gemini, opencode")
    assert confinement.ok
    assert "only reported" in confinement.detail
    stand_in("codex", "")
    assert (await examine())[0].detail == "installed: codex; not on PATH: agy, claude, gemini, opencode"


def test_listing_the_workers_imports_no_more_of_the_plugin():
    program = "import sys, trueup_agents._plugin as p; p.trueup_workers(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in modules if name.startswith(("trueup_agents.", "acp"))] == [
        "trueup_agents._settings",
        "trueup_agents._plugin",
    ]


async def test_an_agent_is_not_given_the_token_for_figma(turn, run, monkeypatch):
    monkeypatch.setenv("FIGMA_API_KEY", "figd_secret")
    await turn(cmd="env >seen.txt")
    seen = (run.folder / "seen.txt").read_text()
    assert ("PATH=" in seen, "figd_secret" in seen) == (True, False)
