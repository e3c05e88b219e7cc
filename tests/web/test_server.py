"""The dev server's life: how it is started, found and stopped."""

import json
import shlex
import socket
import sys

import anyio
import psutil
import pytest
import trustme

from support import PYTHON, QUIRKY_SERVER, STATIC_SERVER, VITE, eventually, free_port, marked, write_files
from trueup import Target, TrueupError

pytestmark = pytest.mark.anyio

FILES = {"index.html": "<h1>Ours</h1>"}
NEVER = 3600  # a ready_timeout that a test would not outlast


async def heading(app, route=""):
    async with app.open(Target(route=route)) as page:
        return await page.inner_text("h1")


async def test_the_configured_address_is_served_and_all_is_stopped_after(make_site, served, notes, mark):
    port = free_port()
    site = make_site(FILES, serve={"cmd": f"{QUIRKY_SERVER} --port {port}", "url": f"http://127.0.0.1:{port}"})
    async with served(site) as (app, _):
        assert app.url == f"http://127.0.0.1:{port}"
        assert await heading(app) == "Ours"
        assert len(marked(mark)) > 2
    assert eventually(lambda: not marked(mark))
    assert notes == []


async def test_all_is_stopped_after_a_failure(make_site, served, mark):
    with pytest.raises(ZeroDivisionError):
        async with served(make_site(FILES)) as (app, _), app.open(Target()):
            raise ZeroDivisionError
    assert eventually(lambda: not marked(mark))


async def test_all_is_stopped_when_cancelled_with_a_page_open(make_site, served, mark):
    with anyio.CancelScope() as scope:
        async with served(make_site(FILES)) as (app, _), app.open(Target()):
            scope.cancel()
            await anyio.sleep_forever()
    assert scope.cancelled_caught
    assert eventually(lambda: not marked(mark))


@pytest.mark.parametrize("moment", ["Starting the dev server", "Waiting for the dev server"])
async def test_all_is_stopped_when_cancelled_while_starting(make_site, served, mark, moment):
    site = make_site(FILES, serve={"cmd": "sleep 600", "ready_timeout": NEVER})
    with anyio.CancelScope() as scope:
        async with served(site, progress=lambda message: moment in message and scope.cancel()):
            pytest.fail("Nothing was served.")
    assert scope.cancelled_caught
    assert eventually(lambda: not marked(mark))


async def test_a_server_that_its_command_leaves_behind_is_used_and_stopped(make_site, served, mark):
    async with served(make_site(FILES, serve={"cmd": f"{STATIC_SERVER} &"})) as (app, _):
        assert await heading(app) == "Ours"
    assert eventually(lambda: not marked(mark))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("echo Cannot find module; exit 3", r"(?s)exited with code 3.*Cannot find module"),
        ("no-such-program", r"(?s)exited with code 127.*no-such-program.*not found"),
        ("true", r"exited with code 0.*It printed nothing"),
    ],
)
async def test_an_exit_is_reported_without_waiting_for_the_timeout(make_site, served, mark, command, words):
    with pytest.raises(TrueupError, match=words):
        async with served(make_site(FILES, serve={"cmd": command, "ready_timeout": NEVER})):
            pass
    assert eventually(lambda: not marked(mark))


async def test_a_server_that_runs_the_users_own_folder_is_stopped(make_site, ui_review):
    site = make_site(FILES, serve={"cmd": "sh start.sh"})
    write_files(site, {"start.sh": f"cd {shlex.quote(str(site))}; {STATIC_SERVER}"})
    with pytest.raises(TrueupError, match="in your own folder and not in the private copy"):
        await ui_review(site)


async def test_a_crash_during_a_capture_is_reported_with_its_last_output(make_site, served, mark):
    with pytest.raises(TrueupError, match=r"(?s)exited with code 7.*Out of memory"):
        async with served(make_site(FILES, serve={"cmd": QUIRKY_SERVER})) as (app, _):
            await heading(app, "/crash")
    assert eventually(lambda: not marked(mark))


async def test_a_server_that_restarts_on_another_port_is_followed(make_site, served):
    site = make_site(FILES, serve={"cmd": f"{QUIRKY_SERVER}; {QUIRKY_SERVER}"})
    async with served(site) as (app, _):
        # The browser may try again on a new connection, which the dead server then refuses.
        with pytest.raises(TrueupError, match=r"failed in the browser|Nothing answers"):
            await heading(app, "/crash")
        assert await heading(app) == "Ours"


