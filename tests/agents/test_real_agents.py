"""The real programs, with a scratch home folder and dummy keys, against a mock model."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from agents.mock_model import mock_model
from check import library
from support import DRIFTED, REALIGNED, ROOT, TRUEUP, commit_all, marked, write_files
from trueup import TrueupError
from trueup._plugins.registry import Plugins
from trueup.internal import pool_folder
from trueup_runs._skill import instructions_for

pytestmark = pytest.mark.anyio

PROGRAMS = Path(__file__).parent / "node_modules/.bin"
KEPT = ("PATH", "LANG", "TMPDIR", "TRUEUP_", "AGY_UI_", "PLAYWRIGHT_", "PYTEST_", "FONTCONFIG_", "LD_LIBRARY_PATH")
QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_offline": "true",
}
GEMINI = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
}
CODEX = """\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", wire_api = "responses", env_key = "OPENAI_API_KEY" }}
"""
MODELS = {
    "claude": "claude-sonnet-4-5",
    "codex": "gpt-mock",
    "gemini": "gemini-2.5-pro",
    "opencode": "anthropic/claude-sonnet-4-5",
}
PNG = "iVBORw0KGgo"
# Under Landlock, Claude Code cannot make its files in the home folder, nor Codex start its own sandbox.
RUNS = [(worker, "") for worker in MODELS] + [("claude", "landlock"), ("codex", "landlock")] * (sys.platform == "linux")


@pytest.fixture
def model(monkeypatch, tmp_path):
    """The mock's address and requests. The home folder holds the project, as it does for most users."""
    assert PROGRAMS.is_dir(), "The agents are not installed. Run scripts/test, or `npm install` in tests/agents."
    browsers = os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or platformdirs.user_cache_dir("ms-playwright")
    for name in [name for name in os.environ if not name.startswith(KEPT)]:
        monkeypatch.delenv(name)
    with mock_model() as (url, requests):
        places = {
            "HOME": str(tmp_path),
            "PATH": f"{PROGRAMS}:{os.environ['PATH']}",
            "PLAYWRIGHT_BROWSERS_PATH": browsers,
        }
        # As a proxy the mock refuses everything, so what is still sent elsewhere ends there.
        proxies = {"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1,localhost"}
        addresses = {"ANTHROPIC_BASE_URL": url, "GOOGLE_GEMINI_BASE_URL": url}
        for name, value in (QUIET | places | proxies | addresses).items():
            monkeypatch.setenv(name, value)
        opencode = {"model": MODELS["opencode"], "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1"}}}}
        settings = {
            ".codex/config.toml": CODEX.format(url=url),
            ".config/opencode/opencode.json": json.dumps(opencode),
            ".gemini/settings.json": json.dumps(GEMINI | {"security": {"auth": {"selectedType": "gemini-api-key"}}}),
        }
        write_files(tmp_path, settings)
        yield requests


@pytest.fixture
def logged_in(model, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, "dummy")
    return model


@pytest.mark.parametrize(("worker", "confinement"), RUNS)
async def test_it_completes_a_run(worker, confinement, logged_in, make_site, ui_implement, monkeypatch, mark):
    monkeypatch.setenv("TRUEUP_CONFINEMENT", confinement)
    monkeypatch.setenv("CLAUDECODE", "1")
    site = make_site(DRIFTED, model=MODELS[worker], agent={"timeout": 120})
    result = await ui_implement(site, worker=worker, design_refs=["design.html"], max_iters=1)
    assert (site / "style.css").read_text() == REALIGNED
    assert (result["match_score"], result["warnings"]) == (100, [])
    last = logged_in[-1]
    assert MODELS[worker].removeprefix("anthropic/") in last
    assert "style.css:4" in last
    assert PNG in last
    assert marked(mark) == []


async def test_a_real_agent_completes_a_run_over_acp(logged_in, make_site, ui_implement):
    site = make_site(DRIFTED, agent={"acp_cmd": "gemini --acp --skip-trust --model gemini-2.5-pro", "timeout": 120})
    result = await ui_implement(site, worker="acp", design_refs=["design.html"], max_iters=1)
    assert (result["match_score"], result["applied_files"]) == (100, ["style.css"])
    assert PNG in logged_in[-1]


@pytest.mark.parametrize(("worker", "advice"), [("claude", "Run `claude`"), ("gemini", "Set GEMINI_API_KEY")])
async def test_it_is_not_logged_in(worker, advice, model, turn, tmp_path, monkeypatch):
    write_files(tmp_path, {".gemini/settings.json": json.dumps(GEMINI)})
    monkeypatch.delenv("GOOGLE_GEMINI_BASE_URL")
    with pytest.raises(TrueupError, match=f"is not logged in. {advice}"):
        await turn(worker)
    assert model == []


