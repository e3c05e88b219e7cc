"""The hooks. They choose, and the core awaits: none may be `async def`.

A coroutine is never `None`, so an `async def` hook would claim every call meant for other plugins.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, Protocol

import pluggy

from trueup._config.model import Config, Target
from trueup._plugins.hunks import Hunks
from trueup._plugins.tools import Call, Command, Resource, Tool
from trueup._plugins.values import Capture, Change, Check, Critic, Design, Run, Stack, Trial, Verdict, Worker, Writer

hookspec = pluggy.HookspecMarker("trueup")
hookimpl = pluggy.HookimplMarker("trueup")


@hookspec(firstresult=True)
def trueup_stack(project: Path) -> Stack | None:
    """Recognise a project whose config is absent or has no serve command. `None`: not a stack of yours."""


@hookspec(firstresult=True)
def trueup_target(project: Path, config: Config, target: Target) -> Target | None:
    """Complete a target before it is captured, as with the steps that lead to its state. `None`: leave it."""


@hookspec
def trueup_designs(
    project: Path, references: Sequence[str], may_fetch: bool, warn: Callable[[str], None]
) -> Mapping[str, Sequence[Design]] | None:
    """Give the screens of each reference that is of your kind, such as a link to a design tool. It may block.

    Write a page or a picture of each screen, outside the project. With `may_fetch` false, use only what you have kept.
    """


@hookspec(firstresult=True)
def trueup_serve(run: Run) -> AbstractAsyncContextManager[object] | None:
    """Start the app in `run.folder`, yield a handle once it is ready, and stop it on exit.

    Other hooks get the handle as `app`. `None`: not a platform of yours.
    """


@hookspec(firstresult=True)
def trueup_capture(app: object, target: Target, shot: Path) -> AbstractAsyncContextManager[Capture] | None:
    """Write a PNG of the target to `shot`, and keep the screen open until exit. `None`: not your app."""


@hookspec(firstresult=True)
def trueup_reload(app: object, paths: Sequence[str]) -> Awaitable[None] | None:
    """Make the running app show the edits to `paths`. `None`: not your app."""


@hookspec
def trueup_gate(change: Change, config: Config) -> Verdict | None:
    """Judge one changed file. The strictest verdict wins, and a gate that raises denies. `None`: no opinion."""


@hookspec
def trueup_critique(run: Run, app: object, capture: Capture) -> Critic | None:
    """Return an async function that says what is wrong with the capture. `None`: nothing to say.

    The lists of all critics are joined, and the lowest `score` and `compared` count.
    """


@hookspec
def trueup_trials(run: Run, app: object) -> Sequence[Trial] | None:
    """Offer what the app has to go on passing. An edit that fails one that passed at the start is taken back."""


@hookspec(firstresult=True)
def trueup_writers(file: Path, text: str) -> Sequence[Writer] | None:
    """Say where a source file holds style rules, so that they are traced and edited. `None`: not a file of yours.

    It may be called from any thread, and for any file of the project.
    """


@hookspec
def trueup_event(run: Run, kind: str, facts: Mapping[str, Any]) -> None:
    """Hear how a run goes: `start`, `progress`, `look`, `round` or `end`. Be quick, as the run waits."""


@hookspec
def trueup_guidance(run: Run) -> str | None:
    """Say what an agent should keep in mind beside its task, such as the user's taste."""


@hookspec
def trueup_config() -> Mapping[str, type] | None:
    """Add keys to `trueup.yaml`, each with the attrs class that its value is read into. It is asked at load."""


@hookspec
def trueup_workers() -> Sequence[Worker] | None:
    """Offer workers, which users choose by name. It is asked at load."""


@hookspec
def trueup_tools() -> Sequence[Tool] | None:
    """Offer tools to `trueup mcp` and `trueup call`. It is asked at load."""


@hookspec
def trueup_commands() -> Sequence[Command] | None:
    """Offer commands of `trueup`. It is asked at load."""


@hookspec
def trueup_resources() -> Sequence[Resource] | None:
    """Offer resources to `trueup mcp`. It is asked at load."""


@hookspec
def trueup_doctor() -> Callable[[], Awaitable[Sequence[Check]]] | None:
    """Return an async function that checks what your plugin needs on this machine."""


@hookspec(firstresult=True)
def trueup_internal_on_device(hooks: object, config: Config) -> bool | None:
    """Say that the config's platform runs on devices, and not in a window that a target can size. Not promised."""


