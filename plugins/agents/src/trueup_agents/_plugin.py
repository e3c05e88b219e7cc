"""The hooks. Every command loads this module, so the rest is imported on use."""

from collections.abc import Awaitable, Callable
from functools import partial

from trueup import Brief, Check, Worker, hookimpl
from trueup_agents._settings import Agent

_NAMES = ("agy", "claude", "codex", "gemini", "opencode", "acp", "command")


@hookimpl
def trueup_config() -> dict[str, type]:
    return {"agent": Agent}


@hookimpl
def trueup_workers() -> list[Worker]:
    return [
        Worker(name=name, work=partial(_work, name), review=partial(_review, name), create=partial(_create, name))
        for name in _NAMES
    ]


@hookimpl
def trueup_doctor() -> Callable[[], Awaitable[list[Check]]]:
    from trueup_agents._doctor import examine

    return examine


async def _work(name: str, brief: Brief) -> None:
    from trueup_agents._turn import take_turn

    await take_turn(name, brief)


async def _review(name: str, brief: Brief) -> str:
    from trueup_agents._turn import take_turn

    return await take_turn(name, brief)


async def _create(name: str, brief: Brief) -> None:
    from trueup_agents._prompt import creation_prompt
    from trueup_agents._turn import take_turn

    await take_turn(name, brief, creation_prompt)
