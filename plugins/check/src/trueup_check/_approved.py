"""Finds the style edits by which a page differs from its approved version: at rest, in dark mode and in states."""

import re
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from anyio.to_thread import run_sync

from trueup import Capture, Critique, Finding, Run, Target
from trueup_check._freezing import Scene, scheme_of, stored
from trueup_check._results import PageEdit, View
from trueup_check._sentences import circumstances, plain_selector
from trueup_check._stage import Named, Stage
from trueup_check._toggles import scripts_in
from trueup_styles.internal import Sheets, path_from
from trueup_web import page_of
from trueup_web.internal import WebApp

_FILE = re.compile(r"\bfiles/[0-9a-f]{16}(?:\.\w+)?")
_LOOK_ATTRIBUTE = re.compile(r"class|style|width|height|(fill|stroke|data)(-.+)?")
_A_CLASS = re.compile(r"\.((?:\\.|[\w-])+)")
_COST = 5
"""Points for each edit that shows only in a state, so that three of them fall short of a match."""


class Drift(NamedTuple):
    edit: PageEdit
    element: Named
    view: View
    """The first view that shows the edit."""

    @property
    def selector(self) -> str:
        return plain_selector(self.edit.subject) if self.edit.kind == "style" else self.edit.subject

    @property
    def property_in_view(self) -> str:
        return self.edit.property + circumstances(self.view).replace(self.element.label, "it")


async def drift_in_states(run: Run, app: object, capture: Capture, approved: Path) -> Critique:
    """Findings for drift that shows only in a state or in dark mode. Other critics compare the page at rest."""
    if not (isinstance(app, WebApp) and capture.save_design and (page := page_of(capture))):
        return Critique()
    drifts = await drifts_of(run, app, capture.target, approved, capture.save_design)
    found = [drift for drift in drifts if drift.view != _at_rest(app, capture.target)]
    if not found:
        return Critique()
    sheets = await Sheets.of(page, run)
    findings = tuple(
        Finding(
            target=capture.target.name,
            element=drift.element.label,
            property=drift.property_in_view,
            is_=drift.edit.now or "not set",
            want=drift.edit.was or "not set",
            source=_source_of(drift.edit, sheets, run),
            cost=_COST,
        )
        for drift in found
    )
    return Critique(findings=findings, score=max(100 - _COST * len(findings), 0))


def approved_scene(approved: Path, folder: Path) -> Scene:
    """Copies an approved page and its files into a folder of frozen pages."""
    (folder / "files").mkdir(exist_ok=True)
    for name in set(_FILE.findall(text := approved.read_text("utf-8", errors="replace"))):
        if (file := approved.parent / name).is_file():
            shutil.copyfile(file, folder / name)
    (copy := folder / "approved.html").write_text(text, "utf-8")
    return stored(copy)


def _at_rest(app: WebApp, target: Target) -> View:
    return View(target.name, app.width_of(target), scheme_of(target))


async def drifts_of(
    run: Run,
    app: WebApp,
    target: Target,
    approved: Path,
    save: Callable[[Path], Awaitable[Path]],
    authored: Sequence[str] | None = None,
) -> list[Drift]:
    """The style edits since approval. Words, pictures and new elements may be data, so they are left out."""
    if "check.scripts" not in run.memo:
        run.memo["check.scripts"] = await run_sync(scripts_in, run.folder)
    own, found = _at_rest(app, target), dict[int, Drift]()
    with tempfile.TemporaryDirectory(prefix="trueup-") as name:
        before, after = approved_scene(approved, Path(name)), stored(await save(Path(name, "now")))
        if before == after:
            return []
        async with Stage.open(app, Path(name)) as stage:
            summary = await stage.load(before, after, run.memo["check.scripts"].toggles, authored)
            views = [own, *[View(own.page, own.width, "dark")] * (summary.has_schemes and own.scheme == "light")]
            for view in views if summary.is_reached else ():
                await stage.show(view)
                for sight in await stage.sights(with_states=True, with_changes=True):
                    for shown in (shown for shown in sight.shown if not shown.is_on_new):
                        drift = Drift(summary.edits[shown.edit], shown.element, sight.view(view, summary))
                        found.setdefault(shown.edit, drift)
    changed = (drift.edit for drift in found.values() if drift.edit.property == "class")
    classes = {name for edit in changed for name in f"{edit.was or ''} {edit.now or ''}".split()}
    return [drift for drift in found.values() if _is_of_look(drift.edit, classes)]


def _is_of_look(edit: PageEdit, changed_classes: set[str]) -> bool:
    """Whether an edit is of the look. A rule that a tool generated for an edited class only repeats that edit."""
    if edit.kind != "style":
        return edit.kind == "attribute" and bool(_LOOK_ATTRIBUTE.fullmatch(edit.property))
    names = {name.replace("\\", "") for name in _A_CLASS.findall(edit.subject)}
    return bool(edit.was and edit.now) or names.isdisjoint(changed_classes)


def _source_of(edit: PageEdit, sheets: Sheets, run: Run) -> str | None:
    """The `file:line` of the edited declaration, if only one rule with that selector has it."""
    selector, family = plain_selector(edit.subject), edit.property.split("-")[0] or edit.property
    found = [
        (declaration.file or block.file, declaration.line)
        for block in sheets.blocks.values()
        if block.selector.split() == selector.split()
        and ("dark" in "".join(block.conditions)) == ("dark" in edit.context)
        for declaration in block.declarations
        if (declaration.name.split("-")[0] or declaration.name) == family
    ]
    return f"{path_from(run.folder.resolve(), found[0][0])}:{found[0][1]}" if len(set(found)) == 1 else None