async def test_a_server_that_never_listens_times_out(make_site, served):
    site = make_site(FILES, serve={"cmd": "echo Compiling; sleep 600", "ready_timeout": 1})
    with pytest.raises(TrueupError, match=r"(?s)not ready within 1 s.*serve.ready_timeout.*Compiling"):
        async with served(site):
            pass


async def test_a_server_is_not_ready_while_it_answers_503(make_site, served):
    async with served(make_site(FILES, serve={"cmd": f"{QUIRKY_SERVER} --compiling 5"})) as (app, _):
        assert await heading(app) == "Ours"


async def test_the_app_is_told_from_an_api_that_comes_up_first(make_site, served):
    async with served(make_site(FILES, serve={"cmd": f"{QUIRKY_SERVER} --api"})) as (app, _):
        assert await heading(app) == "Ours"


async def test_a_server_may_sign_its_own_certificate(make_site, served):
    files = FILES | {"key.pem": trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.bytes()}
    async with served(make_site(files, serve={"cmd": f"{QUIRKY_SERVER} --certificate key.pem"})) as (app, _):
        assert app.url.startswith("https://localhost:")
        assert await heading(app) == "Ours"


async def executable_of(browser):
    """Playwright does not say where the headless shell that it downloaded is."""
    session = await browser.new_browser_cdp_session()
    processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    return next(psutil.Process(process["id"]).exe() for process in processes if process["type"] == "browser")


async def test_another_host_may_not(make_site, served, ui_review, browser, monkeypatch, tmp_path):
    """Both names lead to the test's own server."""
    flags = "--no-proxy-server '--host-resolver-rules=MAP shop.test 127.0.0.1'"
    real = shlex.quote(await executable_of(browser))
    (wrapper := tmp_path / "browser").write_text(f'#!/bin/sh\nexec {real} "$@" {flags}')
    wrapper.chmod(0o755)
    monkeypatch.setenv("TRUEUP_CHROME_EXECUTABLE", str(wrapper))
    files = FILES | {"key.pem": trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.bytes()}
    reaches = "(host) => fetch(`https://${host}:${location.port}/`, { mode: 'no-cors' }).then(() => true, () => false)"
    async with served(make_site(files, serve={"cmd": f"{QUIRKY_SERVER} --certificate key.pem"})) as (app, _):
        async with app.open(Target()) as page:
            assert [await page.evaluate(reaches, host) for host in ("127.0.0.1", "shop.test")] == [True, False]
        result = await ui_review(None, url=app.url.replace("localhost", "shop.test"), a11y=False)
    assert "is not trusted" in result["failed"][0]["reason"]


async def test_a_wrong_url_is_corrected_with_a_warning(make_site, served, notes):
    port = free_port()
    async with served(make_site(FILES, serve={"cmd": QUIRKY_SERVER, "url": f"localhost:{port}"})) as (app, _):
        assert await heading(app) == "Ours"
    assert f"not on {port}. Check serve.url" in notes[0]


@pytest.mark.parametrize(
    "command",
    [f"{QUIRKY_SERVER} --port PORT", QUIRKY_SERVER, f"{VITE} --host 127.0.0.1"],
    ids=["port in the command", "port from the environment", "server moves by itself"],
)
async def test_a_busy_port_is_left_alone(make_site, served, notes, stranger, command):
    port = stranger.server_port
    files = FILES | {"vite.config.js": f"export default {{ server: {{ port: {port} }} }};"}
    site = make_site(files, serve={"cmd": command.replace("--port PORT", f"--port {port}"), "url": stranger.url})
    async with served(site) as (app, _):
        assert await heading(app) == "Ours"
    assert stranger.asked == []
    assert f"Port {port} is in use" in notes[0]


async def test_a_server_that_insists_on_a_busy_port_fails(make_site, served, stranger):
    files = FILES | {"start.sh": f"{QUIRKY_SERVER} --port {stranger.server_port}"}
    site = make_site(files, serve={"cmd": "sh start.sh", "url": stranger.url, "ready_timeout": NEVER})
    with pytest.raises(TrueupError, match=rf"(?s)exited with code 1.*Port {stranger.server_port} is in use.*already"):
        async with served(site):
            pass
    assert stranger.asked == []


