"""Finding and booting simulators."""

import os

import pytest
from PIL import Image

from rigs import UDID, simulator
from trueup import Call, Config, Device, Run, TrueupError
from trueup._plugins.registry import Plugins
from trueup_flutter._simulators import connected
from trueup_runs.internal import served

pytestmark = pytest.mark.anyio

APPROVAL = "com.apple.CoreSimulator.CoreSimulatorBridge-->ticket"
SCOPE = f"""\
platform: ios-sim
serve: {{ cmd: "flutter run -d {UDID}", url: "", ready_timeout: 600, settle: 0.003 }}
devices: {{ small: {{ name: iPhone SE }} }}
targets: [{{ name: usual }}, {{ name: small, device: small }}]
"""


@pytest.fixture
def connect(world, tmp_path):
    world.change("OLD", **simulator(runtime="iOS-17-5"))
    world.change("NEW", **simulator())
    world.change("PRO", **simulator("iPhone 16 Pro"))
    folders = dict.fromkeys(["project", "folder", "root", "evidence"], tmp_path)
    run = Run(**folders, config=Config(), targets=(), designs={}, progress=print, warn=print)
    return lambda **device: connected(run, Device(**device) if device else None)


def states(world):
    return [world.device(udid)["state"] for udid in ("OLD", "NEW", "PRO")]


async def test_the_newest_of_a_name_is_booted_and_shut_down_again(connect, world):
    async with connect(name="iphone 16") as phone:
        assert (phone.id, states(world)) == ("NEW", ["off", "on", "off"])
    assert states(world) == ["off"] * 3


async def test_one_that_is_on_comes_first_and_stays_on(connect, world):
    world.change("OLD", state="on")
    for device in ({"name": "iPhone 16"}, {"udid": "old"}, {"name": "iPhone"}, {}):
        async with connect(**device) as phone:
            assert phone.id == "OLD"
    assert states(world) == ["on", "off", "off"]


async def test_an_unknown_or_unclear_choice_lists_what_there_is(connect, world):
    world.change("OLD", state="on")
    world.change("PRO", state="on")
    with pytest.raises(TrueupError, match=r"no simulator 'iPhone 1'\. Use one of: iPhone 16, iPhone 16 Pro\."):
        await connect(name="iPhone 1").__aenter__()
    with pytest.raises(TrueupError, match=r"Several simulators are on: iPhone 16 Pro \(PRO\), iPhone 16 \(OLD\)"):
        await connect().__aenter__()


async def test_without_xcode(connect, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(TrueupError, match="needs macOS with Xcode"):
        await connect().__aenter__()


async def test_two_devices_in_one_run_with_the_config_of_agy_ui(ios, ui_review):
    """The user's own status bar stays, too."""
    ios.world.change("SE", **simulator("iPhone SE", screen=[750, 1334, 2, 20, 0]))
    ios.world.change(UDID, fixed_bar=True)
    project = ios.project(files={".agy-ui-scope": SCOPE})
    (project / "trueup.yaml").unlink()
    result = await ui_review(project)
    assert [Image.open(shot).width for shot in result["shots"]] == [828, 750]
    assert (ios.world.device("SE")["state"], ios.world.device(UDID)["state"]) == ("off", "on")
    assert (ios.world.device("SE")["fixed_bar"], ios.world.device(UDID)["fixed_bar"]) == (False, True)


async def test_a_device_serves_one_run_at_a_time(ios, ui_review):
    project, plugins = ios.project(), Plugins()
    async with served(Call(plugins, print), str(project), None, print):
        with pytest.raises(TrueupError, match="Another run of trueup is using iPhone 16"):
            await ui_review(project)
        assert ios.world.device(UDID)["app"]


@pytest.mark.parametrize("before", [{}, {APPROVAL: "com.example.ticket.beta"}], ids=["none", "another"])
async def test_a_custom_scheme_is_approved_for_the_app_just_installed_and_then_put_back(ios, before):
    os.utime(ios.world.install(UDID, "com.example.ticket.beta", ["ticket"]).parent.parent, (0, 0))
    ios.world.install(UDID, "com.example.damaged", []).write_text("<plist")
    ios.world.change(UDID, settings=before)
    project = ios.project(serve={"link": "ticket://open"}, targets=[{"route": "/orders"}])
    async with served(Call(plugins := Plugins(), print), str(project), None, print) as (run, app):
        ios.world.install(UDID, "com.example.maps", ["maps"])
        async with plugins.hooks.trueup_capture(app=app, target=run.targets[0], shot=project / "shot.png"):
            assert ios.world.device(UDID)["route"] == "ticket://open/orders"
    assert ios.world.device(UDID)["settings"] == before
