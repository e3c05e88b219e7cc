"""Random sequences of runs, edits, git commands, kills, write errors and undos, on a real repository.

For a long run: SEQUENCES=5000 SEED=2 pytest tests/core/test_state_machine.py

Each file has a line for the user and lines for runs. Every value that is written is new, so it shows who wrote it.
"""

import errno
import itertools
import os
import pickle
import re
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from support import commit_all, git, write_files
from trueup import Change, TrueupError
from trueup_implement._apply.apply import Head, apply_changes
from trueup_implement._apply.merge import ConflictError
from trueup_implement._apply.recovery import mention_unfinished, recover_applies
from trueup_implement._apply.transaction import HalfWrittenError
from trueup_implement._apply.undo import undo_run
from trueup_runs._storage.output import output_folder

NAMES = ["a.css", "b.css", "parts/c.css"]
LINES = ["first", "second", "own"]
START = "".join(f"{line}: start\n\n\n\n" for line in LINES)
WRITES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"}
FAULTS = st.none() | st.tuples(st.sampled_from(["kill", "error", "full disk"]), st.integers(0, 130))
FAULTS |= st.tuples(st.sampled_from(["kill", "error", "full disk"]), st.sampled_from(NAMES))
SOME_NAMES = st.sets(st.sampled_from(NAMES), min_size=1)


def in_child(work, fault):
    """What `work(warn)` returns or raises, with its warnings, or None if it was killed.

    A fault strikes at a numbered write, or when a named file is about to be replaced.
    """
    reader, writer = os.pipe()
    if pid := os.fork():
        os.close(writer)
        with os.fdopen(reader, "rb") as stream:
            reply = stream.read()
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) in (0, 9)
        return pickle.loads(reply) if reply else None
    kind, when = fault or ("", None)
    steps, struck, warnings = itertools.count(), [], []

    def strike(event, arguments):
        is_write = event in WRITES or (event == "open" and isinstance(arguments[0], str | Path) and arguments[2] & 3)
        if not is_write:
            return
        is_due = next(steps) == when or (event == "os.rename" and str(arguments[1]).endswith(f"/{when}"))
        if (is_due and not struck) or (struck and kind == "full disk" and event == "open"):
            struck.append(True)
            if kind == "kill":
                os._exit(9)
            raise OSError(errno.ENOSPC, "No space left on device")

    try:
        sys.addaudithook(strike)
        try:
            outcome = work(warnings.append)
        except HalfWrittenError as error:
            outcome = ("half", error.paths)
        except (TrueupError, ConflictError, OSError) as error:
            outcome = ("refused", str(error))
        os.write(writer, pickle.dumps((outcome, warnings)))
        os._exit(0)
    finally:
        os._exit(1)