async def test_a_port_that_answers_is_not_taken_for_ours(make_site, served, stranger):
    site = make_site(FILES, serve={"cmd": f"echo {stranger.url}; sleep 600", "url": stranger.url, "ready_timeout": 1})
    with pytest.raises(TrueupError, match="not ready"):
        async with served(site):
            pass
    assert stranger.asked == []


async def test_a_port_that_is_taken_during_the_start_is_named(make_site, served):
    port = free_port()
    site = make_site(FILES, serve={"cmd": "sleep 600", "url": f"localhost:{port}", "ready_timeout": 3})
    with socket.socket() as rival:

        def take(message):
            if message.startswith("Waiting") and not rival.getsockname()[1]:
                rival.bind(("127.0.0.1", port))
                rival.listen()

        with pytest.raises(TrueupError, match=f"Port {port} is held by a process that the command did not start"):
            async with served(site, progress=take):
                pass


async def test_routes_are_this_servers_and_keep_the_path_of_its_url(make_site, served, stranger):
    port = free_port()
    files = FILES | {"shop/index.html": "<h1>Shop</h1>", "shop/cart.html": "<h1>Cart</h1>"}
    site = make_site(files, serve={"cmd": f"{QUIRKY_SERVER} --port {port}", "url": f"http://localhost:{port}/shop/"})
    routes = {
        "/": "Shop",
        "#top": "Shop",
        "cart.html": "Cart",
        "/shop/cart.html?item=1": "Cart",
        f"{stranger.url}/index.html": "Ours",
    }
    async with served(site) as (app, _):
        assert {route: await heading(app, route) for route in routes} == routes
    assert stranger.asked == []


async def test_a_path_into_the_project_is_turned_into_the_copy(tmp_path, ui_implement):
    site = tmp_path.resolve() / "my site"
    command = f"cd {shlex.quote(str(site))} && touch started && {STATIC_SERVER}"
    write_files(site, FILES | {"trueup.yaml": json.dumps({"serve": {"cmd": command}, "viewports": [400]})})
    result = await ui_implement(site, max_iters=0)
    assert len(result["shots_before"]) == 1
    assert not (site / "started").exists()


async def test_a_folder_of_files_needs_no_config(tmp_path, served):
    write_files(tmp_path, FILES | {"random.py": "raise SystemExit('The project shadowed the standard library.')"})
    async with served(tmp_path) as (app, run):
        assert await heading(app) == "Ours"
    assert run.config.serve.cmd.startswith(shlex.quote(sys.executable))


async def test_a_node_app_needs_no_config(tmp_path, served):
    scripts = {"start": f"{PYTHON} -c 'exit(1)'", "dev": f"{VITE} --port 0"}
    write_files(tmp_path, FILES | {"package.json": json.dumps({"scripts": scripts})})
    async with served(tmp_path) as (app, run):
        assert await heading(app) == "Ours"
    assert run.config.serve.cmd == "npm run dev"


async def test_a_node_app_that_was_never_installed_is_told_so(tmp_path, served):
    write_files(tmp_path, {"package.json": json.dumps({"scripts": {"dev": "no-such-bundler"}})})
    with pytest.raises(TrueupError, match=r"has no node_modules.*npm install"):
        async with served(tmp_path):
            pass


def test_a_broken_package_json_is_reported_with_its_line(tmp_path, hooks):
    write_files(tmp_path, {"package.json": '{\n"scripts": {,}\n}'})
    with pytest.raises(TrueupError, match=r"package\.json:2"):
        hooks.trueup_stack(project=tmp_path)


async def test_a_server_that_is_at_work_is_waited_for_but_not_for_ever(make_site, served):
    compiling = f"{PYTHON} -c 'import time\nwhile time.process_time() < 2.5: pass'"
    site = make_site(FILES, serve={"cmd": f"{compiling}; {QUIRKY_SERVER}", "ready_timeout": 2})
    async with served(site) as (app, _):
        assert await heading(app) == "Ours"
    write_files(site, {"trueup.yaml": "serve: {cmd: 'while :; do :; done', ready_timeout: 0.5}"})
    with pytest.raises(TrueupError, match="still at work after 5 times"):
        async with served(site):
            pass


async def test_astro_stays_in_the_foreground_and_nuxt_leaves_locks_alone(make_site, served):
    with pytest.raises(TrueupError, match="astro=0 nuxt=1"):
        async with served(make_site(FILES, serve={"cmd": "echo astro=$ASTRO_DEV_BACKGROUND nuxt=$NUXT_IGNORE_LOCK"})):
            pass
