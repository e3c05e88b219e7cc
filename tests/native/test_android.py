"""The real adb, against stand-in devices."""

import os
import socket
import threading
from contextlib import suppress

import pytest

from rigs import DRIFTED, MEND
from stand_ins.android import PACKAGE
from stand_ins.dart import SOURCE
from support import free_port
from trueup import Capture, Config, Device, Run, Serve, Target, TrueupError
from trueup_android._devices import connected
from trueup_android._phone import _bars
from trueup_android._tree import read_tree
from trueup_devices import _app

pytestmark = pytest.mark.anyio

INSTALL = (
    "adb shell pm install -t $(od -An -v -tx1 lib/main.dart | tr -d ' \\n') && "
    "adb shell am start -n com.example.ticket/.MainActivity"
)
GRANT = "permission.ui.GrantPermissionsActivity"


async def fault_on(phone, folder):
    (shot := folder / "shot.png").write_bytes(await phone.picture())
    return (await phone.describe(Capture(target=Target(name="home"), shot=shot))).fault or ""


@pytest.fixture
def connect(plug, tmp_path):
    def connect(name=None, seconds=30):
        folders = dict.fromkeys(["project", "folder", "root", "evidence"], tmp_path)
        config = Config(serve=Serve(ready_timeout=seconds))
        run = Run(**folders, config=config, targets=(), designs={}, progress=print, warn=print)
        return connected(run, name and Device(name=name))

    return connect


async def test_an_avd_is_started_by_name_and_only_it_is_stopped(connect, plug, world):
    theirs = plug()
    async with connect("pixel 8") as phone:
        assert (phone.name, world.device(phone.id)["booting"]) == ("Pixel_8", 0)
        assert (await phone.picture()).startswith(b"\x89PNG\r\n")
    assert [world.device(serial)["state"] for serial in (phone.id, theirs.serial)] == ["off", "on"]
    assert world.log.count("emulator kill") == 1


async def test_of_several_devices_one_must_be_named(connect, plug, world, monkeypatch):
    one, other = plug("Tablet"), plug("Pixel_8", booting=3)
    with pytest.raises(TrueupError, match=rf"Several devices.*{one.serial} \(Tablet\)"):
        await connect().__aenter__()
    monkeypatch.setenv("ANDROID_SERIAL", one.serial)
    for name, serial in {"Pixel_8": other.serial, other.serial: other.serial, None: one.serial}.items():
        async with connect(name) as phone:
            assert phone.id == serial
    assert not any(line.startswith("emulator") for line in world.log)


@pytest.mark.parametrize(("manner", "advice"), [("unauthorized", "allow USB debugging"), ("offline", "Reconnect")])
async def test_a_device_that_cannot_be_used_says_what_to_do(connect, plug, manner, advice):
    stuck = plug(manner=manner)
    for name in (None, stuck.serial):
        with pytest.raises(TrueupError, match=f"{stuck.serial} is {manner}.*{advice}"):
            await connect(name, 0.1).__aenter__()
    sound = plug()
    async with connect() as phone:
        assert phone.id == sound.serial


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("Pixel_9", r"no device 'Pixel_9'\. Name one of these AVDs under 'devices': Broken, Pixel_8\."),
        (None, "No Android device is connected"),
        ("Broken", r"(?s)quit before Broken had booted.*hardware acceleration"),
    ],
)
async def test_an_avd_that_is_not_there_or_does_not_boot(connect, name, error):
    with pytest.raises(TrueupError, match=error):
        await connect(name).__aenter__()


@pytest.fixture
def far_server(plug):
    """The test's adb server, under an address that is not this machine's own name."""
    near = ("127.0.0.1", int(os.environ["ANDROID_ADB_SERVER_PORT"]))

    def copy(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def relay():
        with suppress(OSError):
            while True:
                pair = (door.accept()[0], socket.create_connection(near))
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=relay, daemon=True).start()
        yield f"tcp:127.1:{door.getsockname()[1]}"


async def test_a_remote_server_is_used_and_no_emulator_is_started_for_it(connect, plug, far_server, monkeypatch):
    theirs = plug()
    monkeypatch.setenv("ADB_SERVER_SOCKET", far_server)
    async with connect() as phone:
        assert phone.id == theirs.serial
    with pytest.raises(TrueupError, match=r"The adb server is on 127\.1, so start the emulator there"):
        await connect("Pixel_8").__aenter__()
    monkeypatch.setenv("ADB_SERVER_SOCKET", f"tcp:127.1:{free_port()}")
    with pytest.raises(TrueupError, match=r"The adb server on 127\.1 does not answer"):
        await connect().__aenter__()


async def test_findings_name_elements_and_bad_controls_are_reported(android, ui_review):
    source = DRIFTED.replace("height: 48", "height: 40").replace("0F766E", "B45309")
    result = await ui_review(android.project(source, commit=False))
    named = {(finding["element"].partition(", in ")[2], finding["property"]) for finding in result["findings"]}
    assert {('Button "Book a seat"', "background-color"), ('View "Night train"', "color")} <= named
    rules = {each["id"]: [node["element"] for node in each["nodes"]] for each in result["a11y"]["home"]}
    assert rules == {"control-name": ["ImageView"], "target-size": ['Button "Book a seat"', "ImageView"]}
    assert android.world.device(android.id)["files"] == {}