@hookspec
def trueup_internal_companions(platform: str) -> Sequence[str] | None:
    """Name the plugins of trueup's that yours falls short without. `platform` may be empty, for any. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_guards_logic() -> bool | None:
    """Say that your gate stops changes of logic. If no plugin does, only stylesheets may change. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_text_changes(change: Change, run: Run) -> Sequence[tuple[int, str, str]] | None:
    """The words that a change makes a page say otherwise: the line, the old words and the new. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_hunks(path: str, before: str, after: str) -> Hunks | None:
    """Take a change apart where its language allows. `None`: not a language of yours. Not promised."""


@hookspec
def trueup_internal_rules(config: Config) -> Sequence[str] | None:
    """Say in a line or two what your gate allows, for an agent that is about to edit. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_outline(run: Run, app: object, target: Target) -> Awaitable[list[str]] | None:
    """The lines of the outline of a target's design, with what the app has beside each that differs. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_check(call: Call, project: Path, base: str | None, crops: int) -> Awaitable[dict[str, Any]] | None:
    """Say what the edits in the user's own files did, as the reply of a tool. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_instructions(tools: Sequence[str]) -> str | None:
    """What the MCP server tells an agent that is offered those tools. Not promised."""


class Keeper(Protocol):
    async def close(self) -> None:
        """End all that it keeps running."""


@hookspec(firstresult=True)
def trueup_internal_keeper() -> AbstractAsyncContextManager[Keeper] | None:
    """What the MCP server keeps between calls, and gives to each. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_relay(argv: list[str]) -> int | None:
    """Run a command in another process, and return its exit code. `None`: it runs in this one. Not promised."""


@hookspec
def trueup_internal_examine(call: Call, project: Path) -> Check | None:
    """A line of `trueup doctor` about the project. Not promised."""


@hookspec
def trueup_internal_clean(project: Path) -> Mapping[str, int] | None:
    """Let go of idle private copies, remove what you stored, and say how many of each kind. Not promised."""


@hookspec(firstresult=True)
def trueup_internal_editable(call: Call, project: Path) -> AbstractAsyncContextManager[Run] | None:
    """A run of the project in a private copy that may be edited, for the tests of an adapter. Not promised."""


class Hooks(Protocol):
    """The same hooks as the caller sees them."""

    def trueup_stack(self, *, project: Path) -> Stack | None: ...
    def trueup_target(self, *, project: Path, config: Config, target: Target) -> Target | None: ...
    def trueup_designs(
        self, *, project: Path, references: Sequence[str], may_fetch: bool, warn: Callable[[str], None]
    ) -> list[Mapping[str, Sequence[Design]]]: ...
    def trueup_serve(self, *, run: Run) -> AbstractAsyncContextManager[object] | None: ...
    def trueup_capture(
        self, *, app: object, target: Target, shot: Path
    ) -> AbstractAsyncContextManager[Capture] | None: ...
    def trueup_reload(self, *, app: object, paths: Sequence[str]) -> Awaitable[None] | None: ...
    def trueup_gate(self, *, change: Change, config: Config) -> list[Verdict]: ...
    def trueup_critique(self, *, run: Run, app: object, capture: Capture) -> list[Critic]: ...
    def trueup_trials(self, *, run: Run, app: object) -> list[Sequence[Trial]]: ...
    def trueup_writers(self, *, file: Path, text: str) -> Sequence[Writer] | None: ...
    def trueup_event(self, *, run: Run, kind: str, facts: Mapping[str, Any]) -> object: ...
    def trueup_guidance(self, *, run: Run) -> list[str]: ...
    def trueup_config(self) -> list[Mapping[str, type]]: ...
    def trueup_workers(self) -> list[Sequence[Worker]]: ...
    def trueup_tools(self) -> list[Sequence[Tool]]: ...
    def trueup_commands(self) -> list[Sequence[Command]]: ...
    def trueup_resources(self) -> list[Sequence[Resource]]: ...
    def trueup_doctor(self) -> list[Callable[[], Awaitable[Sequence[Check]]]]: ...
    def trueup_internal_outline(self, *, run: Run, app: object, target: Target) -> Awaitable[list[str]] | None: ...
    def trueup_internal_check(
        self, *, call: Call, project: Path, base: str | None, crops: int
    ) -> Awaitable[dict[str, Any]] | None: ...
    def trueup_internal_on_device(self, *, hooks: "Hooks", config: Config) -> bool | None: ...
    def trueup_internal_companions(self, *, platform: str) -> list[Sequence[str]]: ...
    def trueup_internal_guards_logic(self) -> bool | None: ...
    def trueup_internal_hunks(self, *, path: str, before: str, after: str) -> Hunks | None: ...
    def trueup_internal_rules(self, *, config: Config) -> list[Sequence[str]]: ...
    def trueup_internal_text_changes(self, *, change: Change, run: Run) -> Sequence[tuple[int, str, str]] | None: ...
    def trueup_internal_instructions(self, *, tools: Sequence[str]) -> str | None: ...
    def trueup_internal_keeper(self) -> AbstractAsyncContextManager[Keeper] | None: ...
    def trueup_internal_relay(self, *, argv: list[str]) -> int | None: ...
    def trueup_internal_examine(self, *, call: Call, project: Path) -> list[Check]: ...
    def trueup_internal_clean(self, *, project: Path) -> list[Mapping[str, int]]: ...
    def trueup_internal_editable(self, *, call: Call, project: Path) -> AbstractAsyncContextManager[Run] | None: ...
