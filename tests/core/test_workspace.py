"""The private copy: what is in it, and what gets out of it."""

import os
import random
import shutil
import sys
from pathlib import Path

import anyio
import pytest

from support import commit_all, git, write_files
from trueup._util.relocation import pool_folder
from trueup._workspace.pool import Slot, claim_copy, remove_idle_copies
from trueup._workspace.private_copy import Workspace

pytestmark = pytest.mark.anyio

EDIT = "echo 'a: 1' >> style.css"


def copy_of(project):
    return Workspace.open(project, lambda path: path.endswith(".css"), pytest.fail)


def changed(before, after):
    return sorted(path for path in before.keys() | after.keys() if before.get(path) != after.get(path))


async def test_it_holds_what_the_user_has_now(app, snapshot):
    write_files(app, {"main.js": "staged", ".env": "ignored", "node_modules/lib/index.js": "lib", "-é new": "new"})
    git(app, "add", "main.js")
    write_files(app, {"main.js": "unstaged", "run.sh": "#!/bin/sh", "node_modules/.vite/lock": "1"})
    (app / "run.sh").chmod(0o755)
    (app / "api/orders.js").unlink()
    os.mkfifo(app / "pipe")
    async with copy_of(app) as copy:
        differing = changed(snapshot(app), snapshot(copy.folder))
        assert [path for path in differing if not path.startswith(".git/")] == ["node_modules/.vite/lock"]
        assert not (copy.folder / "node_modules/lib/index.js").samefile(app / "node_modules/lib/index.js")
        assert git(copy.folder, "rev-parse", "--absolute-git-dir").strip() == str(copy.root / ".git")
        assert git(copy.folder, "status", "--porcelain") == ""


async def test_links_lead_into_the_copy_or_to_a_copy_of_their_end(app, tmp_path):
    write_files(tmp_path, {"outside.css": "far"})
    links = {"near.css": "style.css", "absolute.css": app / "style.css", "far.css": "../outside.css"}
    for name, end in (links | {"broken.css": "nowhere", "loop.css": "loop.css", "api/top": ".."}).items():
        (app / name).symlink_to(end)
    async with copy_of(app) as copy:
        for name in ("near.css", "absolute.css", "api/top/style.css"):
            assert (copy.folder / name).resolve() == copy.folder / "style.css"
            assert copy.may_edit(copy.folder / name)
        assert (copy.folder / "far.css").read_text() == "far"
        assert not any(copy.may_edit(copy.folder / name) for name in ("far.css", "broken.css", "main.js"))
        assert not copy.may_edit(copy.folder / "loop.css")
        assert not copy.may_edit(app / "style.css")


async def test_an_edit_through_a_link_lands_in_its_target(make_app, ui_implement):
    app = make_app({"assets/real": "a: 0\nb: 0\n"})
    (app / "style.css").unlink()
    (app / "style.css").symlink_to("assets/real")
    assert (await ui_implement(app))["applied_files"] == ["assets/real"]
    assert (app / "style.css").is_symlink()
    assert (app / "style.css").read_text() == "a: 1\nb: 2\n"


@pytest.mark.parametrize("state", ["no repository", "no commit", "worktree", "submodule", "cache", "attributes"])
async def test_any_state_of_git_will_do(make_app, ui_implement, snapshot, tmp_path, state):
    app = make_app(inside=".cache/app" if state == "cache" else ".", commit=not state.startswith("no "))
    if state == "no commit":
        git(app, "init", "-q")
    elif state == "worktree":
        git(app, "worktree", "add", "-q", "../linked")
        app = app.with_name("linked")
    elif state == "submodule":
        commit_all(app / "api")
        git(app, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(app / "api"), "module")
    elif state == "attributes":
        write_files(app, {".gitattributes": "*.js working-tree-encoding=UTF-16\n*.css filter=lfs eol=crlf\n"})
    before = snapshot(tmp_path)
    assert (await ui_implement(app))["match_score"] == 100
    assert changed(before, snapshot(tmp_path)) == [(app / "style.css").relative_to(tmp_path).as_posix()]


async def test_an_app_in_a_sub_folder_sees_its_neighbours_and_edits_those_allowed(make_app, script):
    files = {"../../ui/a.css": "a\n", "../other/b.css": "b\n"}
    app = make_app(files, inside="apps/web", allow=["**/*.css", "../../ui/*.css"])
    top = app.parent.parent
    result = await script(app, f"{EDIT}; cat ../other/b.css >> ../../ui/a.css; echo x >> ../other/b.css", apply=False)
    assert sorted(result["files_changed"]) == ["../../ui/a.css", "style.css"]
    git(top, "apply", result["patch"])
    assert git(top, "status", "--porcelain") == " M apps/web/style.css\n M ui/a.css\n"
    assert (top / "ui/a.css").read_text() == "a\nb\n"


