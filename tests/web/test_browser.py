"""Which browser is used, and what is said when there is none."""

import io
import os
import re
import shlex
import zipfile
from pathlib import Path

import anyio
import pytest
from playwright.async_api import Error, async_playwright

from support import marked
from trueup import TrueupError
from trueup_web._browser import launcher as _browser

pytestmark = [pytest.mark.anyio, pytest.mark.browser]


@pytest.fixture
async def launcher(mark):
    """A script that starts this machine's real browser."""
    async with _browser.driving() as playwright:
        browser, _ = await _browser.launch(playwright.chromium, lambda _: None)
        session = await browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        pid = next(process["id"] for process in processes if process["type"] == "browser")
        program = next(process.exe() for process in marked(mark) if process.pid == pid)
    return f'#!/bin/sh\nexec {shlex.quote(program)} "$@"\n'


@pytest.fixture
def install(launcher, monkeypatch, tmp_path, stranger):
    """Makes this a machine with no browser. `install(name)` puts one on its PATH."""
    for prefix in ("TRUEUP", "AGY_UI"):
        monkeypatch.delenv(f"{prefix}_CHROME_EXECUTABLE", raising=False)
        monkeypatch.delenv(f"{prefix}_CHROME_CHANNEL", raising=False)
    monkeypatch.setattr(_browser, "_MAC_APPS", ())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))
    monkeypatch.setenv("PLAYWRIGHT_DOWNLOAD_HOST", stranger.url)
    monkeypatch.setenv("PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST", stranger.url)
    monkeypatch.setenv("PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def put(name, script=launcher):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return put


async def origin(progress=lambda _: None):
    async with _browser.driving() as playwright:
        browser, found = await _browser.launch(playwright.chromium, progress)
        assert browser.is_connected()
        return found


@pytest.mark.parametrize("seconds", [0.002, 0.01, 0.03])
async def test_a_cancelled_start_leaves_no_profile(monkeypatch, tmp_path_factory, seconds):
    monkeypatch.setenv("TMPDIR", str(temporary := tmp_path_factory.mktemp("t")))
    async with _browser.driving() as playwright:
        with anyio.move_on_after(seconds):
            await _browser.launch(playwright.chromium, lambda _: None)
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("prefix", ["TRUEUP", "AGY_UI"])
async def test_a_configured_browser_wins_over_the_path(install, monkeypatch, prefix):
    install("chromium")
    monkeypatch.setenv(f"{prefix}_CHROME_EXECUTABLE", mine := install("mine"))
    assert await origin() == mine


@pytest.mark.parametrize("name", ["CHROME_EXECUTABLE", "CHROME_CHANNEL"])
async def test_a_configured_browser_that_fails_is_not_replaced(install, monkeypatch, name):
    install("chromium")
    monkeypatch.setenv(f"TRUEUP_{name}", "netscape")
    with pytest.raises(TrueupError, match=rf"(?s)'netscape' did not start.*unset TRUEUP_{name}"):
        await origin()


async def test_the_sandbox_is_given_up_only_where_it_cannot_start(install, launcher, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    refusal = f"""case "$*" in *--no-sandbox*) echo off >> {shlex.quote(str(tmp_path / "tries"))};;
    *) echo on >> {shlex.quote(str(tmp_path / "tries"))}; echo "No usable sandbox!" >&2; exit 1;; esac\nexec"""
    install("chromium", launcher.replace("exec", refusal, 1))
    await origin()
    assert (tmp_path / "tries").read_text().split() == ["on", "off"]


async def test_a_broken_browser_on_the_path_is_passed_over(install):
    install("chromium", "#!/bin/sh\nexit 1\n")
    working = install("google-chrome")
    assert await origin() == working


async def test_with_no_browser_the_command_that_installs_one_is_given(install, stranger):
    install("apt-get", "")
    broken = install("chromium", "#!/bin/sh\nexit 1\n")
    with pytest.raises(TrueupError) as caught:
        await origin()
    for words in ("sudo apt-get install chromium", "playwright install", f"{broken} did not start", "AUTOINSTALL"):
        assert words in str(caught.value)
    assert stranger.asked == []


async def test_a_driver_that_cannot_run_is_explained(install, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_NODEJS_PATH", install("node", "#!/bin/sh\nexit 127\n"))
    with pytest.raises(TrueupError, match=r"driver did not start.*playwright --version"):
        await origin()


async def test_playwrights_browser_is_downloaded_once(install, launcher, monkeypatch, stranger, tmp_path):
    async with async_playwright() as playwright:
        with pytest.raises(Error) as missing:
            await playwright.chromium.launch()
    expected = Path(re.search(r"exist at (.*)", missing.value.message)[1]).relative_to(tmp_path / "downloads")
    entry = zipfile.ZipInfo("/".join(expected.parts[1:]))
    entry.external_attr = 0o100755 << 16
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(entry, launcher)
        for name in ("ffmpeg-linux", "ffmpeg-mac"):  # Playwright fetches this with every browser
            archive.writestr(name, "")
    stranger.body = packed.getvalue()
    monkeypatch.delenv("TRUEUP_NO_BROWSER_AUTOINSTALL")

    first, second = [], []
    assert await origin(first.append) == await origin(second.append) == "Playwright's download"
    assert "Downloading Chromium" in first[0]
    assert second == []


async def test_a_failed_download_says_what_to_install(install, monkeypatch, stranger):
    stranger.status = 404
    monkeypatch.delenv("TRUEUP_NO_BROWSER_AUTOINSTALL")
    with pytest.raises(TrueupError, match=r"(?s)Install Chromium with.*download failed"):
        await origin()
    assert stranger.asked


async def test_the_doctor_names_the_browser_and_downloads_none(install, hooks, monkeypatch, stranger):
    async def examine():
        checks = [check for doctor in hooks.trueup_doctor() for check in await doctor()]
        return next(check for check in checks if check.name == "browser")

    monkeypatch.delenv("TRUEUP_NO_BROWSER_AUTOINSTALL")
    without = await examine()
    assert not without.ok
    assert "Install Chromium" in without.detail
    assert stranger.asked == []
    path = install("chromium")
    found = await examine()
    assert found.ok
    assert path in found.detail


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
async def test_another_engine_that_is_not_installed_says_how_to_get_it(
    make_site, ui_review, monkeypatch, tmp_path, engine
):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(TrueupError, match=f"'{engine}' is not installed. Run .* install --with-deps {engine}"):
        await ui_review(make_site({"index.html": "<p>Hello"}), browser=engine)
