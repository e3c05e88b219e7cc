"""The hooks of the tracing of styles. Every command loads this module, so the rest is imported on use."""

import sys
from collections.abc import Awaitable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from trueup import Problem, Run, Target, Writer, hookimpl

if TYPE_CHECKING:
    from playwright.async_api import Frame, JSHandle


@hookimpl
def trueup_writers(file: Path, text: str) -> list[Writer] | None:
    from trueup_styles._css.writers import writers_of

    return writers_of(file, text)


@hookimpl(tryfirst=True)
def trueup_serve() -> None:
    """Serves nothing. It clears the cached Tailwind themes, as the config may have changed since the last run."""
    if theme := sys.modules.get("trueup_styles._tailwind.theme"):
        theme.forget_themes()


@hookimpl(optionalhook=True)
def trueup_internal_locate(
    run: Run, target: Target, frame: "Frame", problems: Sequence[Problem], elements: "JSHandle"
) -> Awaitable[list[Problem]]:
    from trueup_styles._locate import placed

    return placed(run, target, frame, problems, elements)