@pytest.mark.parametrize(
    "commands",
    [
        "echo x >> api/orders.js; git add -A; git -c user.name=a -c user.email=a@b.invalid commit -qm x; git branch b",
        "rm -r api",
        "rm -rf .git",
        "mv api/orders.js notes.txt",
        "echo x > api/new.css; echo x >> trueup.yaml; echo x > .env; echo x >> node_modules/lib/a.css",
        "ln -s api/orders.js link.css",
        "rm other.css; ln -s style.css other.css",
        "rm other.css; mkdir other.css; echo x > other.css/inner.css",
        "mv assets elsewhere; ln -s elsewhere assets",
        "rm -r assets; echo x > assets",
    ],
)
async def test_only_the_allowed_edit_gets_out(make_app, script, snapshot, commands):
    app = make_app({".env": "secret", "node_modules/lib/a.css": "lib", "other.css": "other", "assets/a/b.svg": "svg"})
    before = snapshot(app)
    same = 'diff -r -x .git -x .trueup -x style.css -x elsewhere . "$PROJECT"'
    result = await script(app, f"if [ $ROUND = 1 ]; then {EDIT}; {commands}; else {same}; fi", max_iters=2)
    assert changed(before, snapshot(app)) == result["files_changed"] == ["style.css"]
    assert [warning for warning in result["warnings"] if not warning.startswith("Reverted")] == []
    assert result["escalations"] == []


async def test_an_ambiguous_file_is_reverted_and_escalated(app, script):
    result = await script(app, f"{EDIT}; test $(cat main.js) = main; echo x >> main.js", max_iters=2)
    assert (result["escalations"], result["applied_files"]) == (["main.js"], ["style.css"])
    assert result["warnings"] == ["Reverted main.js: it matches 'ambiguous'."]


async def test_a_run_from_a_git_hook_leaves_that_repository_alone(app, script, snapshot, monkeypatch):
    for name, path in {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index", "GIT_WORK_TREE": "."}.items():
        monkeypatch.setenv(name, str(app / path))
    before = snapshot(app)
    await script(app, f"{EDIT}; git add -A")
    assert changed(before, snapshot(app)) == ["style.css"]


async def test_what_the_server_writes_at_its_start_is_no_change(make_app, ui_implement):
    app = make_app(serve={"cmd": "echo x > built.css; echo ready; exec sleep 600"})
    result = await ui_implement(app)
    assert (result["applied_files"], result["warnings"]) == (["style.css"], [])


async def test_two_runs_at_once_have_a_copy_each(app):
    async with copy_of(app) as first, copy_of(app) as second:
        assert first.root != second.root
    async with copy_of(app) as third:
        assert third.root == first.root


async def test_a_later_run_copies_only_what_changed(app):
    await anyio.sleep(0.02)  # file times are coarse, and a copy as old as its original is not trusted
    async with copy_of(app) as copy:
        stamp = (copy.folder / "main.js").stat().st_ctime_ns
    async with copy_of(app) as copy:
        assert (copy.folder / "main.js").stat().st_ctime_ns == stamp


async def test_the_copy_of_a_project_that_is_gone_is_removed(app, tmp_path):
    async with copy_of(app) as copy:
        assert copy.root.exists()
    async with copy_of(app.rename(tmp_path / "moved")):
        assert not copy.root.exists()


async def test_a_cache_inside_the_project_is_not_copied_into_itself(app, monkeypatch):
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(app / "tmp"))
    async with copy_of(app) as copy:
        assert list((copy.folder / "tmp").iterdir()) == []
        assert pool_folder().stat().st_mode & 0o077 == 0


def disturb(folder: Path, chance: random.Random) -> None:
    """Files all have one size and one modification time, as those of an npm package may."""
    path = folder.joinpath(*chance.choices("ab", k=chance.randint(1, 3)))
    if any(part.is_symlink() or part.is_file() for part in path.parents):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    action = chance.choice(["write", "write", "write", "link", "remove", "swap"])
    first, second = (path.with_name(name) for name in "ab")
    if action == "swap" and os.path.lexists(first) and os.path.lexists(second):
        spare = first.rename(folder / "spare")
        second.rename(first)
        spare.rename(second)
        return
    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
    if action == "write":
        path.write_bytes(chance.randbytes(4))
        os.utime(path, (1, 1))
    elif action == "link":
        path.symlink_to("nowhere")


@pytest.mark.parametrize("seed", range(4))
async def test_a_reused_copy_is_true_whatever_happened_on_either_side(tmp_path, snapshot, seed):
    chance, project = random.Random(seed), tmp_path.resolve()
    for _ in range(15):
        for _ in range(chance.randint(0, 8)):
            disturb(project, chance)
        async with copy_of(project) as copy:
            assert [path for path in changed(snapshot(project), snapshot(copy.folder)) if path[:4] != ".git"] == []
            for _ in range(chance.randint(0, 3)):
                disturb(copy.folder, chance)


@pytest.mark.skipif(sys.platform != "linux", reason="The cache folder is hidden only there.")
def test_a_copy_is_below_no_hidden_folder_and_those_in_the_cache_are_still_cleaned(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / ".cache/trueup"))
    with claim_copy(tmp_path / "app") as older:
        snapshot = Slot(tmp_path / "app", "snapshot").folder
    monkeypatch.delenv("TRUEUP_CACHE_DIR")
    with claim_copy(tmp_path / "app") as slot:
        assert (slot.parent, older.parent) == (tmp_path / "trueup-copies", tmp_path / ".cache/trueup/workspaces")
    assert Slot(tmp_path / "app", "snapshot").folder == snapshot
    assert remove_idle_copies() == 2
