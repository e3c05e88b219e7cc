"""Fills a store from Figma, in as few calls as can be."""

from collections.abc import Callable, Container, Sequence

from trueup import TrueupError
from trueup.internal import first_few, write_atomically
from trueup_figma import _api
from trueup_figma._links import Link
from trueup_figma._store import Store

_KEPT = ("document", "components", "componentSets", "styles")
_MAX_PICTURES = 60
"""Figma fails a call that asks it to draw too much. Further frames are drawn from their nodes."""


def fetch(store: Store, nodes: Sequence[str], warn: Callable[[str], None], optional: Container[str] = ()) -> None:
    """Fetch nodes in one call, and their pictures in another. What has arrived is kept, whatever fails next."""
    answer = _api.nodes(store.key, nodes)
    version = str(answer.get("version", ""))
    found = {
        name: {"file_version": version, **{key: entry.get(key) or {} for key in _KEPT}}
        for name, entry in (answer.get("nodes") or {}).items()
        if entry
    }
    if found:
        store.put(found, _api.variable_names(store.key))
        fetch_pictures(store, [node for node in nodes if store.holder_of(node) in found], version, warn)
    gone = [Link(store.key, node) for node in nodes if store.holder_of(node) not in found]
    for link in (link for link in gone if link.node in optional):
        warn(f"Figma no longer has {link}. It stays as it was pulled.")
    if missing := [str(link) for link in gone if link.node not in optional]:
        raise TrueupError(
            f"Figma has no such frame: {first_few(missing)}. It may have been deleted, or moved to another file. "
            "Copy its link again."
        )


def fetch_pictures(store: Store, nodes: Sequence[str], version: str, warn: Callable[[str], None]) -> None:
    """Fetch the pictures that the store lacks."""
    frames = {
        frame.id: frame for node in nodes for frame in store.frames(node) if not store.picture_of(frame).is_file()
    }
    frames = dict(list(frames.items())[:_MAX_PICTURES])
    try:
        addresses = _api.picture_addresses(store.key, list(frames), version) if frames else {}
    except _api.FigmaError as error:
        warn(f"Figma's pictures were not fetched, so the frames are drawn from their nodes. {error}")
        return
    for name, frame in frames.items():
        try:
            if not (address := addresses.get(name)):
                raise _api.FigmaError("Figma could not draw it")
            write_atomically(store.picture_of(frame), _api.picture(address))
        except _api.FigmaError as error:
            warn(f"The frame '{frame.name}' is drawn from its nodes, as its picture did not arrive: {error}")
