"""`trueup approve`: keeps today's captures as the design. No tool does this, so no agent approves its own work."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from trueup import Call, Capture, Config, Run, Target, TrueupError
from trueup.internal import Hooks, first_few, plugins_of, write_atomically
from trueup_review._approved_sources import keep_sources
from trueup_runs.internal import (
    APPROVED_FOLDER,
    APPROVED_INDEX,
    Approved,
    ApprovedDesign,
    Failure,
    Measurer,
    file_name,
    measure,
    new_run_id,
    plan,
    read_approved,
    read_only,
    today_of,
)

_GONE = re.compile(r"answered HTTP 4(04|10)|has no page at|is blank\. Check its route")
"""Matches the reason why a deleted page could not be captured."""


async def approve(call: Call, project: Path, route: list[str] | None, url: str | None) -> dict[str, Any]:
    warnings: dict[str, None] = {}
    warn: Callable[[str], None] = warnings.setdefault
    earlier = read_approved(project)
    planned = plan(project, plugins_of(call), warn, route=route, designs=(), survey=True, url=url, as_approved=False)
    if designed := [target.name for target in planned.targets if target.design_ref]:
        warn(f"Not approved, since each has a design of its own: {', '.join(designed)}.")
    if not (targets := tuple(target for target in planned.targets if not target.design_ref)):
        raise TrueupError("Every target has a design of its own. Take 'design_ref' off those that you want to approve.")
    planned = evolve(planned, targets=targets, config=_with_time(planned.config, earlier if route else None))
    async with read_only(call, planned, new_run_id(), warn) as run:
        try:
            async with plugins_of(call).serving(run) as app:
                designs, failures = await _designs(plugins_of(call).hooks, run, app)
            gone = [failure for failure in failures if failure.target.name in planned.unlisted and _is_gone(failure)]
            old = earlier.designs if earlier else ()
            dropped = [*planned.lost, *(entry for entry in old if any(entry.is_for(page.target) for page in gone))]
            files = _store(project, designs, old, dropped, planned.config) if designs or dropped else {}
        finally:
            shutil.rmtree(run.evidence, ignore_errors=True)
    if not url:  # what runs elsewhere may have any source
        keep_sources(project, [project / file for file in files.values() if file.endswith(".html")])
    if dropped:
        warn(f"No longer approved, since the app no longer has them: {first_few([entry.target for entry in dropped])}.")
    failed = [{"target": failure.target.name, "reason": failure.reason} for failure in failures if failure not in gone]
    return {"approved": files, "failed": failed, "warnings": list(warnings)}


def _with_time(config: Config, staying: Approved | None) -> Config:
    """The config with the clock and time zone to approve at: those of the approvals that are `staying`, if any."""
    if staying:
        return staying.timed(config)
    return evolve(config, clock=today_of(config).isoformat()) if config.clock == "today" else config


def _is_gone(failure: Failure) -> bool:
    return bool(_GONE.search(failure.reason))


async def _designs(hooks: Hooks, run: Run, app: object) -> tuple[dict[Target, Path], Sequence[Failure]]:
    """For each target, the first saved form (HTML or screenshot) that it scores 100 against, or else the best."""
    (drafts := run.evidence / "drafts").mkdir()
    forms: dict[Target, list[Path]] = {}

    async def save(capture: Capture) -> None:
        stem = drafts / str(run.targets.index(capture.target))
        exact = [await capture.save_design(stem)] if capture.save_design else []
        forms[capture.target] = [*exact, capture.shot]

    run.progress("Capturing the app")
    failures = (await Measurer(hooks, run, "shots", save).at(app)).failures
    best = {target: (-1.0, forms[target][0]) for target in run.targets if target in forms}
    for number in range(2):
        if not (
            unsure := [target for target, (score, _) in best.items() if score < 100 and number < len(forms[target])]
        ):
            break
        run.progress("Measuring the app against what was saved")
        targets = {evolve(target, design_ref=str(forms[target][number])): target for target in unsure}
        designs = {target.name: (forms[target][number],) for target in unsure}
        trial = evolve(run, targets=tuple(targets), designs=designs, memo={}, warn=lambda _: None)
        for observation in (await measure(hooks, trial, app, "trial")).observations:
            if (
                observation.score is not None
                and observation.score > best[target := targets[observation.capture.target]][0]
            ):
                best[target] = (observation.score, forms[target][number])
    for target, (score, _) in best.items():
        if score < 100:
            measured = f"scores only {int(score)}" if score >= 0 else "could not be measured"
            run.warn(f"Target '{target.name}' {measured} against its own capture. Add a 'mask' for what changes.")
    return {target: file for target, (_, file) in best.items()}, failures


def _store(
    project: Path,
    designs: dict[Target, Path],
    old: Sequence[ApprovedDesign],
    dropped: Sequence[ApprovedDesign],
    config: Config,
) -> dict[str, str]:
    """Save the designs, and then the index that names them. Only files that an index named are replaced."""
    folder = project / APPROVED_FOLDER
    entries = [entry for entry in old if entry not in dropped and not any(map(entry.is_for, designs))]
    freed = {entry.file for entry in old} - {entry.file for entry in entries}
    taken = {path.name.lower() for path in folder.glob("*") if path.name not in freed}
    written = {}
    for target, draft in designs.items():
        names = (f"{file_name(target)}{f'-{n}' * (n > 1)}{draft.suffix}" for n in range(1, len(taken) + 2))
        taken.add((name := next(name for name in names if name.lower() not in taken)).lower())
        for file in draft.parent.glob("*/*"):  # what the drafts link to
            write_atomically(folder / file.relative_to(draft.parent), file.read_bytes())
        write_atomically(folder / name, draft.read_bytes())
        entries.append(ApprovedDesign(target=target.name, route=target.route, file=name))
        written[target.name] = f"{APPROVED_FOLDER}/{name}"
    approved = Approved.at(config, tuple(entries))
    index = json.dumps(asdict(approved), indent=2)
    write_atomically(project / APPROVED_INDEX, f"{index}\n".encode())
    for name in freed - {entry.file for entry in entries}:
        (folder / name).unlink(missing_ok=True)
    _prune(folder)
    return written


def _prune(folder: Path) -> None:
    """Remove the pictures and fonts that no design links to any more."""
    unused = {file.name: file for file in folder.glob(f"files/{'[0-9a-f]' * 16}*")}
    for design in folder.glob("*.html"):
        content = design.read_bytes()
        unused = {name: file for name, file in unused.items() if name.encode() not in content}
    for file in unused.values():
        file.unlink()
