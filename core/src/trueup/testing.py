"""For the tests of a plugin: fixtures, and the suite that every adapter should pass. It needs pytest.

In a conftest.py: `pytest_plugins = ["trueup.testing"]`.
"""

import os
import uuid
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import anyio
import psutil
import pytest
import yaml
from attrs import frozen
from PIL import Image, ImageChops

from trueup._config.model import Target
from trueup._plugins.registry import Plugins
from trueup._plugins.tools import Call
from trueup._plugins.values import Run
from trueup._util.git import git

__all__ = ["AdapterSuite", "Sample", "call_tool", "make_project"]

_CallTool: TypeAlias = Callable[..., Awaitable[dict[str, Any]]]
_MARK = "TRUEUP_CONFORMANCE"


@pytest.fixture
def call_tool(monkeypatch: pytest.MonkeyPatch, tmp_path_factory: pytest.TempPathFactory) -> _CallTool:
    """`await call_tool(name, **arguments)`: a tool's result, with the installed plugins and an empty cache."""
    for name in ("CACHE", "DATA"):
        monkeypatch.setenv(f"TRUEUP_{name}_DIR", str(tmp_path_factory.mktemp(name.lower())))

    async def call(name: str, /, **arguments: Any) -> dict[str, Any]:
        return await Call(Plugins(), lambda _: None).use(name, arguments)

    return call


@pytest.fixture
def make_project(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Path]:
    """`make_project(files, **config)`: a committed repository with those files, and that config as its trueup.yaml."""

    def make(files: Mapping[str, str | bytes], **config: Any) -> Path:
        folder = tmp_path_factory.mktemp("project").resolve()
        for name, content in {"trueup.yaml": yaml.safe_dump(config), **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        author = ("user.name=Test", "user.email=test@example.invalid")
        for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Start")):
            git(folder, *arguments, settings=author)
        return folder

    return make


@frozen(kw_only=True)
class Sample:
    """A project of your platform, and an edit of its looks that shows on its first target."""

    project: Path
    file: str
    old: str
    new: str


@pytest.mark.anyio
class AdapterSuite:
    """Subclass it as `TestSomething`, with a fixture `sample` that returns a `Sample`."""

    @pytest.fixture
    def anyio_backend(self) -> str:
        return "asyncio"

    async def test_a_review_captures_and_leaves_nothing(
        self, sample: Sample, call_tool: _CallTool, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        started = _watch(monkeypatch)
        result = await call_tool("ui_review", project_dir=str(sample.project), a11y=False)
        assert result["failed"] == []
        with Image.open(result["shots"][0]) as shot:
            assert shot.format == "PNG"
            assert shot.convert("RGB").getcolors(1) is None, "the capture is blank"
        assert git(sample.project, "status", "--porcelain").stdout == b""
        assert started() == []

    async def test_looks_are_steady_an_edit_shows_and_a_cancel_cleans_up(
        self, sample: Sample, call_tool: _CallTool, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        started = _watch(monkeypatch)
        plugins = Plugins()
        editable = plugins.hooks.trueup_internal_editable(call=Call(plugins, lambda _: None), project=sample.project)
        assert editable, "trueup-runs is not installed"
        with anyio.CancelScope() as scope:
            async with editable as run, plugins.serving(run) as app:
                first, again = [await _shot(plugins, run, app, label) for label in ("first", "again")]
                assert _is_same(first, again), "two captures of the same app differ"
                file = run.folder / sample.file
                assert sample.old in file.read_text()
                file.write_text(file.read_text().replace(sample.old, sample.new))
                if reloading := plugins.hooks.trueup_reload(app=app, paths=[sample.file]):
                    await reloading
                edited = await _shot(plugins, run, app, "edited")
                assert not _is_same(first, edited), "the edit does not show after the reload"
                scope.cancel()
                await anyio.sleep_forever()
        assert git(sample.project, "status", "--porcelain").stdout == b""
        assert started() == []

    def test_another_plugins_app_is_left_to_it(self, tmp_path: Path) -> None:
        hooks = Plugins().hooks
        assert hooks.trueup_capture(app=object(), target=Target(), shot=tmp_path / "shot.png") is None
        assert hooks.trueup_reload(app=object(), paths=[]) is None
        assert hooks.trueup_stack(project=tmp_path) is None


def _watch(monkeypatch: pytest.MonkeyPatch) -> Callable[[], list[psutil.Process]]:
    """Returns a function that lists the living processes that were started after this call."""
    monkeypatch.setenv(_MARK, mark := uuid.uuid4().hex)

    def is_marked(process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError, SystemError):
            return process.pid != os.getpid() and process.environ().get(_MARK) == mark
        return False

    return lambda: list(filter(is_marked, psutil.process_iter()))


async def _shot(plugins: Plugins, run: Run, app: object, label: str) -> Path:
    """Capture every target, and return the shot of the first."""
    shots = [run.evidence / f"{label}-{number}.png" for number in range(len(run.targets))]
    for target, shot in zip(run.targets, shots, strict=True):
        capturing = plugins.hooks.trueup_capture(app=app, target=target, shot=shot)
        assert capturing, "no plugin captures the app"
        async with capturing as capture:
            assert not capture.fault
    return shots[0]


def _is_same(one: Path, other: Path) -> bool:
    with Image.open(one) as first, Image.open(other) as second:
        return (
            first.size == second.size
            and not ImageChops.difference(*(file.convert("RGB") for file in (first, second))).getbbox()
        )
