"""Holds a page to its approval in dark mode and in its states. Other critics compare it at rest."""

import re
import shutil
import tempfile
from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Capture, Critique, Finding, Run
from trueup_check._freezing import Scene, scheme_of, stored
from trueup_check._results import Edit, View
from trueup_check._sentences import circumstances, plain_selector
from trueup_check._stage import Stage
from trueup_check._toggles import scripts_in
from trueup_web import page_of
from trueup_web.internal import Sheets, WebApp

_FILE = re.compile(r"\bfiles/[0-9a-f]{16}(?:\.\w+)?")
_COST = 5
"""Points for each edit that shows only in a state, so that three of them fall short of a match."""


async def drift_in_states(run: Run, app: object, capture: Capture, approved: Path) -> Critique:
    if not (isinstance(app, WebApp) and capture.save_design and (page := page_of(capture))):
        return Critique()
    with tempfile.TemporaryDirectory(prefix="trueup-") as name:
        before, after = _copied(approved, Path(name)), stored(await capture.save_design(Path(name, "now")))
        if before == after:
            return Critique()
        found = await _edits_in_states(run, app, capture, before, after)
    if not found:
        return Critique()
    sheets = await Sheets.of(page, run)
    findings = tuple(
        Finding(
            target=capture.target.name,
            element=element,
            property=edit.property + circumstances(view).replace(element, "it"),
            is_=edit.now or "not set",
            want=edit.was or "not set",
            source=_source_of(edit, sheets, run),
            cost=_COST,
        )
        for edit, (element, view) in found.items()
    )
    return Critique(findings=findings, score=max(100 - _COST * len(findings), 0))


def _copied(approved: Path, folder: Path) -> Scene:
    (folder / "files").mkdir()
    for name in set(_FILE.findall(text := approved.read_text("utf-8", errors="replace"))):
        if (file := approved.parent / name).is_file():
            shutil.copyfile(file, folder / name)
    (copy := folder / "approved.html").write_text(text, "utf-8")
    return stored(copy)


async def _edits_in_states(
    run: Run, app: WebApp, capture: Capture, before: Scene, after: Scene
) -> dict[Edit, tuple[str, View]]:
    """Each with an element and a view that show it. Words and pictures are left out: they may be data."""
    if "check.scripts" not in run.memo:
        run.memo["check.scripts"] = await run_sync(scripts_in, run.folder)
    own = View(capture.target.name, app.width_of(capture.target), scheme_of(capture.target))
    found: dict[Edit, tuple[str, View]] = {}
    async with Stage.open(app, before.file.parent) as stage:
        summary = await stage.load(before, after, run.memo["check.scripts"].toggles, None)
        views = [own, *[View(own.page, own.width, "dark")] * (summary.has_schemes and own.scheme == "light")]
        for view in views if summary.is_reached else ():
            await stage.show(view)
            for sight in await stage.sights(with_states=True, with_changes=True):
                for shown in sight.shown:
                    found.setdefault(summary.edits[shown.edit], (shown.element.label, sight.view(view, summary)))
    return {
        edit: (element, view)
        for edit, (element, view) in found.items()
        if view != own and (edit.kind == "style" or edit.property == "class")
    }


def _source_of(edit: Edit, sheets: Sheets, run: Run) -> str | None:
    """The declaration, if only one rule with that selector has it."""
    selector, family = plain_selector(edit.subject), edit.property.split("-")[0] or edit.property
    found = [
        (declaration.file or block.file, declaration.line)
        for block in sheets.blocks.values()
        if block.selector.split() == selector.split()
        and ("dark" in "".join(block.conditions)) == ("dark" in edit.context)
        for declaration in block.declarations
        if (declaration.name.split("-")[0] or declaration.name) == family
    ]
    is_sure = len(set(found)) == 1 and found[0][0].is_relative_to(run.folder.resolve())
    return f"{found[0][0].relative_to(run.folder.resolve()).as_posix()}:{found[0][1]}" if is_sure else None
