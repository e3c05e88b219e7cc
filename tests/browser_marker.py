"""The marker `browser`, so that `-m "not browser"` picks the tests that need none."""

from pathlib import Path

import pytest

_OTHER_ADAPTERS = [Path(__file__).with_name(folder) for folder in ("core", "native")]


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: may start a browser")


def pytest_itemcollected(item):
    """A test is marked if it has a fixture that lends a browser. One that starts its own has to say so."""
    if "_lender" in item.fixturenames and not any(map(item.path.is_relative_to, _OTHER_ADAPTERS)):
        item.add_marker("browser")


@pytest.fixture(scope="session")
def _tripwire(tmp_path_factory):
    (script := tmp_path_factory.mktemp("tripwire") / "browser").write_text('#!/bin/sh\n: > "$0.started"\nexit 1\n')
    script.chmod(0o755)
    return script


@pytest.fixture(autouse=True)
def _no_unmarked_browser(request, _tripwire, monkeypatch):
    """Without the marker, a test and its child processes get a browser that only notes that it was started."""
    if not request.node.get_closest_marker("browser"):
        monkeypatch.setenv("TRUEUP_CHROME_EXECUTABLE", str(_tripwire))
    yield
    if (note := _tripwire.with_suffix(".started")).exists():
        note.unlink()
        pytest.fail("This test starts a browser. Mark it with `pytest.mark.browser`.")
