"""What stays open between calls, and the background process that holds it for the command line."""

import os
import signal
import subprocess
from contextlib import asynccontextmanager, contextmanager

import anyio
import pytest

from support import TRUEUP, eventually, marked
from trueup import TrueupError
from trueup.internal import cache_folder
from trueup_runs._background.warm import _CI_VARIABLES, warm_seconds, warming

PROBE = """
import os, sys, anyio
async def run(call, options):
    print(os.getpid(), os.environ.get("COLOUR"), "first", flush=True)
    try:
        await anyio.sleep(options.seconds)
    finally:
        print("cleaned up", file=sys.stderr)
    if options.fail:
        raise TrueupError("It broke.")
    return 1
def arguments(parser):
    parser.add_argument("--seconds", type=float, default=0)
    parser.add_argument("--fail", action="store_true")
@hookimpl
def trueup_commands():
    return [Command(name="outline", is_warm=lambda options: True, help="", run=run, arguments=arguments)]
"""


@pytest.fixture
def probe(warm, install, installed, tmp_path):
    """`probe()`: the id of the process that ran a command, and what else it printed."""
    install("probe", PROBE)
    return lambda: installed("outline", cwd=tmp_path).stdout.split()


@contextmanager
def waiting(folder):
    """A command that is at work, and the id of the process that runs it."""
    command = [TRUEUP, "outline", "--seconds", "100"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        yield process, process.stdout.readline().split()[0]
        process.terminate()


def test_commands_share_a_process_until_it_is_cleaned_away(probe, installed, tmp_path, mark):
    pid = probe()[0]
    done, failed = installed("outline", cwd=tmp_path), installed("outline", "--fail", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (1, f"{pid} None first\n", "cleaned up\n")
    assert (failed.returncode, failed.stderr) == (2, "cleaned up\ntrueup: It broke.\n")
    assert probe()[0] == pid
    assert (cache_folder() / "warm").stat().st_mode & 0o777 == 0o700
    installed("clean", cwd=tmp_path)
    assert eventually(lambda: not marked(mark))


def test_another_environment_or_other_code_gets_another_process(probe, monkeypatch, tmp_path, mark):
    probe()
    monkeypatch.setenv("COLOUR", "red")
    assert probe()[1:] == ["red", "first"]
    [source] = tmp_path.glob("site-of-probe/*.py")
    source.write_text(source.read_text().replace("first", "second"))
    pid, _, word = probe()
    assert word == "second"
    assert eventually(lambda: [process.pid for process in marked(mark)] == [int(pid)])


def test_it_ends_when_idle(probe, monkeypatch, mark):
    monkeypatch.setenv("TRUEUP_WARM_SECONDS", "0.1")
    assert probe()
    assert eventually(lambda: not marked(mark))


@pytest.mark.parametrize("where", ["in CI", "in a folder that others can enter"])
def test_none_is_started(probe, monkeypatch, mark, where):
    if where == "in CI":
        monkeypatch.setenv("CI", "true")
    else:
        (cache_folder() / "warm").mkdir()
        (cache_folder() / "warm").chmod(0o755)
    assert probe()
    assert marked(mark) == []


def test_a_second_command_runs_by_itself_and_a_signal_cancels_only_the_first(probe, tmp_path):
    with waiting(tmp_path) as (process, pid):
        assert probe()[0] != pid
        process.send_signal(signal.SIGINT)
        assert "cleaned up" in process.stderr.read()
        assert process.wait() == 128 + signal.SIGINT
    assert probe()[0] == pid


def test_a_process_that_is_killed_is_an_error_and_is_replaced(probe, tmp_path):
    with waiting(tmp_path) as (process, pid):
        os.kill(int(pid), signal.SIGKILL)
        assert "was stopped. Run again" in process.stderr.read()
        assert process.wait() == 2
    assert probe()[0] != pid


@pytest.mark.parametrize("value", ["soon", "-1", "inf", "nan"])
def test_a_bad_setting_is_named(monkeypatch, value):
    for name in _CI_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TRUEUP_WARM_SECONDS", value)
    with pytest.raises(TrueupError, match="TRUEUP_WARM_SECONDS must be"):
        warm_seconds()


@pytest.mark.anyio
async def test_a_thing_stays_open_for_its_key_and_closes_when_idle(warm, monkeypatch):
    monkeypatch.setenv("TRUEUP_WARM_SECONDS", "0.01")
    events, closed = [], anyio.Event()

    async def borrow(name, key):
        @asynccontextmanager
        async def opening():
            events.append(f"+{name}")
            try:
                yield
            finally:
                events.append(f"-{name}")
                closed.set()

        async with kept.lent(name, key, opening):
            pass

    async with warming() as kept:
        with kept.taken() as first, kept.taken() as second:
            assert (first, second) == (kept, None)
            for name, key in [("a", 1), ("a/b", 1), ("a", 1), ("a", 2)]:
                await borrow(name, key)
        assert events == ["+a", "+a/b", "-a/b", "-a", "+a"]
        closed = anyio.Event()
        await closed.wait()
