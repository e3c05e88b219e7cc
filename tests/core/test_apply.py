"""How the kept edits reach the user's files."""

import json
import os
import random
import subprocess
from pathlib import Path

import anyio
import pytest

from support import TRUEUP, git, write_files
from trueup import Change, TextFile, TrueupError
from trueup_implement._apply.apply import apply_changes
from trueup_implement._apply.merge import ConflictError, merged
from trueup_implement._diff import lines_of
from trueup_implement._patch import patch_of

pytestmark = pytest.mark.anyio


def rewrite(file, old, new):
    return f'sed "s/{old}/{new}/" "{file}" > "{file}.new"; mv "{file}.new" "{file}"'


async def test_the_index_the_refs_and_uncommitted_work_stay_as_they_are(app, ui_implement, snapshot):
    write_files(app, {"main.js": "stashed"})
    git(app, "stash", "-q")
    write_files(app, {"style.css": "a: 0\nb: 0\nstaged: 1\n"})
    git(app, "add", "style.css")
    write_files(app, {"style.css": "a: 0\nb: 0\nstaged: 1\nunstaged: 1\n", "new.css": "untracked"})
    (app / "style.css").chmod(0o640)
    before = snapshot(app)
    result = await ui_implement(app)
    assert snapshot(app) == before | {"style.css": (0o100640, b"a: 1\nb: 2\nstaged: 1\nunstaged: 1\n")}
    assert "+unstaged" not in result["diff"]


async def test_apply_false_gives_the_diff_alone(app, ui_implement, snapshot):
    before = snapshot(app)
    result = await ui_implement(app, apply=False)
    assert (result["applied"], result["applied_files"], result["files_changed"]) == (False, [], ["style.css"])
    assert snapshot(app) == before
    assert (await ui_implement(app, apply=False))["diff"] == result["diff"] != ""


@pytest.mark.parametrize("original", [b"a: 0\r\nb: 0\r\n", b"a: 0\r\nb: 0\nc: caf\xe9", b"\xef\xbb\xbf\na: 0\nb: 0"])
async def test_line_ends_and_encodings_are_kept(make_app, ui_implement, monkeypatch, tmp_path, original):
    app = make_app({"style.css": original})
    settings = {"git/attributes": "* text=auto\n", "git/config": "[core]\nautocrlf = true\n[diff]\nnoprefix = true\n"}
    write_files(tmp_path / "settings", settings)
    with monkeypatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
        result = await ui_implement(app)
    assert (app / "style.css").read_bytes() == original.replace(b"a: 0", b"a: 1").replace(b"b: 0", b"b: 2")
    git(app, "apply", "--whitespace=nowarn", "--reverse", result["patch"])
    assert (app / "style.css").read_bytes() == original


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_the_users_edit_during_the_run_is_merged(make_app, script, end):
    app = make_app({"style.css": end.join(["a: 0", "", "", "note: mine", ""])})
    mine = rewrite("$PROJECT/style.css", "mine", "newer") + '; echo typed > "$PROJECT/main.js"'
    result = await script(app, f"{rewrite('style.css', 'a: 0', 'a: 1')}; {mine}")
    assert (app / "style.css").read_bytes().decode() == end.join(["a: 1", "", "", "note: newer", ""])
    assert (app / "main.js").read_text() == "typed\n"
    assert "newer" not in result["diff"]


@pytest.mark.parametrize(
    "meanwhile",
    [rewrite("style.css", "a: 0", "a: 5"), "rm style.css", "echo mine > new.css", "ln -sf main.js style.css"],
)
async def test_on_a_clash_the_users_edit_stays_and_nothing_is_applied(make_app, script, meanwhile):
    app = make_app({"first.css": "old\n"})
    ours = f"{rewrite('style.css', 'a: 0', 'a: 1')}; echo ours > first.css; echo ours > new.css"
    result = await script(app, f'{ours}; cd "$PROJECT"; {meanwhile}; git add -A')
    assert (result["status"], result["applied"], result["applied_files"]) == ("not_applied", False, [])
    assert git(app, "diff") + git(app, "ls-files", "--others", "--exclude-standard") == ""
    assert result["patch"] in result["warnings"][0]
    assert "+a: 1" in Path(result["patch"]).read_text()


