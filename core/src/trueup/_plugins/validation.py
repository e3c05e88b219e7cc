"""Finds the slips in a plugin's hooks that pluggy would pass over, or word for its own authors."""

import inspect
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any, TypeAlias

import pluggy

from trueup._util.errors import TrueupError, suggest

Answered: TypeAlias = Sequence[tuple[str, Callable[..., Any]]]
"""The hooks that a plugin answers, each with its function."""
_PREFIX = "trueup_"


def checked(manager: pluggy.PluginManager, module: object) -> Answered:
    specs = {name: caller.spec.argnames for name, caller in vars(manager.hook).items() if caller.spec}
    hooks = []
    for name in dir(module):
        if (options := manager.parse_hookimpl_opts(module, name)) is None:
            if name in specs and inspect.isfunction(getattr(module, name)):
                raise TrueupError(f"'{name}' is not marked. Put @hookimpl above it.")
            continue
        hooks.append((hook := options.get("specname") or name, function := getattr(module, name)))
        if hook in specs:
            _check(hook, function, specs[hook])
        elif not options.get("optionalhook") or _is_misspelt(hook, [*specs]):
            raise TrueupError(f"There is no hook '{hook}'. {suggest(hook, specs)}")
    return hooks


def specifies_any(manager: pluggy.PluginManager, module: Any) -> bool:
    """Whether the module has hooks of its own, for other plugins to answer."""
    return any(manager.parse_hookspec_opts(module, name) for name in dir(module) if name.startswith(_PREFIX))


def _is_misspelt(hook: str, known: Sequence[str]) -> bool:
    """Whether a hook's name is a typo. It may be of a plugin that is not installed, so it must be very close."""
    return bool(get_close_matches(hook.removeprefix(_PREFIX), [name.removeprefix(_PREFIX) for name in known], 1, 0.8))


def _check(hook: str, function: Callable[..., object], arguments: Sequence[str]) -> None:
    if inspect.iscoroutinefunction(function):
        raise TrueupError(f"'{hook}' is async. Make it a plain function that returns the async work.")
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in arguments:
            raise TrueupError(f"'{hook}' has no argument '{name}'. {suggest(name, arguments)}")
        if parameter.default is not parameter.empty or parameter.kind is parameter.KEYWORD_ONLY:
            raise TrueupError(f"'{hook}' would never be given '{name}'. Make it a plain argument, with no default.")
