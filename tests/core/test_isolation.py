"""Nothing that runs in the private copy reaches the user's files or shows their secrets, and the app still works."""

import json
import os
import subprocess
import sys
import venv

import pytest

from support import git, write_files
from trueup import TrueupError
from trueup._workspace.private_copy import Workspace
from trueup_runs._storage.names import claimed_name

pytestmark = pytest.mark.anyio

EDIT = "echo 'a: 1' >> style.css"
FINDER = """
import importlib.util, sys
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {file!r}) if name == "mapped" else None
sys.meta_path.append(Finder)
"""


async def test_a_write_through_a_link_reaches_no_real_file_and_is_reverted(make_app, script, snapshot, tmp_path):
    app, far = make_app(), tmp_path.resolve() / "far"
    write_files(far, {"brand/theme.css": "teal", "one.css": "one", ".cache/deep/a.css": "deep"})
    links = {"brand": "brand", "one.css": "one.css", "new.css": "absent.css"}
    for name, end in links.items():
        (app / name).symlink_to(far / end)
    (far / "brand/on").symlink_to("../.cache/deep")
    (app / "up").symlink_to("..")
    before = snapshot(far)
    write = "for f in brand/theme.css brand/on/a.css up/far/one.css new.css; do echo red > $f; done"
    look = 'test "$(cat brand/theme.css brand/on/a.css one.css)" = tealdeepone; ! test -e new.css'
    for _ in range(2):
        result = await script(
            app, f"if [ $ROUND = 1 ]; then {EDIT}; {write}; else {look}; fi", max_iters=2, apply=False
        )
        assert (snapshot(far), result["files_changed"], len(result["warnings"])) == (before, ["style.css"], 2)
        assert "lead nowhere in the private copy: up." in result["warnings"][0]
        assert "new.css, brand/theme.css, one.css: a link leads there" in result["warnings"][1]


async def test_a_linked_package_still_finds_its_dependencies(make_app, script, tmp_path):
    files = {"ui/index.js": "require('hoisted')", "node_modules/hoisted/index.js": "console.log('found')"}
    write_files(tmp_path / "other", files)
    ((app := make_app()) / "node_modules").mkdir()
    (app / "node_modules/ui").symlink_to(tmp_path / "other/ui")
    result = await script(app, """node -e "require('ui')" >> style.css""", apply=False)
    assert "+found" in result["diff"]


