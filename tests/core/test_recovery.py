"""An apply that is killed, and one that is taken back."""

import itertools
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import git, write_files
from trueup import Change, TrueupError
from trueup_implement._apply.apply import apply_changes
from trueup_implement._apply.journal import save_journal
from trueup_implement._apply.recovery import recover_applies
from trueup_implement._apply.undo import undo_run

OLD = {"a.css": b"one\n\n\n\ntwo\n", "gone.css": b"old\n", "z.css": b"one\n"}
NEW = {"a.css": b"ONE\n\n\n\ntwo\n", "new/b.css": b"new\n", "z.css": b"ONE\n"}
CHANGES = [Change(path=path, before=OLD.get(path), after=NEW.get(path)) for path in sorted({*OLD, *NEW})]


def files(project):
    found = (path for path in project.rglob("*") if path.is_file() and ".trueup" not in path.parts)
    return {each.relative_to(project).as_posix(): each.read_bytes() for each in found}


def journal_of(project, run="run"):
    (project / ".trueup/runs" / run).mkdir(parents=True, exist_ok=True)
    return project / ".trueup/runs" / run / "journal"


def killed_at(step, work):
    """Whether a process that does the work died before that step of it. Each use of the file system is a step."""
    if pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert code in (0, 9)
        return code == 9
    steps = itertools.count()

    def die(event, _):
        if event in {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"} and next(steps) == step:
            os._exit(9)

    try:
        sys.addaudithook(die)
        work()
        os._exit(0)
    finally:
        os._exit(1)


def each_death(tmp_path, prepare, work):
    for step in itertools.count():
        project = tmp_path.resolve() / str(step)
        write_files(project, OLD)
        prepare(project)
        if not killed_at(step, lambda project=project: work(project)):
            assert step > 10
            return
        yield project


def apply(project, run="run", changes=CHANGES):
    return apply_changes(changes, project, journal_of(project, run), pytest.fail)


def test_an_apply_that_is_killed_at_any_step_is_rolled_back(tmp_path):
    for project in each_death(tmp_path, journal_of, apply):
        was_begun = files(project).items() & NEW.items() or "gone.css" not in files(project)
        recover_applies(project, (notes := []).append)
        assert files(project) == OLD
        assert bool(notes) == bool(was_begun)
        recover_applies(project, pytest.fail)


def test_an_edit_made_after_the_kill_is_never_lost(tmp_path):
    for project in each_death(tmp_path, journal_of, apply):
        (project / "z.css").write_bytes(b"mine\n")
        (project / "a.css").write_bytes((project / "a.css").read_bytes().replace(b"two", b"mine"))
        recover_applies(project, print)
        assert files(project) == OLD | {"z.css": b"mine\n", "a.css": b"one\n\n\n\nmine\n"}


def test_a_recovery_that_is_killed_is_taken_up_again(tmp_path):
    def half_applied(project):
        save_journal(CHANGES, journal := journal_of(project))
        write_files(project, {"a.css": NEW["a.css"], "z.css": b"mine\n", f"{journal}/unfinished": ""})

    for project in each_death(tmp_path, half_applied, lambda project: recover_applies(project, print)):
        recover_applies(project, print)
        assert files(project) == OLD | {"z.css": b"mine\n"}


def test_an_undo_that_is_killed_ends_whole_or_not_begun(tmp_path):
    for project in each_death(tmp_path, apply, lambda project: undo_run(project, None, print)):
        recover_applies(project, print)
        if files(project) == NEW:
            undo_run(project, None, pytest.fail)
        assert files(project) == OLD


def test_a_journal_cannot_write_outside_the_project_or_into_git(tmp_path):
    project = tmp_path.resolve() / "project"
    for run, path in enumerate(["../outside", ".git/hooks/pre-commit"]):
        save_journal([Change(path=path, before=None, after=b"x")], journal := journal_of(project, str(run)))
        (journal / "unfinished").touch()
    recover_applies(project, print)
    assert files(tmp_path) == {}


def test_applies_at_the_same_time_all_land(tmp_path):
    project = tmp_path.resolve()
    lines = [f"line {number}\n\n\n\n" for number in range(8)]
    write_files(project, {"a.css": (before := "".join(lines))})

    def edit(line):
        apply(
            project,
            line.strip(),
            [Change(path="a.css", before=before.encode(), after=before.replace(line, line.upper()).encode())],
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(edit, lines))
    assert (project / "a.css").read_text() == before.upper()


def test_undo_takes_back_one_run_at_a_time_and_keeps_later_edits(app, trueup):
    original = (app / "style.css").read_text()
    for _ in range(2):
        trueup("implement", app, "--max-iters", 1)
    (app / "style.css").write_text((app / "style.css").read_text().replace("mine", "later"))
    assert "Changed  style.css" in trueup("undo", app).stdout
    assert (app / "style.css").read_text() == original.replace("a: 0", "a: 1").replace("mine", "later")
    assert trueup("undo", app).returncode == 0
    assert (app / "style.css").read_text() == original.replace("mine", "later")
    done = trueup("undo", app)
    assert (done.returncode, "nothing to undo" in done.stderr) == (2, True)


def test_an_undo_that_clashes_changes_nothing(tmp_path):
    write_files(project := tmp_path.resolve(), OLD)
    apply(project)
    (project / "z.css").write_bytes(b"mine\n")
    with pytest.raises(TrueupError, match=r"same part of z\.css"):
        undo_run(project, "run", pytest.fail)
    with pytest.raises(TrueupError, match="Did you mean 'run'"):
        undo_run(project, "runn", pytest.fail)
    assert files(project) == NEW | {"z.css": b"mine\n"}


@pytest.mark.anyio
async def test_only_a_run_that_applies_cleans_up_after_a_killed_one(app, ui_implement):
    save_journal([Change(path="new.css", before=None, after=b"x")], journal := journal_of(app))
    write_files(app, {"new.css": "x", f"{journal}/unfinished": ""})
    for arguments in ({"max_iters": 0}, {"apply": False}):
        [warning] = (await ui_implement(app, **arguments))["warnings"]
        assert ("is left in new.css" in warning, (app / "new.css").exists()) == (True, True)
    [warning] = (await ui_implement(app))["warnings"]
    assert ("taken out of new.css" in warning, (app / "new.css").exists()) == (True, False)


def test_an_undo_that_does_nothing_is_not_spent_and_an_undo_can_be_undone(app, trueup):
    trueup("implement", app)
    edited = git(app, "diff")
    git(app, "stash", "-q")
    done = trueup("undo", app)
    assert (done.returncode, "Nothing was undone" in done.stdout) == (1, True)
    git(app, "stash", "pop", "-q")
    undone = json.loads(trueup("undo", app, "--json").stdout)
    assert (undone["files_changed"], git(app, "diff")) == (["style.css"], "")
    trueup("undo", app, "--run", undone["undo_id"])
    assert git(app, "diff") == edited
    trueup("undo", app)
    assert git(app, "diff") == ""