async def test_files_are_added_and_deleted_and_the_journal_holds_what_was_there(make_app, script):
    app = make_app({"old.css": "old"})
    result = await script(app, r"rm old.css; mkdir -p assets/a; printf '\211\0\377' > 'assets/a/-é b.png'")
    assert result["applied_files"] == ["assets/a/-é b.png", "old.css"]
    assert (app / "assets/a/-é b.png").read_bytes() == b"\x89\0\xff"
    assert not (app / "old.css").exists()
    folder = Path(result["patch"]).with_name("journal")
    journal = json.loads((folder / "journal.json").read_text())
    assert (journal["version"], journal["files"][0]["before"]) == (1, None)
    assert (folder / journal["files"][1]["before"]).read_text() == "old"


@pytest.mark.parametrize(
    ("meanwhile", "is_applied"),
    [
        ("git switch -qc other; git commit -q --allow-empty -m x", False),
        ("git commit -q --allow-empty -m x; git switch -q --detach", False),
        ("git switch -qc other", True),
    ],
)
async def test_a_switch_of_branch_is_named_and_other_code_is_left_alone(app, script, meanwhile, is_applied):
    user = "git config user.name Test; git config user.email test@example.invalid"
    result = await script(app, f"echo 'a: 1' >> style.css; cd \"$PROJECT\"; {user}; {meanwhile}")
    assert (result["applied"], bool(git(app, "diff")), "+a: 1" in result["diff"]) == (is_applied, is_applied, True)
    assert "you switched from" in result["warnings"][0]


@pytest.mark.parametrize("theirs", [b"1\n2\n3\n4\n5\n6\n", b"1\n2\n3\nlink\n4\n5\n6\n"], ids=["deleted", "moved"])
def test_a_merge_neither_brings_back_nor_doubles_a_line_that_the_run_moved(theirs):
    moved = Change(path="a", before=b"link\n1\n2\n3\n4\n5\n6\n", after=b"1\n2\n3\n4\n5\n6\nlink\n")
    with pytest.raises(ConflictError):
        merged(moved, theirs)


async def test_the_merged_text_has_to_pass_the_gates(app, script, install):
    verdict = "Verdict('deny', 'both are set') if b'a: 1' in change.after and b'newer' in change.after else None"
    install("both", f"@hookimpl\ndef trueup_gate(change): return {verdict}")
    result = await script(
        app, f"{rewrite('style.css', 'a: 0', 'a: 1')}; {rewrite('$PROJECT/style.css', 'mine', 'newer')}"
    )
    assert (result["status"], "a: 0" in (app / "style.css").read_text()) == ("not_applied", True)
    assert "in the merged file both are set" in result["warnings"][0]


async def test_git_clean_during_a_run_loses_nothing(app, script):
    result = await script(app, "echo 'a: 1' >> style.css; git -C \"$PROJECT\" clean -qfdx")
    assert (result["applied_files"], result["warnings"]) == (["style.css"], [])
    assert all(Path(each).is_file() for each in (result["report"], result["patch"], *result["shots_before"]))


async def test_with_no_room_on_any_disk_the_diff_is_still_returned(app, install, ui_implement):
    source = """
import resource

async def fill():
    if filled:
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, resource.RLIM_INFINITY))
    filled.append(1)

filled = []

@hookimpl
def trueup_trials(): return [Trial(name="The disk", failure=fill)]
"""
    install("full_disk", source)
    done = await anyio.run_process([TRUEUP, "implement", app, "--json", "--max-iters=1"], check=False)
    result = json.loads(done.stdout)
    assert (result["status"], result["applied_files"], git(app, "diff")) == ("not_applied", [], "")
    (app / "saved.patch").write_text(result["diff"])
    git(app, "apply", "saved.patch")
    assert "+a: 1" in git(app, "diff")


async def test_a_check_that_formats_files_changes_neither_the_patch_nor_the_apply(make_app, ui_implement):
    app = make_app(check=[rewrite("style.css", "note: ", "note:")])
    result = await ui_implement(app)
    assert (result["status"], result["warnings"]) == ("ok", [])
    assert (app / "style.css").read_text() == "a: 1\n\n\n\nb: 2\n\n\n\nnote: mine\n"


async def test_a_file_that_the_server_generates_is_not_blamed_on_the_user(make_app, ui_implement):
    app = make_app(serve={"cmd": f"{rewrite('style.css', 'a: 0', 'a: 5')}; echo ready; exec sleep 600"})
    assert "style.css is generated" in (await ui_implement(app))["warnings"][0]


async def test_a_read_only_file_gives_a_diff_and_stays_as_it_is(app, ui_implement):
    (app / "style.css").chmod(0o444)
    result = await ui_implement(app)
    assert (result["status"], "+a: 1" in result["diff"], git(app, "diff")) == ("not_applied", True, "")
    assert f"{app / 'style.css'} is read-only" in result["warnings"][0]


