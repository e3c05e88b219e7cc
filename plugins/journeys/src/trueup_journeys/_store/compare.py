"""What differs between two revisions of a flow: its contract, and its pictures."""

import io
from collections.abc import Iterator
from functools import reduce
from itertools import product

from PIL import Image, ImageChops

from trueup import TrueupError
from trueup_journeys._formats.flows import quoted
from trueup_journeys._formats.validators import Json
from trueup_journeys._store.evidence import declared, select, summary
from trueup_journeys._store.index import Index
from trueup_journeys._store.store import Store

_NOISE = 2  # of 255, by which two drawings of one page can differ
_CELL = 16  # px. Changes in cells that touch are one region.
_MAX_REGIONS = 8


def compare_flow(index: Index, asked: Json) -> Json:
    before, after = (select(index, asked["flow"], asked[side], asked[f"{side}Run"]) for side in ("before", "after"))
    reply: Json = {"before": before.evidence, "after": after.evidence, "comparison": "contract-and-status-only"}
    if not (before.records and after.records):
        return reply
    reply["contract"] = contract_changes(declared(before.records[0]), declared(after.records[0]))
    reply["environmentComparable"] = are_comparable(before.records, after.records)
    if asked["visual"]:
        reply["comparison"] = "contract-status-and-pixels"
        reply["visual"] = list(visual_changes(index.store, before.records, after.records))
    return reply


def contract_changes(before: Json | None, after: Json | None) -> Json:
    changes: Json = {
        "changed": before != after,
        "flowAdded": bool(after and not before),
        "flowRemoved": bool(before and not after),
    }
    for key in ("states", "transitions"):
        old, new = ({entry["id"]: entry for entry in flow[key]} if flow else {} for flow in (before, after))
        changes[f"added{key.title()}"] = [name for name in new if name not in old]
        changes[f"removed{key.title()}"] = [name for name in old if name not in new]
        changes[f"changed{key.title()}"] = [name for name in old if new.get(name, old[name]) != old[name]]
    return changes


def are_comparable(before: list[Json], after: list[Json]) -> bool | None:
    def settings(records: list[Json]) -> Json:
        return {
            record["viewport"]["name"]: (
                record["viewport"],
                record["environment"],
                record["flow"]["fixture"],
                record["flow"]["profile"],
            )
            for record in records
        }

    return settings(before) == settings(after) if all("environment" in run for run in (*before, *after)) else None


def visual_changes(store: Store, before: list[Json], after: list[Json]) -> Iterator[Json]:
    """How each state's picture changed at each viewport. If it did not, the scrolled pictures are compared."""
    old, new = (
        {
            (record["viewport"]["name"], state["id"]): _views(record, state)
            for record in records
            for state in summary(record)["states"]
        }
        for records in (before, after)
    )
    for key in sorted(old | new, key=lambda key: key[0]):
        one, other = old.get(key, {}), new.get(key, {})
        changes = [_change(store, one.get(name), other.get(name), name) for name in {"": ""} | other | one]
        changed = next((change for change in changes if change["status"] == "changed"), None)
        unsure = next((change for change in changes if change["status"] == "not_compared"), None)
        yield {"viewport": key[0], "state": key[1], **(changed or unsure or changes[0])}


def _views(record: Json, state: Json) -> dict[str, str]:
    """A verified state's first picture of its window, and of each element that was scrolled to."""
    own = [seen for seen in record["observations"] if seen["state"] == state["id"] and "image" in seen]
    return {seen.get("scrolledTo", ""): seen["image"] for seen in reversed(own) if state["status"] == "verified"}


def _change(store: Store, before: str | None, after: str | None, scrolled_to: str) -> Json:
    digests = {"before": before, "after": after}
    try:
        if lacking := [side for side, digest in digests.items() if not digest]:
            of = f" of {quoted(scrolled_to)}" * bool(scrolled_to)
            raise TrueupError(f"There is no verified picture{of} {' or '.join(lacking)}.")
        change = _difference(*(decoded(store, str(digest)) for digest in digests.values()))
    except TrueupError as error:
        change = {"status": "not_compared", "reason": str(error)}
    return digests | change | ({"scrolledTo": scrolled_to} if scrolled_to else {})


def decoded(store: Store, digest: str) -> Image.Image:
    try:
        return Image.open(io.BytesIO(store.image(digest)), formats=["PNG"]).convert("RGB")
    except (OSError, SyntaxError, ValueError):
        raise TrueupError(f"{store.image_file(digest)} cannot be decoded. Capture it again.") from None


def _difference(before: Image.Image, after: Image.Image) -> Json:
    if before.size != after.size:
        raise TrueupError("The pictures differ in size.")
    strongest = reduce(ImageChops.lighter, ImageChops.difference(before, after).split())
    mask = strongest.point([255 * (level > _NOISE) for level in range(256)])
    if not (count := mask.histogram()[255]):
        return {"status": "same"}
    boxes = sorted(_regions(mask), key=lambda box: -box["width"] * box["height"])
    share = round(count / (mask.width * mask.height), 6)
    return {"status": "changed", "changedPixels": count, "changedShare": share, "regions": boxes[:_MAX_REGIONS]}


def _regions(mask: Image.Image) -> Iterator[Json]:
    left = {
        (x, y): (x + box[0], y + box[1], x + box[2], y + box[3])
        for x, y in product(range(0, mask.width, _CELL), range(0, mask.height, _CELL))
        if (box := mask.crop((x, y, x + _CELL, y + _CELL)).getbbox())
    }
    while left:
        group = [left.popitem()]
        for (x, y), _ in group:
            around = product((x - _CELL, x, x + _CELL), (y - _CELL, y, y + _CELL))
            group += [(cell, left.pop(cell)) for cell in around if cell in left]
        lefts, tops, rights, bottoms = zip(*(box for _, box in group), strict=True)
        yield {"x": min(lefts), "y": min(tops), "width": max(rights) - min(lefts), "height": max(bottoms) - min(tops)}
