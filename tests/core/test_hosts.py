import json
import re
import tomllib

import pytest

from support import ROOT, write_files
from trueup import TrueupError
from trueup._plugins.registry import Plugins
from trueup_agents._settings import Agent
from trueup_init import _hosts
from trueup_init._commands import _register
from trueup_init._hosts import HOSTS, host_named
from trueup_init._jsonc import with_member

STDIO = {"command": "trueup", "args": ["mcp"]}
FIRST_RULES = (ROOT / "tests/core/first_rules.txt").read_text()


def register(project, name):
    return [file["state"] for file in _register(project, host_named(name), write=True)["files"]]


@pytest.mark.parametrize(
    ("name", "settings", "key", "entry", "rules"),
    [
        ("agy", ".agents/mcp_config.json", "mcpServers", STDIO, "AGENTS.md"),
        ("Antigravity CLI", ".agents/mcp_config.json", "mcpServers", STDIO, "AGENTS.md"),
        ("Claude Code", ".mcp.json", "mcpServers", STDIO, "CLAUDE.md"),
        ("codex", ".codex/config.toml", "mcp_servers", STDIO, "AGENTS.md"),
        ("cursor", ".cursor/mcp.json", "mcpServers", STDIO, "AGENTS.md"),
        ("gemini-cli", ".gemini/settings.json", "mcpServers", STDIO, "GEMINI.md"),
        ("opencode", "opencode.json", "mcp", {"type": "local", "command": ["trueup", "mcp"]}, "AGENTS.md"),
        ("amp", ".amp/settings.json", "amp.mcpServers", STDIO, "AGENTS.md"),
        ("VS Code", ".vscode/mcp.json", "servers", STDIO | {"type": "stdio"}, ".github/copilot-instructions.md"),
    ],
)
def test_each_host_is_registered_once(tmp_path, snapshot, name, settings, key, entry, rules):
    assert set(register(tmp_path, name)) == {"written"}
    written = snapshot(tmp_path)
    skill = f"{'.claude' if name == 'Claude Code' else '.agents'}/skills/trueup/SKILL.md"
    assert (tmp_path / skill).read_text().startswith((ROOT / "skills/trueup/SKILL.md").read_text())
    assert written.keys() - {".claude/settings.json"} == {settings, rules, skill}
    parser = tomllib if name == "codex" else json
    assert parser.loads((tmp_path / settings).read_text())[key]["trueup"].items() >= entry.items()
    assert set(register(tmp_path, name)) == {"present"}
    assert snapshot(tmp_path) == written


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", '{\n  "a": {\n    "b": 1\n  }\n}'),
        ("// mine", '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'),
        ('{"a": {"u": "http://x/*,}"}}', '{"a": {"u": "http://x/*,}",\n    "b": 1\n  }}'),
        ('{\n\t"a": {\n\t\t"c": 2 // a, }\n\t}\n}', '{\n\t"a": {\n\t\t"c": 2, // a, }\n\t\t"b": 1\n\t}\n}'),
        ('{\r\n "a": {\r\n  "c": 2,\r\n },\r\n}', '{\r\n "a": {\r\n  "c": 2,\r\n  "b": 1,\r\n },\r\n}'),
        ('{"z": {"a": {}}, "a": {/* "b": 0 */}}', '{"z": {"a": {}}, "a": {/* "b": 0 */\n    "b": 1\n  }}'),
        ('{"a": {"b": "mine"}}', '{"a": {"b": "mine"}}'),
    ],
)
def test_json_only_gains_text(before, after):
    assert with_member(before, ("a", "b"), 1) == after


