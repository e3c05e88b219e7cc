"""`flutter run`, by `--machine` and by keys, and what happens when it or its device fails."""

import re
from pathlib import Path

import pytest

from rigs import DRIFTED, MEND, PROJECT, replace
from stand_ins.dart import values_of
from support import git, marked, write_files
from trueup import Call, Change, Config, TrueupError
from trueup._gates.gate import decide
from trueup._plugins.registry import Plugins
from trueup_devices import _app
from trueup_flutter._command import device_in, for_machine
from trueup_runs._plan.resolve import config_of

pytestmark = pytest.mark.anyio

BREAK = replace(r"const Color\(0xFFDC2626\)", "Colors.bleu")
TWO_FAULTS = DRIFTED.replace("0F766E", "B45309")


@pytest.mark.parametrize(
    ("command", "named", "run"),
    [
        ("", None, "flutter run --machine -d ID"),
        ("flutter run -d 'iPhone 16' --flavor dev\n", "iPhone 16", "flutter run --flavor dev --machine -d ID"),
        ("cd app && fvm flutter run --machine --device-id=x", "x", "cd app && fvm flutter run --machine -d ID"),
        ('flutter run --dart-define="A=b -d c;"', None, 'flutter run --dart-define="A=b -d c;" --machine -d ID'),
        ("flutter run -d $SIM", None, "flutter run --machine -d ID"),
        ("flutter run | tee log", None, None),
        ("flutter run # dev", None, None),
        ("./run.sh -d x", None, None),
    ],
)
def test_what_is_run(command, named, run):
    assert (device_in(command), for_machine(command, "ID")) == (named, run)


async def test_a_wrapper_is_driven_by_keys(android, ui_implement):
    turns = {1: BREAK, 2: MEND, 3: replace("B45309", "0F766E")}
    worker = "".join(f"if [ $ROUND = {turn} ]; then {edit}fi\n" for turn, edit in turns.items())
    source = TWO_FAULTS.replace("MaterialApp(", "MaterialApp(debugShowCheckedModeBanner: false, ")
    wrapper = {"run.sh": 'echo "Reading secrets"; flutter run -d "$TRUEUP_DEVICE"; echo Bye'}
    result = await ui_implement(android.project(source, worker, wrapper, serve={"cmd": "sh run.sh"}), worker="command")
    assert (result["match_score"], result["iterations"]) == (100, 3)
    assert '"source": "lib/main.dart:31"' in android.prompt(2)
    said = [line.removeprefix("flutter ") for line in android.world.log if line.startswith("flutter")]
    assert said == [f"run -d {android.id}", "reload", "reload", "restart", "reload", "reload", "restart", "quit"]


async def test_a_first_build_that_fails_names_the_line(rig, ui_implement):
    project, before = rig.project(DRIFTED.replace("const Color(0xFFDC2626)", "Colors.bleu")), rig.settings()
    with pytest.raises(
        TrueupError, match=r"ended before the app started\.\nlib/main.dart:31: Member not found: 'bleu'"
    ):
        await ui_implement(project, worker="command")
    assert rig.settings() == before


async def test_a_long_build_shows_progress_and_ends_at_its_timeout(ios, ui_implement, monkeypatch, mark):
    monkeypatch.setattr(_app, "_PROGRESS_SECONDS", 0.1)
    (ios.world.folder / "hold-build").touch()
    steps = []
    with pytest.raises(TrueupError, match=r"(?s)did not start the app in 1 s\. Raise serve.ready_timeout"):
        await ui_implement(ios.project(serve={"ready_timeout": 1}), steps.append, max_iters=0)
    assert len([step for step in steps if re.fullmatch(r"(Running Xcode|Building the).* \([\d.]+ s\)", step)]) > 1
    assert [each for each in marked(mark) if "stand_ins" in " ".join(each.cmdline())] == []


