"""The hub as a process and as a server: who starts it, what it keeps, and whom it answers."""

import asyncio
import http.client
import json
import os
import signal
import socket
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.async_api import expect

from canvas.stage import RefusedError, Stage, agent_in, command, stop_hub
from support import write_files

pytestmark = pytest.mark.anyio

PLUGIN = """
from pathlib import Path
from starlette.responses import JSONResponse
from starlette.routing import Route
from trueup import hookimpl
from trueup_canvas import Kind, Page

@hookimpl(optionalhook=True)
def trueup_canvas():
    files = Path(__file__).with_name("swatches")
    return [
        Kind(name="swatch", schema={"required": ["colour"]}, script=files / "swatch.js"),
        Kind(name="table", schema={}, script=files / "swatch.js"),
        Page(name="swatches", title="Swatches", files=files, routes=[Route("/all", lambda _: JSONResponse(["teal"]))]),
    ]
"""
SITE = {
    "swatch.py": PLUGIN,
    "swatches/swatch.js": "export const draw = (data, card) =>"
    ' card.point(Object.assign(document.createElement("p"), { textContent: data.colour }), data);',
    "swatches/index.html": '<script type="module" src="list.js"></script>',
    "swatches/list.js": 'import { request } from "/page/session.js";'
    ' document.body.append(await (await request("api/all")).text());',
    "swatch-1.dist-info/METADATA": "Name: swatch\nVersion: 1\n",
    "swatch-1.dist-info/entry_points.txt": "[trueup]\nswatch = swatch\n",
}


@pytest.fixture
def data(tmp_path):
    yield tmp_path / "data"
    stop_hub(tmp_path / "data")


def note_of(data):
    return json.loads((data / "canvas/hub.json").read_text())


async def test_two_agents_share_a_hub_that_outlives_them_and_restarts_whole(tmp_path, data, browser):
    write_files(tmp_path, {"shop/.git/HEAD": "", "shop/src/a": "", "My Blog/.git/HEAD": ""} | SITE)
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        taken = other_program.getsockname()[1]
        more = {"TRUEUP_CANVAS": "", "TRUEUP_CANVAS_PORT": str(taken), "PYTHONPATH": str(tmp_path)}
        async with agent_in(tmp_path / "My Blog", data, **more) as blog:
            async with agent_in(tmp_path / "shop/src", data, **more) as shop:
                await shop.client.list_tools()
                assert not data.exists()
                placed = await asyncio.gather(
                    shop.place("swatch", {"colour": "teal"}), blog.place("text", {"text": "a"})
                )
                pid, port = note_of(data)["pid"], note_of(data)["port"]
                assert {urlsplit(each["url"]).port for each in placed} == {port}
                assert f"Port {taken} is taken, so the canvas is on port {port}." in [
                    each.get("note") for each in placed
                ]
                await asyncio.gather(
                    *(
                        each.place("metric", {"value": n}, id=None, canvas="shop")
                        for n in range(5)
                        for each in (shop, blog)
                    )
                )
            assert [
                (canvas["id"], canvas["widgets"])
                for canvas in sorted((await blog("list_canvases"))["canvases"], key=str)
            ] == [("my-blog", 1), ("shop", 11)]

            async with Stage.of(browser, blog) as stage:
                await stage.point("swatch", "teal").click()
                await stage.card("swatch").locator(".chosen").wait_for()
                await stage.mark("n", (1000, 800), (1000, 800), "keep me")
                before = await blog("read_canvas", canvas="shop")
                assert {"colour": "teal"} in [widget["selection"] for widget in before["widgets"]]
                os.kill(pid, signal.SIGKILL)
                await expect(stage.page.locator(".toast")).to_contain_text("The hub is not answering")
                await stage.page.keyboard.press("n")
                await stage.page.mouse.click(300, 800)
                await stage.page.locator(".mark.chosen input:focus").wait_for()
                await stage.page.keyboard.type("while down\n")
                await expect(stage.page.get_by_text("That note is not sent yet")).to_be_visible()
                assert (await blog("read_canvas", canvas="shop"))["widgets"] == before["widgets"]
                await blog("reply_oldest_pending", text="kept", canvas="shop")
                await expect(stage.page.locator(".thread li")).to_have_text(["keep me", "kept"])
                await expect(stage.page.locator(".mark.chosen input")).to_have_value("while down")
                await stage.page.keyboard.press("Enter")
                await expect(stage.page.locator(".thread li")).to_have_text(["keep me", "kept", "while down"])
                with pytest.raises(RefusedError, match="no widget 'swatch'"):
                    await blog("remove_widget", id="swatch")
                await blog("open_canvas", id="My Blog")
                await expect(stage.page.locator(".card")).to_have_count(1)
                await stage.page.get_by_role("link", name="Swatches").click()
                await expect(stage.page.locator("body")).to_have_text('["teal"]')
    assert "Skipped Kind(name='table'" in (data / "canvas/hub.log").read_text()
    assert {oct(each.stat().st_mode & 0o077) for each in (data / "canvas", *(data / "canvas").rglob("*"))} == {"0o0"}