@pytest.mark.parametrize("home", ["my répo/.venv", "elsewhere"])
async def test_an_editable_install_leads_to_the_copy(make_app, script, tmp_path, monkeypatch, home):
    app, env = make_app({"src/listed.py": "", "lib/mapped.py": ""}), tmp_path.resolve() / home
    venv.create(env, symlinks=True)
    [site] = env.glob("lib/*/site-packages")
    finder = FINDER.format(file=str(app / "lib/mapped.py"))
    write_files(site, {"a.pth": f"{app}/src\nimport __editable___a_finder\n", "__editable___a_finder.py": finder})
    write_files(app, {".env": f"DATABASE_URL=sqlite:///{app}/db\nOTHER={app}-2/db\n"})
    monkeypatch.setenv("PATH", str(env / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("UPLOADS", f"{app}/uploads")
    show = "python -c 'import listed, mapped; print(listed.__file__); print(mapped.__file__)'; echo $UPLOADS; cat .env"
    await script(app, f'({show}; pwd) > "{tmp_path}/seen"')
    *seen, copy = (tmp_path / "seen").read_text().splitlines()
    inside = [f"{copy}/{name}" for name in ("src/listed.py", "lib/mapped.py", "uploads")]
    assert seen == [*inside, f"DATABASE_URL=sqlite:///{copy}/db", f"OTHER={app}-2/db"]


async def test_the_data_that_an_app_writes_is_neither_reverted_nor_applied(make_app, script):
    # File times are coarse, so a write in the tick in which the copy was made is not seen as the app's.
    start = "sleep 0.05; mkdir sessions dist; for f in store.json sessions/a dist/built.css; do echo 1 > $f; done"
    app = make_app(
        {"data.sqlite3": "1"}, allow=["style.css", "*.sqlite3"], serve={"cmd": f"{start}; echo ready; sleep 600"}
    )
    write = "for f in store.json sessions/b dist/built.css data.sqlite3 data.sqlite3-wal; do echo 2 > $f; done"
    look = 'test "$(cat store.json sessions/b data.sqlite3 | xargs)" = "2 2 2"'
    result = await script(app, f"if [ $ROUND = 1 ]; then {EDIT}; {write}; else {look}; fi", max_iters=2)
    assert result["applied_files"] == ["style.css"]
    assert result["warnings"] == ["Reverted dist/built.css: it matches nothing in 'allow'."]


async def test_git_answers_as_in_the_checkout_and_cannot_push(app, tmp_path):
    git(app, "checkout", "-qb", "feature/x")
    git(app, "tag", "v1.2.0")
    git(tmp_path, "init", "-q", "--bare", "origin")
    git(app, "remote", "add", "origin", str(tmp_path / "origin"))
    questions = ["describe --tags --dirty", "log --format=%H%d", "branch --show-current", "remote get-url origin"]
    async with Workspace.open(app, None, pytest.fail) as copy:
        assert [git(copy.root, *ask.split()) for ask in questions] == [git(app, *ask.split()) for ask in questions]
        with pytest.raises(subprocess.CalledProcessError):
            git(copy.root, "push", "origin", "HEAD")
    write_files(app, {"style.css": "uncommitted"})
    async with Workspace.open(app, None, pytest.fail) as copy:
        git(copy.root, "reset", "--hard")
        assert (copy.root / "style.css").read_text() == "uncommitted"
        assert git(copy.root, "describe", "--tags", "--exact-match") == "v1.2.0\n"
        assert git(copy.root, "status", "--porcelain") == ""


async def test_holes_stay_holes_and_no_lock_is_copied(app):
    locks = [".nuxt-dev/nuxt.lock", "tmp/pids/server.pid"]
    write_files(app, dict.fromkeys(locks, "1"))
    with (app / "disk.img").open("wb") as image:
        image.seek(1 << 30)
        image.write(b"middle")
        image.truncate(2 << 30)
    async with Workspace.open(app, None, pytest.fail) as copy:
        assert not any((copy.root / lock).exists() for lock in locks)
        status = (copy.root / "disk.img").stat()
        assert (status.st_size, status.st_blocks < 10_000) == (2 << 30, True)
        with (copy.root / "disk.img").open("rb") as image:
            assert os.pread(image.fileno(), 8, (1 << 30) - 1) == b"\0middle\0"


async def test_what_a_program_prints_has_no_secret(make_app, script, monkeypatch):
    monkeypatch.setenv("WORD", 'from "the" shell')
    login = {"steps": [{"action": "fill", "value": value} for value in ("${WORD}", "typed-in-full")]}
    app = make_app({".env": "API_KEY=in-the-env-file\nDB=postgres://me:in-a-url@db/x\n"}, login=login)
    quoted = f"""'{sys.executable}' -c 'import json, os; print(json.dumps(os.environ["WORD"]))'"""
    with pytest.raises(TrueupError) as caught:
        await script(app, f'echo "$WORD"; {quoted}; echo {"x" * 490}typed-in-full; cat .env; exit 1')
    assert f'•••\n"•••"\n{"x" * 490}•••\nAPI_KEY=•••\nDB=postgres://me:•••@db/x' in str(caught.value)


async def test_with_no_allow_stylesheets_may_change_and_no_edit_is_not_applied(app, script):
    config = json.loads((app / "trueup.yaml").read_text())
    del config["allow"]
    write_files(app, {"trueup.yaml": json.dumps(config)})
    assert (await script(app, f"{EDIT}; echo x > api/a.css; echo x > a.js"))["applied_files"] == ["style.css"]
    assert (await script(app, "true"))["applied"] is False


def test_a_name_belongs_to_one_repository_wherever_that_moves(app, tmp_path):
    def name_of(folder):
        return claimed_name("things", "shop", folder, lambda: False)

    git(tmp_path, "clone", "-q", str(app), "other")
    git(app, "worktree", "add", "-q", "../linked")
    names = [name_of(tmp_path / folder) for folder in (app, "other", "linked", "other")]
    assert names[0] == names[2] == "shop" != names[1] == names[3]
    assert name_of(app.rename(tmp_path / "moved")) == "shop"
