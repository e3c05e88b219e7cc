"""Walks flows in the browser, and stores what was seen under the revision that was served."""

import io
import uuid
from argparse import Namespace
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve
from PIL import Image

from trueup import Call, Run, TrueupError
from trueup_journeys._browser.loaded_sources import Loaded
from trueup_journeys._browser.walk import Sight, Walk, clock_of, screen_of
from trueup_journeys._checkout import Checkout, checkout_of, commit_named
from trueup_journeys._formats.files import MAX_PNG
from trueup_journeys._formats.flows import flows_at
from trueup_journeys._formats.records import (
    LONGEST_REASON,
    REVISION,
    RUN,
    SNAPSHOT_SCHEMA,
    VIEWPORTS,
    as_snapshot,
    checked,
)
from trueup_journeys._formats.validators import Json
from trueup_journeys._settings import FlowFiles
from trueup_journeys._store.evidence import summary
from trueup_journeys._store.store import Store, digest_of
from trueup_runs.internal import served
from trueup_web.internal import WebApp


@asynccontextmanager
async def web_app(call: Call, options: Namespace, warn: Callable[[str], None]) -> AsyncIterator[tuple[Run, WebApp]]:
    """The app at --origin, or else the one in the folder, started in a private copy."""
    if options.origin is not None and not options.any_origin and not _is_local(options.origin):
        raise TrueupError(
            "--origin must be an HTTP origin on this machine, such as http://127.0.0.1:3000, with no path or password. "
            "For any other address, add --any-origin."
        )
    async with served(call, options.folder, url=options.origin, warn=warn) as (run, app):
        if not isinstance(app, WebApp):
            raise TrueupError(f"Flows run in a browser, and the platform is '{run.config.platform}'. Use a web app.")
        yield run, app


def _is_local(origin: str) -> bool:
    try:
        parts = urlsplit(origin.strip() if "://" in origin else f"http://{origin.strip()}")
    except ValueError:
        return False
    is_bare = parts.path in ("", "/") and not (parts.query or parts.fragment or "@" in parts.netloc)
    return is_bare and parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")


def _identity(checkout: Checkout | None, given: str | None, folder: Path, *, is_ours: bool) -> tuple[str, Json]:
    """The revision to record, and what to add to its source. With `is_ours`, trueup serves that folder itself."""
    if given is None:
        if checkout is None:
            raise TrueupError(f"{folder} is not in a git repository that has a commit. Pass --revision.")
        over = {"uncommittedOver": checkout.head[:40]} if checkout.changed else {}
        return checkout.revision[:40], over
    revision = checked(REVISION, (commit_named(folder, given) or given.strip().lower()), "--revision")
    if checkout and checkout.head == revision and checkout.changed:
        raise TrueupError(
            f"The checkout has uncommitted changes, such as {checkout.changed[0]}, so it is not {revision[:12]}. "
            "Commit or ignore them, or leave out --revision to record them under a revision of their own."
        )
    if checkout and is_ours and checkout.head != revision:
        raise TrueupError(f"The checkout is at {checkout.head[:12]}, not {revision[:12]}. Check that revision out.")
    return revision, {}


def _check_unchanged(checkout: Checkout | None, revision: str, folder: Path, store: Path) -> None:
    if checkout and revision == checkout.revision and checkout_of(folder, store) != checkout:
        raise TrueupError(
            f"Files in {folder} changed meanwhile, so the revision is unknown. Have git ignore what the app writes."
        )


async def validate(call: Call, options: Namespace, store: Store, warn: Callable[[str], None]) -> list[Json]:
    """Walk each flow at each viewport, store the records, and return their summaries."""
    folder, root = Path(options.folder).expanduser().resolve(), store.folder.parent
    run_id = checked(RUN, str(uuid.uuid4()) if options.run is None else options.run, "--run")
    flows = flows_at(Path(), options.flow_file or (), warn)
    checkout = checkout_of(folder, root)
    revision, source = _identity(checkout, options.revision, folder, is_ours=options.origin is None)
    if source:
        warn(f"There are uncommitted changes, so this is recorded as {revision}, and not as the commit.")
    source |= {"kind": "browser", "provenance": "caller-supplied"} | ({"pr": options.pr} if options.pr else {})
    async with web_app(call, options, warn) as (run, app):
        _check_unchanged(checkout, revision, folder, root)
        if not (flows := flows or flows_at(run.project, run.config.section(FlowFiles), warn)):
            raise TrueupError(
                "There is no flow to validate. Pass --flow-file, or list some under 'flows' in the config."
            )
        # One time for all, because of several runs only the records with the latest time are shown.
        shared = {"project": store.project, "revision": revision, "run": run_id, "observedAt": _iso(datetime.now(UTC))}
        summaries = []
        for flow in flows.values():
            for viewport in dict.fromkeys(options.viewport or ["desktop"]):
                seen, pictures = await _observe(flow, viewport, run, app, options.timeout)
                if options.origin is not None:
                    _check_unchanged(checkout, revision, folder, root)
                snapshot = as_snapshot({"schema": SNAPSHOT_SCHEMA, "source": source, **shared, **seen})
                summaries.append(summary(store.put(snapshot, pictures)))
    return summaries


async def _observe(flow: Json, viewport: str, run: Run, app: WebApp, seconds: float) -> tuple[Json, dict[str, bytes]]:
    run.progress(f"Walking the flow '{flow['id']}' on {viewport}")
    loaded = Loaded(run, app.url)
    walk = Walk(
        flow=flow,
        run=run,
        app=app,
        screen=screen_of(viewport),
        is_thorough=True,
        on_open=loaded.watch,
        on_leave=loaded.gather,
    )
    await walk.take(seconds)
    for sight in walk.failures:
        run.progress(f"'{sight.transition or sight.state}' failed: {sight.failure}")
    sights = [evolve(sight, picture=sight.picture and _within_limit(sight.picture)) for sight in walk.sights]
    seen: Json = {"viewport": VIEWPORTS[viewport], "flow": flow, "loadedFiles": loaded.files}
    time = _iso(clock_of(flow, run.config) or datetime.now(UTC))
    seen["environment"] = {
        "browserVersion": walk.browser_version,
        "locale": "en-US",
        "timezone": "UTC",
        "fixedTime": time,
    }
    seen["observations"] = [_observation(sight) for sight in sights]
    return seen, {digest_of(sight.picture): sight.picture for sight in sights if sight.picture}


def _observation(sight: Sight) -> Json:
    values = {
        "state": sight.state,
        "transition": sight.transition,
        "status": "failed" if sight.failure else "verified",
        "image": sight.picture and digest_of(sight.picture),
        "scrolledTo": sight.scrolled_to,
        # JavaScript, which may read the record too, counts an emoji as two.
        "reason": (sight.failure or "")
        .encode("utf-16-le", "replace")[: 2 * LONGEST_REASON]
        .decode("utf-16-le", "ignore"),
    }
    return {key: value for key, value in values.items() if value}


def _iso(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds" if time.microsecond else "seconds").replace("+00:00", "Z")


def _within_limit(png: bytes) -> bytes:
    """Shrink a PNG to the store's limit by using fewer colours. Its width and height stay."""
    image = Image.open(io.BytesIO(png))
    for colours in (256, 16):
        if len(png) > MAX_PNG:
            image.convert("RGB").quantize(colours).save(buffer := io.BytesIO(), "PNG")
            png = buffer.getvalue()
    return png