async def test_a_damaged_file_loses_only_its_damaged_widgets(tmp_path, data):
    def line(name, kind="text", **changes):
        item = {"id": name, "kind": kind, "title": "é", "data": {"text": name}, "status": "static"}
        return json.dumps({"put": "widget", "item": item | {"x": 0, "y": 0, "w": 1, "h": 1} | changes})

    lines = ['{"version": 1, "title": "Shop", "muted": false}', line("one"), line("torn")[:60], "\0\0", "[]"]
    lines += [
        line("odd", data={"text": 1}),
        line("far", x="left"),
        line("theirs", "swatch"),
        line("two"),
        line("cut")[:-9],
    ]
    files = {"shop.jsonl": "\r\n".join(lines), "later.jsonl": '{"version": 2}\n'}
    write_files(data / "canvas/canvases", files)
    async with agent_in(tmp_path, data) as agent:
        await agent.place("text", {"text": "new"})
        assert [widget["id"] for widget in (await agent("read_canvas"))["widgets"]] == ["one", "theirs", "two", "text"]
        with pytest.raises(RefusedError, match="written by a later trueup"):
            await agent.place("text", {"text": ""}, canvas="later")
    [aside] = (data / "canvas/canvases").glob("shop.damaged-*")
    assert aside.read_bytes() == files["shop.jsonl"].encode()
    assert (data / "canvas/canvases/later.jsonl").read_text() == files["later.jsonl"]


async def test_whom_the_hub_answers(stage):
    agent = stage.agent
    Image.new("RGB", (4, 4)).save(picture := agent.folder / "a.png")
    viewers = urlsplit((await agent.place("image", {"path": str(picture)}))["url"])
    viewer, owner = (urlsplit(each).fragment.partition("=")[2] for each in (viewers.geturl(), agent.owners_link()))
    source = await stage.card("image").locator("img").get_attribute("src")

    def ask(path, key="", method="POST", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", viewers.port)
        connection.request(
            method, path, '{"canvas": "shop", "columns": 4}', {"Authorization": f"Bearer {key}"} | headers
        )
        answer = connection.getresponse()
        answer.read()
        connection.close()
        return answer

    assert ask("/api/tidy", viewer).status == ask(source, method="GET").status == 200
    assert [ask(path, key).status for path, key in (("/api/tidy", ""), ("/agent/tidy", owner))] == [401, 401]
    assert ask("/api/stream", "wrong", "GET").status == 401
    assert {ask(f"/api/{action}", viewer).status for action in ("approve", "decide", "fetch")} == {403}
    assert (
        ask("/api/tidy", owner, Origin="http://127.0.0.1:1").status
        == ask("/api/tidy", owner, Origin="null").status
        == 403
    )
    assert ask("/", method="GET", Host=f"rebound.invalid:{viewers.port}").status == 403
    assert "script-src 'self';" in ask("/", method="GET").headers["Content-Security-Policy"]
    assert "sandbox" in ask(source, method="GET").headers["Content-Security-Policy"]

    (notes := agent.folder / "notes.png").write_text("a secret")
    Image.new("RGB", (4, 4)).save(agent.folder / "b.png")
    for path in (notes, agent.data / "canvas/secret", agent.folder / "none.png"):
        with pytest.raises(RefusedError, match=path.name):
            await agent.place("image", {"path": str(path)}, id="other")
    assert ask(source.replace("a.png", "b.png"), method="GET").status == 400
    assert ask(source.replace("/widget/", "/widget/0"), method="GET").status == 400
    picture.unlink()
    picture.symlink_to(notes)
    assert ask(source, method="GET").status == 400


def test_a_bad_port_is_named(data):
    done = command(data, "canvas", "--port", "http")
    assert (done.returncode, "'http' is not a port" in done.stderr) == (2, True)