def test_codex_as_the_host_passes_our_settings_on(logged_in, stand_in, tmp_path, monkeypatch):
    """The home folder is the project here, so the entry needs no trust."""
    subprocess.run([TRUEUP, "init", tmp_path, "--host", "codex", "--write"], check=True, capture_output=True)
    stand_in("trueup", f"env >{shlex.quote(str(seen := tmp_path / 'environment'))}")
    needed = {"TRUEUP_WORKER": "claude", "ANDROID_HOME": "/sdk", "DISPLAY": ":7", "ANTHROPIC_API_KEY": "dummy"}
    for name, value in (needed | {"UNRELATED": "1"}).items():
        monkeypatch.setenv(name, value)
    command = ["codex", "exec", "--skip-git-repo-check", "--model", MODELS["codex"], "Hello."]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=120)
    passed = dict(line.partition("=")[::2] for line in seen.read_text().splitlines())
    assert {name: passed.get(name) for name in [*needed, "UNRELATED"]} == needed | {"UNRELATED": None}


def test_gemini_as_the_host_passes_the_keys_on(logged_in, stand_in, tmp_path, monkeypatch):
    subprocess.run([TRUEUP, "init", tmp_path, "--host", "gemini", "--write"], check=True, capture_output=True)
    stand_in("trueup", f"env >{shlex.quote(str(seen := tmp_path / 'environment'))}")
    for name, value in {"FIGMA_API_KEY": "dummy", "OTHER_KEY": "1", "GEMINI_CLI_TRUST_WORKSPACE": "true"}.items():
        monkeypatch.setenv(name, value)
    command = ["gemini", "--model", MODELS["gemini"], "-p", "Hello."]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=120)
    passed = dict(line.partition("=")[::2] for line in seen.read_text().splitlines())
    assert (passed.get("FIGMA_API_KEY"), passed.get("OTHER_KEY")) == ("dummy", None)


def test_codex_as_the_host_counts_the_private_copies_as_writable(logged_in, stand_in, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / "cache"))
    subprocess.run([TRUEUP, "init", tmp_path, "--host", "codex", "--write"], check=True, capture_output=True)
    stand_in("trueup", "exit")
    command = [
        "codex",
        "exec",
        "--skip-git-repo-check",
        "--sandbox",
        "workspace-write",
        "-m",
        MODELS["codex"],
        "Hello.",
    ]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=120)
    assert str(pool_folder()) in logged_in[-1]


@pytest.mark.parametrize(
    "command",
    [
        "claude --permission-mode acceptEdits -p",
        f"gemini --approval-mode auto_edit --model {MODELS['gemini']} -p Go",
        "opencode run",
    ],
)
def test_a_host_may_edit_a_private_copy(logged_in, stand_in, tmp_path, monkeypatch, command):
    """The prompt has what makes the mock model write a stylesheet in that folder."""
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    monkeypatch.setenv("PWD", str(project := tmp_path / "app"))
    write_files(tmp_path, {"app/index.html": "", "cache/workspaces/a/style.css": "p {}"})
    write_files(tmp_path, {".claude.json": json.dumps({"projects": {str(project): {"hasTrustDialogAccepted": True}}})})
    subprocess.run([TRUEUP, "init", project, "--host", command.split()[0], "--write"], check=True, capture_output=True)
    stand_in("trueup", "exit")
    sheet = pool_folder() / "a/style.css"
    prompt = json.dumps({"app_now": str(sheet), "design_files": [str(sheet.with_name("design.html"))]})
    subprocess.run(command.split(), cwd=project, input=prompt.encode(), check=True, timeout=120)
    assert sheet.read_text() == REALIGNED


@pytest.mark.browser
def test_claude_code_is_sent_back_once_for_a_regression_when_it_stops(logged_in, make_site):
    site = make_site(library.FILES)
    subprocess.run([TRUEUP, "install-hooks", "--check", "--local", "--write"], cwd=site, check=True)
    library.edit(site / "site.css", ("#aa1111", "#226622"))
    subprocess.run(["claude", "-p", "Say hello."], cwd=site, stdin=subprocess.DEVNULL, check=True, timeout=180)
    blame = f"To blame: site.css:{library.line_of('#aa1111')}"
    assert [blame in request for request in logged_in][-2:] == [False, True]


def host(*command, cwd):
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", MODELS)
def test_a_host_offers_the_skill_that_init_wrote(name, logged_in, tmp_path, monkeypatch, stand_in):
    write_files(project := tmp_path / "app", {"index.html": ""})
    commit_all(project)
    host(TRUEUP, "init", "--host", name, "--write", cwd=project)
    stand_in("trueup", "exit 1")  # the server has no part in this
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    words = {"codex": "exec", "opencode": "run"}.get(name, "-p")
    prompt = "$trueup" if name == "codex" else "Hello."  # for a model that it does not know, it lists only names
    host(name, words, prompt, "--model", MODELS[name], cwd=project)
    assert any("Match a web page to its design" in request for request in logged_in)


def test_claude_code_installs_the_plugin_and_gets_its_skill_tools_and_instructions(logged_in, tmp_path, stand_in):
    stand_in("trueup", f'exec {shlex.quote(TRUEUP)} "$@"')
    for folder in (ROOT, ROOT / "skills"):
        host("claude", "plugin", "validate", "--strict", folder, cwd=tmp_path)
    host("claude", "plugin", "marketplace", "add", ROOT, cwd=tmp_path)
    host("claude", "plugin", "install", "trueup@trueup", cwd=tmp_path)
    host("claude", "-p", "/trueup:trueup", cwd=tmp_path)
    for words in ("## A design in Figma", "trueup__ui_outline", instructions_for(Plugins().tools())):
        assert any(words in request for request in logged_in), words
