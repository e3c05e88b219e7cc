"""Finds the installed plugins and checks them."""

import sys
from argparse import ArgumentParser
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, redirect_stdout
from importlib.metadata import EntryPoint, entry_points
from itertools import chain
from typing import Any, TypeVar, cast

import pluggy
from attrs import evolve, frozen

from trueup._config.model import Config
from trueup._config.sections import check_section
from trueup._plugins import hookspecs
from trueup._plugins.tools import Call, Command, Resource, Tool
from trueup._plugins.validation import Answered, checked, specifies_any
from trueup._plugins.values import Run, Worker
from trueup._util.environment import setting
from trueup._util.errors import TrueupError, log, nearest, suggest
from trueup._util.members import is_ours, origin

_Named = TypeVar("_Named", Tool, Worker, Command, Resource)


@frozen(kw_only=True)
class Plugin:
    name: str
    distribution: str
    version: str
    hooks: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    workers: tuple[str, ...] = ()
    error: str | None = None


class Plugins:
    """The plugins of the `trueup` entry-point group. One that is broken is named and skipped."""

    def __init__(self, points: Iterable[EntryPoint] | None = None) -> None:
        self._manager = pluggy.PluginManager("trueup")
        self._manager.add_hookspecs(hookspecs)
        self.hooks = cast(hookspecs.Hooks, self._manager.hook)
        points = entry_points(group="trueup") if points is None else points
        # The all-in-one wheel and a member that is installed beside it list the same entry point.
        unique = {(point.name, point.value): point for point in points}.values()
        self._disabled = set((setting("DISABLE_PLUGINS") or "").replace(",", " ").split())
        self._tools: dict[str, Tool] = {}
        self.workers: dict[str, Worker] = {}
        self.commands: dict[str, Command] = {}
        self.resources: dict[str, Resource] = {}
        """By scheme."""
        self.sections: dict[str, type] = {}
        """The keys that plugins add to the config."""
        # Ours load first. So they keep their names in a clash, and pluggy asks a third party's hooks before theirs.
        ordered = sorted(unique, key=lambda point: (not is_ours(point), point.name))
        with redirect_stdout(sys.stderr):  # standard output may be carrying JSON
            self.found = [self._load(point) for point in ordered if point.name not in self._disabled]

    def _load(self, point: EntryPoint) -> Plugin:
        distribution, version = origin(point)
        plugin = Plugin(name=point.name, distribution=distribution, version=version)
        try:
            if self._manager.has_plugin(point.name):
                raise TrueupError(f"Another plugin has that name. Rename the entry point of {distribution}.")
            module = point.load()
            hooks = checked(self._manager, module)
            tools = _by_name(Tool, hooks, self._tools)
            workers = _by_name(Worker, hooks, ["none", *self.workers])
            commands = _by_name(Command, hooks, self.commands)
            resources = _by_name(Resource, hooks, self.resources)
            sections = _sections(hooks, self.sections)
            for command in commands.values():
                command.arguments(ArgumentParser())
            self._register(module, point.name)
        except (Exception, SystemExit) as failure:
            kind = "" if isinstance(failure, TrueupError) else f"{type(failure).__name__}: "
            return evolve(plugin, error=f"{kind}{failure}")
        self._tools |= tools
        self.workers |= workers
        self.commands |= commands
        self.resources |= resources
        self.sections |= sections
        return evolve(plugin, hooks=tuple(hook for hook, _ in hooks), tools=tuple(tools), workers=tuple(workers))

    def _register(self, module: Any, name: str) -> None:
        try:
            self._manager.register(module, name)
            if specifies_any(self._manager, module):
                self._manager.add_hookspecs(module)
        except Exception:
            if self._manager.has_plugin(name):  # pluggy 1.6 leaves the hooks before the faulty one
                self._manager.unregister(name=name)
            raise

    def answers(self, hook: str, arguments: Mapping[str, Any]) -> list[Any]:
        """The answers to a hook that a plugin defines. One that fails is logged, and the others still answer."""
        answers = []
        for hookimpl in caller.get_hookimpls() if (caller := getattr(self._manager.hook, hook, None)) else ():
            alone = self._manager.subset_hook_caller(hook, self._manager.get_plugins() - {hookimpl.plugin})
            try:
                answers += alone(**arguments)
            except Exception:
                log.exception("The plugin '%s' failed in %s, and was skipped", hookimpl.plugin_name, hook)
        return answers

    def tools(self, only: Sequence[str] = ()) -> Mapping[str, Tool]:
        """The tools by name. `only` limits them to the tools that it names, and those of the plugins it names."""
        groups = {name: (name,) for name in self._tools} | {
            plugin.name: plugin.tools for plugin in self.found if plugin.tools
        }
        for name in only:
            if name not in groups:
                known = groups if nearest(name, groups) else groups.keys() - self._tools.keys()
                raise TrueupError(f"There is no tool or group '{name}'. {suggest(name, known)}")
        chosen = {tool for name in only for tool in groups[name]}
        chosen |= {tool.name for tool in self._tools.values() if tool._also_in in only}
        return {name: tool for name, tool in self._tools.items() if name in chosen or not only}

    def tool(self, name: str) -> Tool:
        return self._pick("tool", name, self._tools)

    def worker(self, name: str) -> Worker:
        return self._pick("worker", name, self.workers)

    def _pick(self, kind: str, name: str, offered: Mapping[str, _Named]) -> _Named:
        if name not in offered:
            advice = f"{suggest(name, offered) if offered else ''} {self.advice()}".strip()
            raise TrueupError(f"No plugin provides the {kind} '{name}'. {advice or 'See `trueup plugins`.'}")
        return offered[name]

    def faults(self) -> list[str]:
        return [f"The plugin '{plugin.name}' did not load ({plugin.error})." for plugin in self.found if plugin.error]

    def advice(self, platform: str = "") -> str:
        """Which plugins are broken or missing, and how to get them. Empty if none is."""
        return " ".join([*self.faults(), *self._missing(platform)])

    def advice_on_tools(self) -> list[str]:
        """Why a tool or a command may be unknown."""
        return [*self.faults(), *self._missing("")]

    def _missing(self, platform: str) -> list[str]:
        if not (self._tools or self._disabled or self.faults()):
            return ["No plugin of trueup's offers a tool. For all of them, in a checkout of trueup, run: pip install ."]
        present = {plugin.name for plugin in self.found} | self._disabled
        wanted = sorted({*chain(*self.hooks.trueup_internal_companions(platform=platform))} - present)
        names = ", ".join(f"trueup-{name}" for name in wanted)
        folders = " ".join(f"./plugins/{name}" for name in wanted)
        return [f"Not installed: {names}. In a checkout of trueup, run: pip install {folders}"] if wanted else []

    def serving(self, run: Run) -> AbstractAsyncContextManager[object]:
        if (server := self.hooks.trueup_serve(run=run)) is None:
            advice = self.advice(run.config.platform) or "Install its adapter. `trueup plugins` lists those that are."
            raise TrueupError(f"No plugin serves the platform '{run.config.platform}'. {advice}")
        return server

    def is_on_device(self, config: Config) -> bool:
        return bool(self.hooks.trueup_internal_on_device(hooks=self.hooks, config=config))