async def test_a_device_that_is_lost_keeps_the_rounds_before_and_gets_its_settings_back_later(rig, ui_implement):
    worker = f"if [ $ROUND = 1 ]; then {MEND}else {replace('B45309', '0F766E')}fi"
    targets = [{"design_ref": "design/home.png", "color_scheme": "light"}]
    project = rig.project(TWO_FAULTS, worker, targets=targets)
    result = await ui_implement(
        project, lambda step: step.startswith("Round 2: command") and rig.lose(), worker="command"
    )
    assert (project / "lib/main.dart").read_text() == TWO_FAULTS.replace("DC2626", "2563EB")
    warnings = "\n".join(result["warnings"])
    assert re.search("Round 2 failed, and the rounds before it were kept. The .* was lost", warnings)
    assert ("made things worse" in warnings, "could not be put back" in warnings) == (False, True)
    assert rig.settings()["fixed_bar"]
    if rig.platform == "ios-sim":  # which is booted again
        assert "have now been put back" in (await ui_implement(project, max_iters=0))["warnings"][0]
        assert not rig.settings()["fixed_bar"]


async def test_an_app_that_has_quit_is_built_again(android, ui_implement):
    def crash(step):
        if step.startswith("Round 1: command"):
            android.world.change(android.id, app=None)

    result = await ui_implement(android.project(worker=f"sleep 0.2; {MEND}"), crash, worker="command")
    assert result["match_score"] == 100
    assert sum(line.startswith("flutter run") for line in android.world.log) == 2


async def test_links_lead_to_screens_and_a_restart_leads_back(rig, ui_review):
    odd = "ticket://open/a b?x=1&y=$(id);'z'"
    routes = ["/orders", odd, "other://nowhere", "/"]
    project = rig.project(serve={"link": "ticket://open"}, targets=[{"route": route} for route in routes])
    seen, picture = [], rig.world.picture
    result = await ui_review(project)
    assert result["targets"] == ["t0", "t1", "t3"]
    assert [("other://nowhere" in each["reason"]) for each in result["failed"]] == [True]
    for route in ("ticket://open/orders", odd, None):
        rig.world.change(rig.id, route=route, fixed_bar=True, app=values_of(DRIFTED))
        seen.append(picture(rig.id))
    assert [Path(shot).read_bytes() for shot in result["shots"]] == seen
    assert git(project, "status", "--porcelain") == ""


async def test_a_route_that_is_no_link_is_refused_before_the_build(ios, ui_review):
    with pytest.raises(TrueupError, match=r"myapp://open/orders, or set 'serve\.link'"):
        await ui_review(ios.project(), target_route="/orders")
    assert ios.world.log == []


async def test_an_app_for_phones_alone_needs_no_config(tmp_path):
    write_files(tmp_path, {name: text for name, text in PROJECT.items() if not name.startswith("ios")})
    plugins = Plugins()
    result = await plugins.tool("ui_init")(Call(plugins, print), {"project_dir": str(tmp_path)})
    assert (result["detected"]["platform"], result["allow"]) == ("android-emu", ["lib/**/*.dart"])
    again = await plugins.tool("ui_init")(Call(plugins, print), {"project_dir": str(tmp_path)})
    assert (again["status"], again["warnings"], again["deny"]) == ("exists", [], result["deny"])
    (tmp_path / "trueup.yaml").write_text("allow: [lib/**]")
    assert config_of(tmp_path, plugins, print).platform == "android-emu"


@pytest.mark.parametrize(
    ("source", "new", "action"),
    [
        ("class Palette { static const accent = @; }", "Colors.red.shade700", "allow"),
        ("ThemeData light() => ThemeData(primaryColor: @);", "Color(0xFF000000)", "allow"),
        ("Color ink() { return @; }", "Color(0xFF000000)", "allow"),
        ("final accent = @;", "Color(charge())", "escalate"),
        ("final accent = @;", "pay()", "escalate"),
        ("bool paid(Color c) => @ == c;", "Colors.red", "escalate"),
        ("void pay() { send(@); }", "Colors.red", "escalate"),
    ],
)
def test_a_style_may_change_where_it_is_declared(source, new, action):
    before, after = (source.replace("@", value).encode() for value in ("const Color(0xFF2563EB)", new))
    change = Change(path="lib/a.dart", before=before, after=after)
    assert decide(Plugins().hooks, change, Config(allow=("lib/**",))).action == action