def test_a_read_only_folder_in_the_copy_stops_neither_a_run_nor_clean(make_app):
    app = make_app(check=["[ -d out ] || { mkdir -p out/a && touch out/a/b && chmod a-w out/a out; }"])
    as_user = ["setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-fowner"] * (os.geteuid() == 0)
    for arguments in (["implement", "--no-apply"], ["implement", "--no-apply"], ["clean", "--json"]):
        done = subprocess.run([*as_user, TRUEUP, *arguments, app], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["removed"]["copies"] == 1


async def test_an_error_keeps_the_warnings_and_names_the_users_path(make_app, script):
    app = make_app(allow=[])
    with pytest.raises(TrueupError) as caught:
        await script(app, 'echo "$PWD/style.css is odd"; exit 1')
    assert f"{app}/style.css is odd" in str(caught.value)
    assert "Warning: In trueup.yaml, 'allow' is empty" in str(caught.value)


async def test_a_run_that_is_cancelled_saves_the_rounds_that_it_kept(app, script):
    with anyio.CancelScope() as scope:

        def progress(message):
            if message.startswith("Round 2"):
                scope.cancel()

        await script(app, "echo 'a: 1' >> style.css", max_iters=2, progress=progress)
    [patch] = app.glob(".trueup/runs/*/changes.patch")
    assert ("+a: 1" in patch.read_text(), git(app, "diff")) == (True, "")


def test_a_write_that_fails_takes_back_those_before_it(tmp_path, snapshot):
    project = tmp_path.resolve() / "project"
    write_files(project, {"a": "1", "b": "2", "file": "in the way"})
    before = snapshot(project)
    changes = [("a", b"1", b"x"), ("b", b"2", None), ("c", None, b"x"), ("file/d", None, b"x")]
    with pytest.raises(FileExistsError):
        apply_changes(
            [Change(path=p, before=old, after=new) for p, old, new in changes], project, tmp_path / "journal", print
        )
    assert snapshot(project) == before


@pytest.mark.parametrize("seed", range(8))
def test_git_applies_any_patch_to_the_same_end_as_we_do(tmp_path, snapshot, seed):
    chance = random.Random(seed)
    scraps = [b"a\n", b"b\r\n", b"--c\n", b"++ d\n", b"@@ -1 +1 @@\n", b"\n", b"\xe9", b"e", b"diff --git a b\n"]

    def content():
        kinds = [None, b"", b"\0" + chance.randbytes(9), *[b"".join(chance.choices(scraps, k=12))] * 4]
        return chance.choice(kinds)

    names = ["a.css", "a b/c d.css", "-é.css", 'q"uote.css', "b/a/b.css", "tab\t.css"]
    changes = [Change(path=name, before=content(), after=content()) for name in sorted(names)]
    changes = [change for change in changes if change.before != change.after]
    by_git, by_us = tmp_path / "git", tmp_path.resolve() / "us"
    for folder in (by_git, by_us):
        write_files(
            folder, {"other": ""} | {change.path: change.before for change in changes if change.before is not None}
        )
    (tmp_path / "patch").write_bytes(patch := patch_of(changes, Path()))
    git(by_git, "apply", "--whitespace=nowarn", "../patch")
    apply_changes(changes, by_us, tmp_path / "journal", print)
    assert snapshot(by_git) == snapshot(by_us)
    shown = [line.text for line in lines_of(patch.decode(errors="replace")) if line.kind == "file"]
    assert len(shown) == len(changes)
    assert {change.path for change in changes if not {'"', "\t"} & set(change.path)} <= set(shown)


def test_any_file_is_written_back_byte_for_byte(tmp_path):
    chance = random.Random(1)
    for _ in range(300):
        data = chance.choice([b"", b"\xef\xbb\xbf", b"a"]) + chance.randbytes(chance.randint(0, 9))
        for each in (data, *("\ufeffé\r\n☃".encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be"))):
            (tmp_path / "file").write_bytes(each)
            file = TextFile.read(tmp_path / "file")
            assert file.encode(file.text) == each
        assert file.text == "é\r\n☃"


def test_a_damaged_utf_16_file_is_named(tmp_path):
    (tmp_path / "a.css").write_bytes(b"\xff\xfea")
    with pytest.raises(TrueupError, match=r"a\.css: The file starts as UTF-16"):
        TextFile.read(tmp_path / "a.css")
