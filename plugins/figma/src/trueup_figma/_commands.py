"""`trueup design pull`, and the doctor's check."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync

from trueup import Call, Check, TrueupError
from trueup.internal import Exit, Style, command, folder_of, plugins_of, print_json, say
from trueup_figma import _api
from trueup_figma._fetching import fetch, fetch_pictures
from trueup_figma._links import Link, link_in
from trueup_figma._store import FOLDER, Store
from trueup_runs.internal import written_config


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["pull"], help=f"save Figma's frames in {FOLDER}, or bring them up to date")
    parser.add_argument("links", nargs="*", metavar="LINK", help="beside those of the config, and those pulled before")
    parser.add_argument("--project", default=".", help="the app's folder (default: this one)")


async def _design(call: Call, options: Namespace) -> int:
    """keep designs from Figma in the project, so that CI and teammates need no token"""
    project, warnings = folder_of(options.project), list[str]()
    targets = written_config(project, plugins_of(call), warnings.append).targets
    for other in (link for link in options.links if not link_in(link)):
        raise TrueupError(f"'{other}' is not a link to Figma. To name the app's folder, use --project.")
    links = filter(None, map(link_in, [*options.links, *(target.design_ref or "" for target in targets)]))
    frames = await run_sync(_pull, project, list(links), warnings.append)
    if options.json:
        print_json({"status": "ok", "frames": frames, "warnings": warnings})
        return Exit.OK
    for frame in frames:
        say(f"{'Saved' if frame['changed'] else 'Current':8} {frame['name']}  {frame['link']}")
    for warning in warnings:
        say(f"Warning: {warning}", Style.YELLOW)
    say(f"Next     Commit {FOLDER}. Give a link as --design, or as a target's design_ref.")
    return Exit.OK


def _pull(project: Path, links: Sequence[Link], warn: Callable[[str], None]) -> list[dict[str, Any]]:
    files: dict[str, list[str]] = defaultdict(list)
    for link in links:
        files[link.key].append(link.node)
    for kept in sorted(project.glob(f"{FOLDER}/*/frames.json")):
        files.setdefault(kept.parent.name, [])
    if not files:
        raise TrueupError("There is nothing to pull. Give a link to a frame, or set one as a target's 'design_ref'.")
    return [frame for key, nodes in files.items() for frame in _pull_file(Store.of_project(project, key), nodes, warn)]


def _pull_file(store: Store, asked: Sequence[str], warn: Callable[[str], None]) -> list[dict[str, Any]]:
    """Pull one file's frames. Rate-limited calls are made only if it has changed, or Figma does not say."""
    nodes = list(dict.fromkeys([*asked, *store.entries]))
    own, latest = Store.of_user(store.key), _api.version(store.key)
    before = {node: _version(store, node) for node in nodes}
    for node in nodes:
        if (kept := _version(own, node)) and kept != before[node] and (kept == latest or not (latest or before[node])):
            store.take(own, node)
    is_taken = {node: _version(store, node) != before[node] for node in nodes}
    if stale := [node for node in nodes if not is_taken[node] and not (latest and before[node] == latest)]:
        # One that was pulled once, and that nothing names now, may be gone.
        fetch(store, stale, warn, optional=set(stale) - set(asked))
    if latest:
        fetch_pictures(store, [node for node in nodes if node not in stale], latest, warn)
    if not latest and any(is_taken.values()):
        warn("Frames that an earlier run had fetched were saved as they were. Pull again for Figma's latest.")
    frames = {frame.id: (frame, node) for node in nodes for frame in store.frames(node)}
    return [
        {
            "name": frame.name,
            "link": str(Link(store.key, frame.id)),
            "version": frame.entry["file_version"],
            "changed": frame.entry["file_version"] != before[node],
        }
        for frame, node in frames.values()
    ]


def _version(store: Store, node: str) -> str | None:
    return None if (name := store.holder_of(node)) is None else str(store.entries[name]["file_version"])


async def checks() -> Sequence[Check]:
    if not _api.token():
        return [Check(name="figma", ok=True, detail=f"{_api.TOKEN} is not set, which only fetching a design needs")]
    try:
        await run_sync(_api.check_token)
    except _api.FigmaError as error:  # with no network, designs that are kept still work
        return [Check(name="figma", ok=error.status not in (401, 403), detail=str(error))]
    return [Check(name="figma", ok=True, detail=f"Figma knows the token in {_api.TOKEN}")]


DESIGN = command("design", _design, _add_arguments, json=True)
