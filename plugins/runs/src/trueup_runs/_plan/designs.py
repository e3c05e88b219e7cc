"""The files that a call's references to designs stand for."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from trueup import Design, Target, TrueupError
from trueup.internal import Plugins, nearest
from trueup_runs._plan.discovery import IF_REDUCED, may_be_reduced

_LARGEST_DESIGN = 128 << 20

Offered = Mapping[str, Sequence[Design]]
"""The screens of each design reference that some plugin reads."""


def offered(
    project: Path, plugins: Plugins, given: Iterable[str | None], warn: Callable[[str], None], *, may_fetch: bool = True
) -> Offered:
    references = [*dict.fromkeys(filter(None, given))]
    answers = plugins.hooks.trueup_designs(project=project, references=references, may_fetch=may_fetch, warn=warn)
    found = {reference: screens for answer in reversed(answers) for reference, screens in answer.items()}
    for reference in (name for name in references if name not in found and name.lower().endswith(".png")):
        if (file := project / at_home(reference)).is_file() and may_be_reduced(file):
            warn(f"The design '{file.name}' {IF_REDUCED}")
    return {screen.reference or str(screen.file): [screen] for screens in found.values() for screen in screens} | found


def designs_of(
    project: Path, targets: Sequence[Target], given: Sequence[str], screens: Offered, *, on_device: bool = False
) -> dict[str, tuple[Path, ...]]:
    def files(reference: str) -> list[Path]:
        own = [design.picture if on_device and design.picture else design.file for design in screens.get(reference, ())]
        return own or [located(project, reference)]

    shared = list(dict.fromkeys(file for reference in given for file in files(reference)))
    return {target.name: tuple(files(target.design_ref) if target.design_ref else shared) for target in targets}


def at_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)


def located(project: Path, reference: str) -> Path:
    if "://" in reference:
        raise TrueupError(f"No plugin reads the design '{reference}'. Give a file, or see `trueup plugins`.")
    file = project / at_home(reference)
    if not file.is_file() and (project / reference.replace("\\", "/")).is_file():
        file = project / reference.replace("\\", "/")
    if not file.is_file():
        guess = nearest(file.name, [path.name for path in file.parent.glob("*") if path.is_file()])
        advice = f"Did you mean '{guess}'?" if guess else f"Give the path of a file, relative to {project}."
        raise TrueupError(f"The design '{reference}' was not found. {advice}")
    if file.stat().st_size > _LARGEST_DESIGN:
        raise TrueupError(f"The design '{reference}' is over {_LARGEST_DESIGN >> 20} MiB. Export one screen at a time.")
    return file.resolve()
