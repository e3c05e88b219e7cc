"""Finds the installed plugins and checks them."""

import inspect
from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points
from typing import cast

import pluggy
from attrs import frozen

from trueup import _hookspecs
from trueup._environment import setting
from trueup._errors import TrueupError, suggest
from trueup._tools import Tool
from trueup._values import Worker

# The plugins that the main job needs, with the distribution and the folder that each comes from.
_USUAL = {
    "web": ("trueup-web", "adapters-web"),
    "match": ("trueup-match", "plugins/match"),
    "solver": ("trueup-solver", "plugins/solver"),
}


@frozen(kw_only=True)
class Plugin:
    name: str
    distribution: str
    version: str
    hooks: tuple[str, ...]
    error: str | None


class Plugins:
    """The plugins of the `trueup` entry-point group. One that is broken is named and skipped."""

    def __init__(self, points: Iterable[EntryPoint] | None = None) -> None:
        self._manager = pluggy.PluginManager("trueup")
        self._manager.add_hookspecs(_hookspecs)
        self.hooks = cast(_hookspecs.Hooks, self._manager.hook)
        points = entry_points(group="trueup") if points is None else points
        # The all-in-one wheel and a member that is installed beside it list the same entry point.
        unique = {(point.name, point.value): point for point in points}
        self._disabled = set((setting("DISABLE_PLUGINS") or "").replace(",", " ").split())
        self.found = [self._load(point) for (name, _), point in sorted(unique.items()) if name not in self._disabled]

    def _load(self, point: EntryPoint) -> Plugin:
        hooks: tuple[str, ...] = ()
        error = None
        try:
            module = point.load()
            hooks = self._checked_hooks(module)
            self._register(module, point.name)
        except Exception as failure:
            error = f"{type(failure).__name__}: {failure}"
        distribution, version = (point.dist.name, point.dist.version) if point.dist else ("", "")
        return Plugin(name=point.name, distribution=distribution, version=version, hooks=hooks, error=error)

    def _checked_hooks(self, module: object) -> tuple[str, ...]:
        known = [name for name in vars(_hookspecs) if name.startswith("trueup_")]
        hooks = []
        for name in dir(module):
            if (options := self._manager.parse_hookimpl_opts(module, name)) is None:
                continue
            hook = options.get("specname") or name
            if hook not in known and not options.get("optionalhook"):
                raise TrueupError(f"There is no hook '{hook}'. {suggest(hook, known)}")
            if inspect.iscoroutinefunction(getattr(module, name)):
                raise TrueupError(f"'{hook}' is async. Make it a plain function that returns the async work.")
            hooks.append(hook)
        return tuple(hooks)

    def _register(self, module: object, name: str) -> None:
        try:
            self._manager.register(module, name)
        except pluggy.PluginValidationError:
            self._manager.unregister(module)  # pluggy keeps the hooks that it took before the bad one
            raise

    def tools(self) -> dict[str, Tool]:
        return {tool.name: tool for tools in self.hooks.trueup_tools() for tool in tools}

    def tool(self, name: str) -> Tool:
        tools = self.tools()
        if name not in tools:
            raise TrueupError(f"There is no tool '{name}'. {suggest(name, tools)}")
        return tools[name]

    def worker(self, name: str) -> Worker:
        workers = {worker.name: worker for workers in self.hooks.trueup_workers() for worker in workers}
        if name not in workers:
            choices = suggest(name, workers) if workers else ""
            raise TrueupError(f"No plugin provides the worker '{name}'. {self.advice() or choices}".strip())
        return workers[name]

    def advice(self) -> str:
        """Which plugins are broken or missing, and how to get them. Empty if none is."""
        notes = [f"The plugin '{plugin.name}' did not load ({plugin.error})." for plugin in self.found if plugin.error]
        present = {plugin.name for plugin in self.found} | self._disabled
        if missing := [_USUAL[name] for name in _USUAL if name not in present]:
            names = ", ".join(name for name, _ in missing)
            folders = " ".join(f"./{folder}" for _, folder in missing)
            notes.append(f"Not installed: {names}. In a checkout of trueup, run: pip install {folders}")
        return " ".join(notes)