class Checkout(RuleBasedStateMachine):
    template = None

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.project = shutil.copytree(self.template, self.folder / "app")
        os.environ["TRUEUP_CACHE_DIR"] = str(self.folder / "cache")
        self.numbers = itertools.count(1)
        self.pending = None
        """A run that has begun: its name, its changes and the head that it saw."""
        self.last_undo = None

    def teardown(self):
        shutil.rmtree(self.folder)

    def files(self):
        return {name: (self.project / name).read_text() for name in NAMES}

    def values(self):
        return {
            (name, line): value
            for name, text in self.files().items()
            for line, value in re.findall(r"(\w+): (\S+)", text)
        }

    def git_state(self):
        """The index and every ref. Asking git for them would take longer than the step."""
        folder = self.project / ".git"
        files = [folder / "HEAD", folder / "index", folder / "packed-refs", *(folder / "refs").rglob("*")]
        return {file: file.read_bytes() for file in files if file.is_file()}

    def call(self, work, fault):
        """Do it, and check what holds for any call. Returns its outcome, and the values that it changed."""
        before, state = self.values(), self.git_state()
        reply = in_child(work, fault)
        after = self.values()
        assert after.keys() == before.keys(), "a file is half written"
        assert self.git_state() == state
        changed = {place: (before[place], after[place]) for place in before if before[place] != after[place]}
        for (_, line), (was, now) in changed.items():
            assert line != "own"
            assert was.startswith("run") or now.startswith("run")
            if not was.startswith("run") and was != "start":  # a run that saw it may replace it, and keeps it
                saved = [
                    *self.project.glob(".trueup/runs/*/*/*.before"),
                    *self.folder.glob("cache/journals/*/*/*.before"),
                ]
                assert any(f": {was}\n" in each.read_text() for each in saved), "a value of the user's is lost"
        if reply and fault is None:
            outcome, warnings = reply
            told = str(outcome) + " ".join(warnings)
            assert all(name in told for name, _ in changed), "a file changed, and nothing says so"
        return reply and reply[0], changed

    @rule(names=SOME_NAMES, line=st.sampled_from(LINES[:2]))
    def begin_a_run(self, names, line):
        run = f"run{next(self.numbers)}"
        texts = {name: text.encode() for name, text in self.files().items() if name in names}
        edited = {name: re.sub(f"{line}: .*".encode(), f"{line}: {run}".encode(), text) for name, text in texts.items()}
        changes = [Change(path=name, before=texts[name], after=edited[name]) for name in sorted(names)]
        self.pending = run, changes, Head.read(self.project)

    @precondition(lambda self: self.pending)
    @rule(fault=FAULTS)
    def apply_it(self, fault):
        (run, changes, head), self.pending = self.pending, None
        journal = output_folder(self.project) / "runs" / run / "journal"

        def work(warn):
            head.require_same_branch(self.project, warn)
            return "applied", apply_changes(changes, self.project, journal, warn)

        outcome, _ = self.call(work, fault)
        showing = sorted(name for (name, _), value in self.values().items() if value == run)
        if outcome and outcome[0] == "applied":
            assert showing == outcome[1] == [change.path for change in changes]
            now = Head.read(self.project)
            assert head.branch == now.branch or head.commit == now.commit
        elif outcome:
            assert showing == (sorted(outcome[1]) if outcome[0] == "half" else [])
        if showing and not (outcome and outcome[0] == "applied"):
            self.check_that_it_can_be_cleaned_up(run, len(changes))

    def check_that_it_can_be_cleaned_up(self, run, size):
        """On a twin of the checkout, so that the sequence goes on from the half-written state."""
        shutil.copytree(self.folder, twin := self.folder.with_name(f"{self.folder.name}-twin"))
        if next(self.numbers) % 2:
            git(self.project, "clean", "-qfdx")
        self.call(lambda warn: recover_applies(self.project, warn), None)
        assert list(self.values().values()).count(run) in (0, size)
        shutil.rmtree(self.folder)
        twin.rename(self.folder)

    @rule(names=SOME_NAMES, line=st.sampled_from(LINES[:2]), fault=FAULTS)
    def run_at_once(self, names, line, fault):
        overlapping = self.pending
        self.begin_a_run(names, line)
        self.apply_it(fault)
        self.pending = overlapping

    @rule(fault=FAULTS)
    def undo(self, fault):
        outcome, changed = self.call(lambda warn: undo_run(self.project, None, warn), fault)
        if hasattr(outcome, "written"):
            assert outcome.written == sorted({name for name, _ in changed})
            assert len({was for was, _ in changed.values()}) <= 1, "one undo took back two runs"
            self.last_undo = outcome.undo_id and (outcome.undo_id, changed, self.values())

    @precondition(lambda self: self.last_undo)
    @rule()
    def undo_the_undo(self):
        (undo_id, changed, values), self.last_undo = self.last_undo, None
        is_untouched = (
            values == self.values() and (self.project / ".trueup/runs" / undo_id.partition("-undo")[0]).exists()
        )
        is_quiet = not any(self.project.glob(".trueup/runs/*/*/unfinished"))
        _, again = self.call(lambda warn: undo_run(self.project, undo_id, warn), None)
        if is_untouched and is_quiet:
            assert again == {place: pair[::-1] for place, pair in changed.items()}

    @rule()
    def look_without_applying(self):
        assert self.call(lambda warn: mention_unfinished(self.project, warn), None)[1] == {}

    @rule(name=st.sampled_from(NAMES), line=st.sampled_from(LINES))
    def edit(self, name, line):
        text = re.sub(f"{line}: .*", f"{line}: user{next(self.numbers)}", self.files()[name])
        (self.project / name).write_text(text)

    @rule(command=st.sampled_from(["stash -q", "clean -qfdx", "commit -qam work --allow-empty", "checkout -q ."]))
    def use_git(self, command):
        git(self.project, *command.split())
        if command.startswith("checkout") and not git(self.project, "diff", "HEAD"):
            self.call(lambda warn: recover_applies(self.project, warn), None)
            kept = git(self.project, "show", *(f"HEAD:{name}" for name in NAMES))
            assert all(
                value in kept for value in self.values().values() if value.startswith("run") and self.is_new(value)
            )

    def is_new(self, value):
        """Whether it is not one that a committed run replaced, and that an undo may so bring back."""
        return not any(
            f": {value}\n" in path.read_text() for path in self.project.glob(".trueup/runs/*/journal/*.before")
        )

    @precondition(lambda self: (self.project / ".git/refs/stash").exists())
    @rule()
    def take_the_stash_back(self):
        git(self.project, "checkout", "-q", "stash", "--", ".")
        git(self.project, "reset", "-q")

    @rule(branch=st.sampled_from(["one", "two"]))
    def switch(self, branch):
        git(self.project, "commit", "-qam", "work", "--allow-empty")
        git(self.project, "switch", "-q", branch)


@pytest.fixture
def template(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEUP_CACHE_DIR", "")  # each sequence sets its own
    write_files(template := tmp_path / "template", dict.fromkeys(NAMES, START))
    commit_all(template)
    shutil.rmtree(template / ".git/hooks", ignore_errors=True)
    for branch in ("one", "two"):
        git(template, "branch", branch)
    return template


@pytest.mark.parametrize("part", range(2))
def test_nothing_is_lost_and_what_is_reported_is_what_happened(template, part):
    machine = seed(part + int(os.environ.get("SEED", "0")))(type("Checkout", (Checkout,), {"template": template}))
    limits = {"max_examples": int(os.environ.get("SEQUENCES", "200")) // 2, "stateful_step_count": 12}
    lenient = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
    # To shrink a failure takes minutes, and a dozen steps are few enough to read.
    run_state_machine_as_test(machine, settings=settings(**limits, **lenient, phases=[Phase.generate]))


def test_a_clean_up_that_fails_halfway_is_not_taken_for_the_run_that_met_it(template):
    state = type("Checkout", (Checkout,), {"template": template})()
    state.run_at_once(names=set(NAMES), line="first", fault=("kill", "c.css"))
    state.run_at_once(names={"a.css"}, line="first", fault=("full disk", "b.css"))
    assert [state.values()[name, "first"] for name in NAMES] == ["start", "run1", "start"]
    state.teardown()