async def test_a_mask_names_an_element(android, ui_review):
    targets = [{"design_ref": "design/home.png", "mask": ["Night train", "nothing"]}]
    result = await ui_review(android.project(SOURCE.replace("0F766E", "B45309"), targets=targets))
    assert result["match_score"] == 100
    assert "Target 't0': no element has the id or the text of the mask 'nothing'." in result["warnings"]


async def test_a_screen_that_never_rests_is_still_captured(android, ui_review, monkeypatch):
    monkeypatch.setattr(_app, "_MIN_WAIT_SECONDS", 0)
    android.world.change(android.id, spins=25)
    result = await ui_review(android.project())
    assert (len(result["shots"]), result["a11y"]) == (1, {})
    assert all(words in "".join(result["warnings"]) for words in ("keeps changing", "uiautomator could not read"))


async def test_a_lock_screen_is_not_scored(android, ui_review):
    android.world.change(android.id, dialog="NotificationShade")
    result = await ui_review(android.project())
    assert (result["match_score"], "covers the app" in result["failed"][0]["reason"]) == (None, True)


@pytest.mark.parametrize(
    ("window", "advice"),
    [
        (f"com.google.android.permissioncontroller/com.android.permissioncontroller.{GRANT}", "pm grant"),
        (f"com.android.permissioncontroller/com.android.permissioncontroller.{GRANT}", "pm grant"),
        (f"com.google.android.packageinstaller/com.android.packageinstaller.{GRANT}", "pm grant"),
        ("NotificationShade", "Unlock"),
    ],
)
async def test_a_window_of_the_system_is_not_taken_for_the_app(connect, plug, world, tmp_path, window, advice):
    serial = plug(front=PACKAGE, dialog=window).serial
    async with connect() as phone:
        assert advice in await fault_on(phone, tmp_path)
        with pytest.raises(TrueupError, match=advice):
            await phone.open("ticket://open/orders")
        world.change(serial, dialog=None)
        await phone.open("ticket://open/orders")
        assert (world.device(serial)["route"], await fault_on(phone, tmp_path)) == ("ticket://open/orders", "")


async def test_the_home_screen_is_not_taken_for_an_app_that_has_crashed(connect, plug, world, tmp_path):
    serial = plug(front=PACKAGE, dialog="PopupWindow:4b1d5e0").serial
    async with connect() as phone:
        for _ in ("with its own menu open", "and closed"):
            assert await fault_on(phone, tmp_path) == ""
            world.change(serial, dialog=None)
        world.change(serial, front=None)
        assert f"nexuslauncher is in front, and not {PACKAGE}" in await fault_on(phone, tmp_path)


@pytest.mark.parametrize("stays", [False, True], ids=["builds", "watches"])
async def test_any_command_may_start_the_app(android, plug, ui_implement, stays):
    plug("Other")
    serve = {"cmd": f"{INSTALL}; sleep 600", "reload_cmd": INSTALL} if stays else {"cmd": INSTALL}
    result = await ui_implement(android.project(worker=MEND, serve=serve), worker="command")
    assert (result["score_before"] < 90, result["match_score"]) == (True, 100)
    assert not any(line.startswith("flutter") for line in android.world.log)


async def test_a_command_that_fails_is_quoted(android, ui_review):
    with pytest.raises(TrueupError, match=r"(?s)failed with code 3.*No such task"):
        await ui_review(android.project(serve={"cmd": "echo No such task for gradlew; exit 3"}))


@pytest.mark.parametrize(
    ("windows", "bars"),
    [
        ("InsetsSource type=ITYPE_STATUS_BAR frame=[0,0][800,60] visible=true", [(0, 0, 400, 30)]),
        ("InsetsSource: {mType=ITYPE_NAVIGATION_BAR, mFrame=[700,0][800,1600], mVisible=true}", [(350, 0, 50, 800)]),
        ("InsetsSource id=1 type=statusBars frame=[0,0][800,60] visible=false flags=", []),
        ("mStable=[0,48][800,1504]", [(0, 0, 400, 24), (0, 752, 400, 48)]),
    ],
)
def test_the_bars_of_each_version(windows, bars):
    assert list(_bars(windows, 2, 400, 800)) == bars


def test_a_tree_as_views_make_it():
    dump = """WARNING: linker: unused DT entry\r\n<?xml version='1.0' ?><hierarchy rotation="0">
    <node class="a.ListView" resource-id="android:id/list" scrollable="true" bounds="[0,0][200,200]">
      <node class="a.LinearLayout" resource-id="app:id/row" clickable="true" bounds="[10,180][190,200]">
        <node class="a.TextView" text="Tea &#55357;&#10;&quot;&amp;" bounds="[10,180][90,200]"/></node>
      <node class="a.EditText" text="hunter2" password="true" clickable="true" bounds="[10,10][190,110]"/>
      <node class="a.Button" clickable="true" bounds="[0,0][0,0]"/></node></hierarchy>UI hierchary dumped to: x"""
    nodes = read_tree(dump, 2).nodes
    assert [(str(node), node.may_be_cut) for node in nodes if node.is_control] == [
        ('LinearLayout#row "Tea \\"&"', True),
        ("EditText", False),
    ]
    assert read_tree(dump[:300], 2) is None
