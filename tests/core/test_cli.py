import errno
import json
import os
import signal
import subprocess

import pytest

from support import TRUEUP, eventually, marked
from trueup._util.errors import explain


def test_implement_shows_progress_the_diff_and_the_score(app, installed):
    done = installed("implement", cwd=app)
    assert done.returncode == 0
    assert "Round 2: the score is 100" in done.stderr
    for words in ("-a: 0\n+a: 1\n", "0 before, 100 after", "Changed  style.css", "report.html"):
        assert words in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_implement_exits_1_below_the_threshold(make_app, trueup, snapshot):
    app = make_app(targets=[{"name": "home"}])
    before = snapshot(app)
    arguments = ["implement", app.name, "--design", f"{app.name}/design.txt", "--max-iters=1", "--no-apply", "--json"]
    done = trueup(*arguments, cwd=app.parent)
    assert (done.returncode, json.loads(done.stdout)["match_score"]) == (1, 50)
    assert trueup(*arguments, "--threshold=50", cwd=app.parent).returncode == 0
    assert snapshot(app) == before


def test_text_from_a_page_neither_steers_nor_breaks_the_terminal(make_app, installed):
    app = make_app({"design.txt": b"a: \x1b[2Jcaf\xe9\n"})
    done = installed("implement", app, "--max-iters=0", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1
    assert "a is 0, want [2Jcaf\\xe9" in done.stdout


def test_a_fault_exits_2_with_its_cause_and_no_traceback(make_app, trueup):
    done = trueup("implement", make_app({"trueup.yaml": "\nalow: []"}), "--json")
    message = "trueup.yaml:2: Unknown key 'alow'. Did you mean 'allow'?"
    assert (done.returncode, done.stderr) == (2, f"trueup: {message}\n")
    assert json.loads(done.stdout) == {"status": "error", "error": message}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_everything_and_applies_nothing(app, mark, snapshot, number):
    before, started = snapshot(app), app.with_name("started")
    task = f"echo 'a: 1' >> style.css; touch '{started}'; sleep 600"
    with subprocess.Popen([TRUEUP, "implement", app, "--worker=script", "--task", task]) as process:
        eventually(started.exists, 60)
        process.send_signal(number)
    assert process.returncode == 128 + number
    assert marked(mark) == []
    assert snapshot(app) == before


def test_call_prints_json_alone_whatever_plugins_print(installed, install):
    install("noisy", "print('Loading.')")
    done = installed("call", "echo", "--args", '{"text": "é", "times": 2}')
    assert (done.returncode, json.loads(done.stdout)) == (0, {"text": "éé"})
    assert done.stderr == "Loading.\nA plugin prints.\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["eco"], "Did you mean 'echo'?"),
        (["echo", "--args", "{text: a}"], "not valid JSON"),
        (["echo", "--args", "[]"], "must be a JSON object"),
        (["fail"], "This is a bug"),
    ],
)
def test_a_call_that_fails_exits_2_and_says_why_in_json(trueup, arguments, words):
    done = trueup("call", *arguments)
    assert done.returncode == 2
    assert words in json.loads(done.stdout)["error"]
    assert ("Traceback" in done.stderr) == (arguments == ["fail"])


def test_plugins_lists_what_each_offers_and_exits_1_for_a_broken_one(trueup, install):
    done = trueup("plugins")
    assert done.returncode == 0
    assert all(words in done.stdout for words in ("toy 1.0", "ui_implement", "builtin, script"))
    install("bad", "import not_there")
    done = trueup("plugins", "--json")
    assert done.returncode == 1
    assert [plugin["name"] for plugin in json.loads(done.stdout)["plugins"] if plugin["error"]] == ["bad"]


def test_doctor_passes_a_sound_project(app, trueup):
    done = trueup("doctor", app)
    assert done.returncode == 0
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [
        ["ok", name] for name in ("plugins", "git", "toy", "config")
    ]


def test_doctor_names_every_fault(app, trueup, install):
    install("ill", "async def check(): raise TrueupError('Unwell.')\n@hookimpl\ndef trueup_doctor(): return check")
    (app / "design.txt").unlink()
    done = trueup("doctor", app, "--json", env=os.environ | {"PATH": ""})
    faults = [check["detail"] for check in json.loads(done.stdout)["checks"] if not check["ok"]]
    assert done.returncode == 1
    assert [fault[:7] for fault in faults] == ["git is ", "Unwell.", "The des"]


def test_a_reader_that_leaves_is_no_error():
    with subprocess.Popen([TRUEUP, "plugins"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGPIPE


def test_a_full_disk_is_not_called_a_bug():
    message = explain(OSError(errno.ENOSPC, "No space left on device"))
    assert message.startswith("No space left on device")
