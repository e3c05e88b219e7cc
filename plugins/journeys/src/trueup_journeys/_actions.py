"""What `trueup journey` does. Each action prints JSON."""

import json
import os
from argparse import Namespace
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Call, TrueupError
from trueup_journeys._formats.files import parse_json
from trueup_journeys._formats.validators import Json, guess
from trueup_journeys._store.imports import import_graph, import_snapshot, verify
from trueup_journeys._store.ownership import store_of
from trueup_journeys._store.store import Store, store_root
from trueup_journeys._tools import TOOLS


async def perform(call: Call, options: Namespace) -> int:
    if (store := getattr(options, "store", None)) is not None:
        if not store.strip():
            raise TrueupError("--store is empty. Give a folder, or leave it out.")
        os.environ["TRUEUP_JOURNEY_STORE"] = store
    if getattr(options, "channel", None):
        os.environ |= {"TRUEUP_CHROME_CHANNEL": options.channel}
        os.environ |= dict.fromkeys(("TRUEUP_CHROME_EXECUTABLE", "AGY_UI_CHROME_EXECUTABLE"), "")
    reply = await _reply(call, options, cache(lambda note: call.progress(f"Warning: {note}")))
    print(json.dumps(reply, indent=2), flush=True)
    falls_short = reply.get("result", "verified") != "verified" or reply.get("faults") or reply.get("drafts") == []
    return int(bool(falls_short))


async def _reply(call: Call, options: Namespace, warn: Callable[[str], None]) -> Json:
    match options.action:
        case "validate":
            return await _validate(call, options, warn)
        case "discover":
            from trueup_journeys._browser.discover import discover

            return await discover(call, options, warn)
        case "report":
            from trueup_journeys._report.page import report

            return await run_sync(report, _store(options), options)
        case "import":
            return await run_sync(import_snapshot, store_root(), options.file, options.images)
        case "import-graph":
            source = {key: value for key in ("pr", "side") if (value := getattr(options, key))}
            given = partial(import_graph, run=options.run, time=options.observed_at, source=source)
            return await run_sync(given, _store(options), options.graph, options.images)
        case "verify":
            return await run_sync(verify, store_root(), options.project, abandon_on_cancel=True)
    return await _query(call, options)


def _store(options: Namespace) -> Store:
    if options.project is not None:
        return Store(store_root(), options.project)
    return store_of(store_root(), Path(getattr(options, "folder", ".")).expanduser().resolve())


async def _validate(call: Call, options: Namespace, warn: Callable[[str], None]) -> Json:
    from trueup_journeys._browser.validate import validate

    runs = await validate(call, options, store := _store(options), warn)
    result = min((run["result"] for run in runs), key=["failed", "unverified", "verified"].index)
    return {"project": store.project, **(runs[0] if len(runs) == 1 else {"result": result, "runs": runs})}


async def _query(call: Call, options: Namespace) -> Json:
    if options.tool not in (names := [tool.name for tool in TOOLS]):
        raise TrueupError(f"There is no query '{options.tool}'. {guess(options.tool, names)}")
    if not isinstance(arguments := parse_json(options.args, "--args"), dict):
        raise TrueupError("""--args must be a JSON object. Write it like '{"project": "shop"}'.""")
    return await call.use(options.tool, arguments)
