"""The canvas's hooks."""

from collections.abc import Mapping, Sequence
from typing import Any

from trueup import Call, Capture, Command, Critic, Critique, Run, Tool, hookimpl, hookspec
from trueup_canvas import Kind, Page, _run_events
from trueup_canvas._commands import COMMANDS
from trueup_canvas._tools import TOOLS


@hookspec
def trueup_canvas(call: Call) -> Sequence[Kind | Page] | None:
    """Offer kinds of widget, and pages. The hub asks once, as it starts. Mark your answer `optionalhook`."""


@hookimpl
def trueup_tools() -> list[Tool]:
    return TOOLS


@hookimpl
def trueup_commands() -> list[Command]:
    return COMMANDS


@hookimpl
def trueup_event(run: Run, kind: str, facts: Mapping[str, Any]) -> None:
    _run_events.tell(run, kind, facts)


@hookimpl
def trueup_critique(run: Run, capture: Capture) -> Critic | None:
    async def critic() -> Critique:
        from trueup_canvas._elements import note_elements

        return await note_elements(run, capture)

    return critic if _run_events.hub_of(run) and capture.live else None