@pytest.mark.parametrize(
    "before",
    [
        '# mine\nmodel = "x"',
        '[mcp_servers.a] # mine\r\ncommand = "a"\r\n\r\n[tui]\r\nx = 1\r\n',
        'mcp_servers = { a = { command = "a" } } # mine\n',
        'mcp_servers.a.command = "a" # mine\n',
    ],
)
def test_toml_keeps_what_it_had(tmp_path, before):
    write_files(tmp_path, {".codex/config.toml": before})
    register(tmp_path, "codex")
    text = (tmp_path / ".codex/config.toml").read_bytes().decode()
    after = tomllib.loads(text)
    assert after["mcp_servers"].pop("trueup")["command"] == "trueup"
    del after["sandbox_workspace_write"]
    assert after == {"mcp_servers": {}} | tomllib.loads(before)
    assert "# mine" in text
    assert text.count("\r\n") in (0, text.count("\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_line_ends_links_and_modes_are_kept(tmp_path, encoding):
    write_files(tmp_path, {"AGENTS.md": "# Café\r\n".encode(encoding), ".mcp.json": '{"é": 1}\r\n'.encode(encoding)})
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / ".mcp.json").chmod(0o600)
    register(tmp_path, "claude")
    for name, start in {"AGENTS.md": "# Café\r\n\r\n<!--", ".mcp.json": '{"é": 1,\r\n'}.items():
        content = (tmp_path / name).read_bytes()
        assert content.startswith(start.encode(encoding))
        assert not re.search(r"(?<!\r)\n", content.decode(encoding))
    assert ((tmp_path / "CLAUDE.md").is_symlink(), (tmp_path / ".mcp.json").stat().st_mode & 0o777) == (True, 0o600)


def test_an_older_block_is_replaced_where_it_is(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": f"A\n{FIRST_RULES}B\n"})
    register(tmp_path, "opencode")
    text = (tmp_path / "CLAUDE.md").read_text()
    assert re.fullmatch(r"A\n<!-- trueup:begin -->\n## UI.*end -->\nB\n", text, re.DOTALL)
    assert re.findall(r"ui_\w+", text) == ["ui_check"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_upgrade_replaces_our_words_and_keeps_the_users(tmp_path, monkeypatch, newline):
    files = [tmp_path / ".agents/skills/trueup/SKILL.md", tmp_path / "AGENTS.md"]

    def upgrade(words):
        monkeypatch.setattr(_hosts, "_RULES", words)
        monkeypatch.setattr(_hosts, "skill_text", lambda: words)
        return register(tmp_path, "cursor")[1:]

    register(tmp_path, "cursor")
    for file in files:
        file.write_text(file.read_text(), newline=newline)
    assert register(tmp_path, "cursor")[1:] == ["present"] * 2
    assert upgrade("Second words.\n") == ["written"] * 2
    for file in files:
        file.write_text(file.read_text().replace("Second words.", "My words."))
    assert upgrade("Third words.\n") == ["edited"] * 2
    assert all("My words." in file.read_text() for file in files)


def test_the_first_rules_are_kept_if_the_user_added_to_them(tmp_path):
    write_files(tmp_path, {"AGENTS.md": (mine := FIRST_RULES.replace("- To see", "- Use tabs.\n- To see"))})
    result = _register(tmp_path, host_named("cursor"), write=True)
    assert (tmp_path / "AGENTS.md").read_text() == mine
    assert f"You changed trueup's text in {tmp_path / 'AGENTS.md'}" in result["warnings"][0]


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("claude", {".mcp.json": '{"mcpServers": {'}),
        ("claude", {".mcp.json": "[]"}),
        ("claude", {".mcp.json": '{"mcpServers": []}'}),
        ("claude", {"CLAUDE.md": "<!-- trueup:begin -->\nMine."}),
        ("codex", {".codex/config.toml": "[a"}),
        ("codex", {".codex/config.toml": "mcp_servers = 1"}),
    ],
)
def test_a_faulty_file_stops_both_edits(tmp_path, snapshot, name, files):
    write_files(tmp_path, files)
    before = snapshot(tmp_path)
    with pytest.raises(TrueupError, match=f"{next(iter(files))} was left alone"):
        register(tmp_path, name)
    assert snapshot(tmp_path) == before


def test_nothing_is_written_unless_asked(tmp_path, trueup, monkeypatch):
    shown = trueup("init", "--host", "codex", cwd=tmp_path).stdout
    assert all(words in shown for words in (".codex/config.toml", "[mcp_servers.trueup]", "SKILL.md", "--write"))
    monkeypatch.setenv("TRUEUP_DRY_RUN", "1")
    assert {state for name in HOSTS for state in register(tmp_path, name)} == {"missing"}
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "key", "per_second"),
    [("agy", "timeoutSeconds", 1), ("codex", "tool_timeout_sec", 1), ("gemini", "timeout", 1000)],
)
def test_a_host_that_ignores_progress_waits_for_all_of_an_agents_rounds(name, key, per_second):
    rounds = Plugins().tool("ui_implement").schema["properties"]["max_iters"]["default"]
    assert host_named(name).entry[key] / per_second > rounds * Agent().timeout


def test_codex_is_asked_for_every_documented_setting():
    documented = set(re.findall(r"`((?:TRUEUP|AGY_UI)_\w+)` \|", (ROOT / "docs/config.md").read_text()))
    assert {"TRUEUP_WORKER", "AGY_UI_DRY_RUN"} < documented <= set(HOSTS["codex"].entry["env_vars"])


def test_an_unknown_host_names_the_nearest():
    with pytest.raises(TrueupError, match="Did you mean 'cursor'"):
        host_named("curser")


@pytest.mark.parametrize("before", [{}, {"CLAUDE.md": FIRST_RULES}])
def test_claude_code_still_reads_the_teams_agents_file(tmp_path, before):
    write_files(tmp_path, {"AGENTS.md": "Use tabs.\n"} | before)
    register(tmp_path, "claude")
    assert (tmp_path / "CLAUDE.md").read_text().startswith("@AGENTS.md\n\n<!-- trueup:begin -->\n## UI")
    assert set(register(tmp_path, "claude")) == {"present"}


@pytest.mark.parametrize(
    ("name", "file", "before", "keys", "granted"),
    [
        ("claude", ".claude/settings.json", "", "permissions additionalDirectories", ["~/c/workspaces"]),
        (
            "gemini",
            ".gemini/settings.json",
            '{"context": {"includeDirectories": ["../lib"]}}',
            "context includeDirectories",
            ["~/c/workspaces", "../lib"],
        ),
        (
            "codex",
            ".codex/config.toml",
            '[sandbox_workspace_write]\nwritable_roots = ["/a"] # mine\n',
            "sandbox_workspace_write writable_roots",
            ["/a", "~/c/workspaces"],
        ),
        (
            "codex",
            ".codex/config.toml",
            "[sandbox_workspace_write]\nnetwork_access = true\n",
            "sandbox_workspace_write writable_roots",
            ["~/c/workspaces"],
        ),
        ("opencode", "opencode.json", "", "permission external_directory", {"~/c/workspaces/**": "allow"}),
        (
            "opencode",
            "opencode.json",
            '{"permission": {"external_directory": "ask"}}',
            "permission external_directory",
            "ask",
        ),
    ],
)
def test_a_host_may_edit_the_private_copies(tmp_path, monkeypatch, name, file, before, keys, granted):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / "c"))
    write_files(project := tmp_path / "app", {file: before})
    register(project, name)
    outer, inner = keys.split()
    assert (tomllib if name == "codex" else json).loads((project / file).read_text())[outer][inner] == granted
    assert set(register(project, name)) == {"present"}
    assert (tmp_path / "c/workspaces").is_dir()