def plugins_of(call: Call) -> Plugins:
    return cast(Plugins, call._plugins)


def hooks_of(run: Run) -> hookspecs.Hooks:
    return cast(hookspecs.Hooks, run._hooks)


def _sections(hooks: Answered, taken: Container[str]) -> dict[str, type]:
    offered = next((function() or {} for hook, function in hooks if hook == "trueup_config"), {})
    if not isinstance(offered, Mapping):
        raise TrueupError("'trueup_config' must return a dict of keys and attrs classes.")
    for key, kind in offered.items():
        check_section(key, kind, taken)
    return dict(offered)


def _by_name(kind: type[_Named], hooks: Answered, taken: Container[str]) -> dict[str, _Named]:
    what, named = kind.__name__.lower(), dict[str, _Named]()
    offers = [function() or () for hook, function in hooks if hook == f"trueup_{what}s"]
    for offer in chain(*(offer if isinstance(offer, Iterable) else [None] for offer in offers)):
        if not isinstance(offer, kind):
            raise TrueupError(f"'trueup_{what}s' must return a list of {kind.__name__}.")
        name = offer.name.partition(":")[0] if kind is Resource else offer.name
        if name in taken or name in named:
            raise TrueupError(f"It offers the {what} '{name}', and that name is taken. Rename or disable one.")
        named[name] = offer
    return named
