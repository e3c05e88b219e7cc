"""What the liked baselines have in common, as design tokens."""

from collections import Counter
from collections.abc import Sequence

from trueup import Call, TrueupError
from trueup_gauge._data import baselines
from trueup_gauge._data.store import Json, stored
from trueup_gauge._measure.drawing import drawn

_TYPES = {
    "color": "color",
    "space": "dimension",
    "radius": "dimension",
    "font-size": "dimension",
    "font-weight": "fontWeight",
}


async def learned(call: Call) -> dict[str, list[str]]:
    """The values that liked baselines share, by scale. Pictures have only colours, and count if no page is liked."""
    liked = [baseline for baseline in await stored(baselines.listed) if baseline["standing"] == "liked"]
    pages = [baseline for baseline in liked if baseline["origin"] != "upload"]
    return in_common([row["traits"] for row in await drawn(call, [page["id"] for page in pages or liked])])


def in_common(traits: Sequence[Json]) -> dict[str, list[str]]:
    """The values that at least half of the baselines use, and two at least. The most used come first."""
    least = max(len(traits) / 2, min(len(traits), 2))
    scales = {}
    for scale in _TYPES:
        users = Counter(value for trait in traits for value in trait.get(scale, ()))
        uses = sum((Counter(trait.get(scale, {})) for trait in traits), Counter[str]())
        if values := [value for value, _ in uses.most_common() if users[value] >= least]:
            scales[scale] = values
    return scales


async def document(call: Call) -> Json:
    """The learned values as a token file in the format of DTCG 2025.10."""
    if not (scales := await learned(call)):
        raise TrueupError("The liked baselines have no value in common yet. Rank some 7 or more, then export again.")
    groups = {scale: {"$type": _TYPES[scale]} | _group(scale, values) for scale, values in scales.items()}
    return {"$description": "What the liked baselines of the trueup gauge have in common.", **groups}


def _group(scale: str, values: Sequence[str]) -> Json:
    if scale == "color":
        return {str(number): {"$value": _colour(value)} for number, value in enumerate(values, 1)}
    numbers = [int(number) if number % 1 == 0 else number for number in sorted(map(float, values))]
    return {
        str(number).replace(".", "_"): {"$value": number if scale == "font-weight" else {"value": number, "unit": "px"}}
        for number in numbers
    }


def _colour(hex: str) -> Json:
    return {"colorSpace": "srgb", "components": [round(part / 255, 4) for part in bytes.fromhex(hex[1:])], "hex": hex}
