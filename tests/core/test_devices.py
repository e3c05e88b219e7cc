"""A run on a device builds a private copy, so the user can go on working in their own folder."""

import json
import shutil

import pytest

from support import git, write_files
from trueup._plugins.registry import Plugins
from trueup.internal import Slot
from trueup_runs._plan.resolve import config_of

pytestmark = pytest.mark.anyio

PHONE = """
from contextlib import nullcontext
from attrs import evolve
import toy

class Toy(toy.App):
    id = name = "toy"
    env = {}
    def settings_for(self, target): return {}
    async def picture(self): return toy.png(200, 100)
    async def describe(self, capture): return evolve(capture, live=self.shown)
    async def restart(self): await super().reload()
    async def reload(self, paths): return await super().reload()

@hookimpl
def trueup_device(config):
    return lambda run, device: nullcontext(Toy(run.folder))

@hookimpl
def trueup_launch(phone):
    return nullcontext(phone)
"""
EDIT = "perl -pi -e 's/a: 0/a: 1/' style.css\n"
GIT = "git -c user.name=a -c user.email=a@b.invalid"


@pytest.fixture
def make(make_app, install):
    install("phone", PHONE)
    return lambda files=None, **options: make_app(files, **{"serve": {"settle": 0.001}} | options)


async def test_what_the_user_edits_and_commits_during_a_turn_stays(make, script):
    app = make()
    edits = "echo mine >> api/orders.js; perl -pi -e 's/note: mine/note: later/' style.css"
    user = f'cd "$PROJECT"; {edits}; {GIT} commit -qam Mine; git tag v1; echo new > idea.js; git add idea.js'
    result = await script(app, f"{EDIT}echo x >> main.js; {GIT} commit -qam Worker; {user}")
    assert git(app, "log", "-1", "--format=%s") + git(app, "describe", "--tags") == "Mine\nv1\n"
    assert git(app, "status", "--porcelain") == "A  idea.js\n M style.css\n"
    assert (app / "api/orders.js").read_text() == "orders\nmine\n"
    assert (app / "style.css").read_text() == "a: 1\n\n\n\nb: 0\n\n\n\nnote: later\n"
    assert (result["escalations"], "note: later" in result["diff"]) == (["main.js"], False)


async def test_builds_stay_in_the_copy_and_serve_the_next_run(make, script, ui_review, snapshot, tmp_path):
    build = f"cd '{tmp_path.resolve()}/my répo'; mkdir -p build; echo built >> build/app; echo x > generated.dart"
    app = make(
        {"pubspec.yaml": "", "build/app": "theirs\n"}, commit=False, serve={"settle": 0.001, "reload_cmd": build}
    )
    before = snapshot(app)
    await ui_review(app)
    result = await script(app, 'test "$(cat build/app | xargs)" = "built built"; echo x > build/more')
    assert (result["warnings"], snapshot(app)) == ([], before)


@pytest.mark.parametrize(("serve", "seconds"), [({}, 900), ({"ready_timeout": 30}, 30), ({"Ready-Timeout": 30}, 30)])
def test_a_first_build_gets_minutes_unless_the_config_says_otherwise(make, serve, seconds):
    assert config_of(make(serve=serve), Plugins(), pytest.fail).serve.ready_timeout == seconds


async def test_the_builtin_worker_is_refused_before_any_build(make, ui_implement):
    app, steps = make(), []
    with pytest.raises(Exception, match=r"web pages only.*--worker claude.*ui_begin"):
        await ui_implement(app, steps.append)
    assert steps == []
    assert (await ui_implement(app, max_iters=0))["match_score"] == 0
    assert (await ui_implement(app, worker="builtin,script", task=EDIT, max_iters=1))["worker"] == "script"


@pytest.mark.parametrize("is_told_first", [True, False])
async def test_a_snapshot_of_version_1_is_still_the_way_back(make, script, trueup, ui_review, is_told_first):
    app = make()
    with (slot := Slot(app, "snapshot")).claimed():
        shutil.copytree(app, slot.folder / "base", ignore=shutil.ignore_patterns(".git"))
        state = {"version": 1, "project": str(app), "run_id": "20261231-101851-26dd", "in_turn": True, "unwatched": []}
        (slot.folder / "state.json").write_text(json.dumps(state))
    (app / "main.js").unlink()
    write_files(app, {"api/new.js": "new", "style.css": "a: 1"})
    if is_told_first:
        assert "`trueup undo`" in (await ui_review(app))["warnings"][0]
        assert "api/new.js, main.js, style.css. To put them back" in (await script(app, EDIT))["blocked_reason"]
    assert trueup("undo", app).returncode == 0
    assert git(app, "status", "--porcelain") == ""
    assert (await script(app, EDIT))["status"] == "ok"
