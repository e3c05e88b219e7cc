"""Fixtures for all tests. Async tests are marked `pytest.mark.anyio`."""

import itertools
import os
import tempfile
import threading
import uuid
from contextlib import asynccontextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

import bakery
from browsers import Lender
from support import MARK, ROOT, STATIC_SERVER, browser_path, commit_all, write_files
from trueup import Call, Run
from trueup._plugins.registry import Plugins
from trueup_runs._background.relay import stop_idle
from trueup_runs._background.warm import _CI_VARIABLES
from trueup_runs._plan.designs import designs_of
from trueup_runs._plan.resolve import config_of, targets_of
from trueup_web._browser import browser_pool
from trueup_web._browser.launcher import driving

pytest_plugins = ["trueup.testing", "browser_marker", "in_process"]
_BROWSER_SETTINGS = ("CHROME_EXECUTABLE", "CHROME_CHANNEL")
os.environ["FONTCONFIG_FILE"] = str(ROOT / "tests/fonts.conf")  # not in a fixture: some browsers outlive a test
# Each core has a pytest worker already, and the idle threads of these libraries spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path_factory):
    """Of the developer's settings, only the choice of browser reaches a test."""
    for name in list(os.environ):
        if name.startswith(("TRUEUP_", "AGY_UI_", "FIGMA_")) and not name.endswith(_BROWSER_SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("TRUEUP_DATA_DIR", str(tmp_path_factory.mktemp("data")))
    monkeypatch.setenv("TRUEUP_NO_BROWSER_AUTOINSTALL", "1")
    monkeypatch.setenv("TRUEUP_WARM_SECONDS", "0")
    monkeypatch.setenv("NODE_COMPILE_CACHE", str(tmp_path_factory.getbasetemp() / "node"))  # Node starts sooner


@pytest.fixture
def mark(monkeypatch):
    """What `support.marked` finds this test's processes by."""
    monkeypatch.setenv(MARK, value := uuid.uuid4().hex)
    return value


@pytest.fixture
def warm(monkeypatch, mark):
    """Things stay open between calls, as they do for a user. They are ended after the test."""
    for name in _CI_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TRUEUP_WARM_SECONDS", "120")
    with tempfile.TemporaryDirectory() as cache:  # the path of a socket has to be short
        monkeypatch.setenv("TRUEUP_CACHE_DIR", cache)
        yield
        stop_idle()


@pytest.fixture(scope="session")
async def _lender(anyio_backend):
    async with driving() as playwright:
        yield Lender(playwright)


@pytest.fixture
def _shared_driver(request, _lender, monkeypatch):
    """Playwright's driver and a browser take a second to start, so runs in this process share them.

    A test that counts its processes, by `mark`, starts its own.
    """
    if "mark" not in request.fixturenames:
        monkeypatch.setattr(browser_pool, "driving", _lender.driving)


@pytest.fixture(scope="session")
async def browser(_lender):
    """For a test that opens pages itself, each in a context that it closes."""
    async with _lender.lent("chromium", executable_path=browser_path()) as browser:
        yield browser


@pytest.fixture
async def page(browser):
    async with await browser.new_context() as context:
        yield await context.new_page()


@pytest.fixture
def make_site(tmp_path):
    """`make_site(files, **config)`: a committed repository with a trueup.yaml.

    Unless `config` says otherwise it is served as files, its CSS is editable, and it has one target, 800 px wide.
    """
    numbers = itertools.count(1)

    def make(files, **config):
        folder = tmp_path.resolve() / f"site-{next(numbers)}"
        config = {"allow": ["**/*.css"], "serve": {"cmd": STATIC_SERVER}, "viewports": [800]} | config
        write_files(folder, {"trueup.yaml": yaml.safe_dump(config)} | files)
        commit_all(folder)
        return folder

    return make


@pytest.fixture
def ui_implement(_shared_driver):
    """`await ui_implement(project, **arguments)`: the tool's result, with the installed plugins, in this process."""

    async def call(project, progress=lambda _: None, **arguments):
        plugins = Plugins()
        arguments = {"project_dir": str(project), "task": "Match the design."} | arguments
        return await plugins.tool("ui_implement")(Call(plugins, progress), arguments)

    return call


@pytest.fixture
def ui_review(_shared_driver):
    """`await ui_review(project, **arguments)`: the tool's result, with the installed plugins, in this process."""

    async def call(project, **arguments):
        plugins = Plugins()
        given = {"project_dir": project and str(project)} | arguments
        return await plugins.tool("ui_review")(Call(plugins, lambda _: None), given)

    return call


@pytest.fixture
def notes():
    """The warnings of the runs that `served` starts."""
    return []


@pytest.fixture
def served(notes, tmp_path_factory, _shared_driver):
    """`async with served(project) as (app, run)`: the project served where it is, with no copy and no loop."""

    @asynccontextmanager
    async def serve(project, designs=(), progress=lambda _: None):
        plugins = Plugins()
        config = config_of(project, plugins, notes.append)
        targets = targets_of(config, None)
        run = Run(
            project=project,
            folder=project,
            root=project,
            evidence=tmp_path_factory.mktemp("evidence"),
            config=config,
            targets=targets,
            designs=designs_of(project, targets, designs, {}),
            progress=progress,
            warn=notes.append,
            writers=lambda file, text: plugins.hooks.trueup_writers(file=file, text=text),
            hooks=plugins.hooks,
        )
        async with plugins.hooks.trueup_serve(run=run) as app:
            yield app, run

    return serve


@pytest.fixture
def make_bakery(make_site, served):
    """`await make_bakery(css, files, **config)`: the site of bakery.py with that stylesheet, and its designs."""

    async def make(css=bakery.CSS, files=(), **config):
        site = {"index.html": bakery.HTML, "style.css": css} | await bakery.designs(make_site, served)
        return make_site(site | dict(files), **bakery.CONFIG | config)

    return make


@pytest.fixture
def stranger():
    """A server that the run did not start. It answers everything with `body`, and lists the paths in `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(server.status)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(server.body)))
            self.end_headers()
            self.wfile.write(server.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.body = [], 200, b"<h1>Theirs</h1>"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
