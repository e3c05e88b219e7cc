"""Turns links and saved answers into designs."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from trueup import Design, TextFile, TrueupError
from trueup.internal import cache_folder, first_few, write_atomically
from trueup_figma._api import MAX_BYTES
from trueup_figma._drawing.page import drawn
from trueup_figma._fetching import fetch
from trueup_figma._frames import Frame, entries_in, screens_in
from trueup_figma._links import Link, link_in
from trueup_figma._mcp_files import ENDINGS, design_in
from trueup_figma._store import Store
from trueup_runs.internal import at_home


def designs_for(
    project: Path, references: Sequence[str], may_fetch: bool, warn: Callable[[str], None]
) -> dict[str, list[Design]]:
    """The designs for those references that are Figma's."""
    found, files = {}, defaultdict[str, dict[str, Link]](dict)
    paths = {reference: project / at_home(reference.replace("\\", "/")) for reference in references}
    pictures = {name: path for name, path in paths.items() if path.suffix.lower() == ".png"}
    lent = list(pictures.values()) if sum(path.suffix.lower() == ".xml" for path in paths.values()) < 2 else []
    for reference, path in paths.items():
        if link := link_in(reference):
            files[link.key][reference] = link
        elif path.suffix.lower() in ENDINGS and path.is_file():
            with _reading(reference):
                if (frames := _saved(path)) is not None:
                    found[reference] = [_design(frame, f"{project}{reference}", None) for frame in frames]
                elif design := design_in(path, lent):
                    same = [name for name, picture in pictures.items() if picture.resolve() == design.file]
                    found |= {name: [design] for name in (reference, *same)}
    for key, links in files.items():
        with _reading(next(iter(links))):
            found |= _linked(project, key, links, may_fetch, warn)
    for reference in (name for name, designs in found.items() if not designs):
        raise TrueupError(f"The design '{reference}' has no frames. Link to a frame, or to a page that has some.")
    return found


@contextmanager
def _reading(reference: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        fault = f"{type(error).__name__}: {error}"
        raise TrueupError(f"The design '{reference}' is not as Figma writes it ({fault}). Fetch it again.") from None


def _saved(file: Path) -> list[Frame] | None:
    """The frames in a saved answer of Figma's API. `None` for any other file, which is then taken for tokens."""
    if file.stat().st_size > MAX_BYTES:
        raise TrueupError(f"The design '{file.name}' is over {MAX_BYTES >> 20} MiB. Save one frame at a time.")
    try:
        answer = json.loads(TextFile.read(file).text)
    except (ValueError, RecursionError):
        return None
    if not (entries := entries_in(answer)):
        if isinstance(answer, dict) and (answer.keys() == {"status", "err"} or answer.keys() > {"nodes", "version"}):
            said = answer.get("err") or "no such node"
            raise TrueupError(f"{file.name} holds an error of Figma's ({said}), and no frame. Save it again.")
        return None
    return [
        Frame(node=node, name=name, entry=entry) for entry in entries for node, name in screens_in(entry["document"])
    ]


def _linked(
    project: Path, key: str, links: dict[str, Link], may_fetch: bool, warn: Callable[[str], None]
) -> dict[str, list[Design]]:
    stores = [Store.of_project(project, key)]
    if lacking := [link for link in dict.fromkeys(links.values()) if stores[0].holder_of(link.node) is None]:
        stores.append(own := Store.of_user(key))
        if lacking := [link for link in lacking if own.holder_of(link.node) is None]:
            if not may_fetch:
                names = first_few(list(map(str, lacking)))
                raise TrueupError(f"Not fetched from Figma yet: {names}. Run `trueup design pull`.")
            fetch(own, [link.node for link in lacking], warn)
    found = {}
    for reference, link in links.items():
        store = next(store for store in stores if store.holder_of(link.node) is not None)
        frames = store.frames(link.node)
        found[reference] = [_design(frame, str(store.folder), store.picture_of(frame)) for frame in frames]
    return found


def _design(frame: Frame, origin: str, picture: Path | None) -> Design:
    folder = cache_folder() / "figma" / hashlib.sha256(f"{origin} {frame.id}".encode(errors="replace")).hexdigest()[:16]
    file = folder / ((re.sub(r"\W+", "-", frame.name).strip("-")[:50] or "frame") + ".html")
    png = picture.read_bytes() if picture and picture.is_file() else None
    page = drawn(frame, file.with_suffix(".png").name if png else "")
    for path, content in ((file, page.encode(errors="replace")), (file.with_suffix(".png"), png)):
        if content != (path.read_bytes() if path.is_file() else None):  # another process may be reading it
            write_atomically(path, content)
    return Design(
        file=file,
        name=frame.name,
        width=round(frame.node["absoluteBoundingBox"]["width"]),
        picture=file.with_suffix(".png") if png else None,
        reference=str(Link(frame.key, frame.id)) if frame.key else "",
    )
