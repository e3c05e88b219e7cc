"""Each way in which an agent can fail ends in a clear error, with no process left."""

import shutil
import subprocess

import pytest

from support import DRIFTED, PYTHON, TRUEUP, eventually, marked
from trueup import TrueupError
from trueup_agents import _outcome

pytestmark = pytest.mark.anyio

DAEMON = f"{PYTHON} -c 'import os, time; os.setsid(); os.fork() or time.sleep(600)'"


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(_outcome, "_PATIENCE", 0.1)


@pytest.mark.parametrize("worker", ["agy", "claude"])
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo out of quota; exit 3", "(?s)exited with code 3.*out of quota"),
        ("echo 'Error: 401 Unauthorized' >&2; exit 1", "is not logged in. Run `"),
        ("echo 'You are not logged in.'", "is not logged in. Run `"),
        ("printf 'Enter the authorization code: '; sleep 600", "is not logged in. Run `"),
        ("yes 'thinking about the header and its padding'", "printed over 32 MiB"),
    ],
)
async def test_it_fails(worker, script, message, turn, stand_in, mark):
    stand_in(worker, f"{DAEMON}\n{script}")
    with pytest.raises(TrueupError, match=message):
        await turn(worker)
    assert marked(mark) == []


async def test_gemini_with_a_personal_login_is_told_what_still_works(turn, stand_in):
    cause = "IneligibleTierError: This client is no longer supported for Gemini Code Assist for individuals."
    stand_in("gemini", f"echo 'Error authenticating: {cause}'; seq -f '    at frame%g' 20; exit 1")
    with pytest.raises(TrueupError, match=r"is not logged in\..*GEMINI_API_KEY.*agy"):
        await turn("gemini")


async def test_it_hangs(turn, stand_in, mark):
    stand_in("agy", f"{DAEMON}; sleep 600")
    with pytest.raises(TrueupError, match=r"did not finish in 1 seconds.*agent\.timeout"):
        await turn("agy", timeout=1)
    assert marked(mark) == []


async def test_what_it_leaves_running_does_not_hold_up_the_turn(turn, stand_in, mark):
    stand_in("agy", DAEMON)
    await turn("agy")
    assert marked(mark) == []


@pytest.mark.parametrize(
    "command",
    [
        "touch new.css; echo 'Login required is now blue'",
        "echo Searching for please log in; sleep 1",
        "echo '<h1>Login required</h1>'",
        "seq 30; echo Login required",
    ],
)
async def test_talk_of_a_login_page_is_no_request_to_log_in(turn, notes, command):
    await turn(cmd=command, task="Make 'Please log in' blue.")
    assert notes == []


async def test_it_is_not_installed(turn, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TrueupError, match=r"`codex` is not on PATH\. Run `npm install -g @openai/codex`"):
        await turn("codex")


@pytest.mark.parametrize(
    ("worker", "command", "message"),
    [
        ("command", "", "set 'agent.cmd'"),
        ("acp", " ", "set 'agent.acp_cmd'"),
        ("command", "./no-such-agent", "(?s)was not found.*no-such-agent"),
    ],
)
async def test_its_command_is_missing(turn, worker, command, message):
    with pytest.raises(TrueupError, match=message):
        await turn(worker, cmd=command)


@pytest.mark.browser
def test_it_is_stopped_when_trueup_is_killed(make_site, stand_in, tmp_path, mark):
    sign = tmp_path / "bin/ready"
    stand_in("agy", f"trap '' HUP; {DAEMON}; ln -s \"$TRUEUP_PROMPT_FILE\" {sign}; sleep 600")
    with subprocess.Popen([TRUEUP, "implement", make_site(DRIFTED), "--worker", "agy"]) as trueup:
        ready = eventually(sign.exists, 60)
        trueup.kill()
    assert ready
    shutil.rmtree(sign.resolve().parent)
    assert eventually(lambda: not marked(mark))
