"""Other ways to lay an image behind a box, or to tint a photograph. Only pixels can tell which is the design's."""

from collections.abc import Iterator

from trueup_solver._candidates.facts import ImageFact
from trueup_solver._patch.declarations import Settings

_SIZES = ("cover", "contain", "100%", "auto")
_PLACES = ("top", "center", "bottom")
_OPACITIES = ("0.25", "0.5", "0.75", "1")


def image_choices(fact: ImageFact) -> Iterator[list[Settings]]:
    """Groups of alternatives to try, of which one per group may be taken. Values the page already has are left out."""
    for choices in _backgrounds() if fact.is_background else _tints():
        new = [
            {name: value for name, value in choice.items() if fact.words[name] != _computed(value)}
            for choice in choices
        ]
        yield [entry for entry in new if entry]


def _backgrounds() -> Iterator[list[dict[str, str]]]:
    yield [
        {"background-size": size, "background-position": place}
        | ({} if size == "cover" else {"background-repeat": "no-repeat"})
        for size in _SIZES
        for place in _PLACES
    ]
    yield [{"background-position": place} for place in ("left top", "right top", "left bottom", "right bottom")]


def _tints() -> Iterator[list[dict[str, str]]]:
    yield [{"mix-blend-mode": mode, "opacity": opacity} for mode in ("normal", "multiply") for opacity in _OPACITIES]


def _computed(value: str) -> str:
    if not set(words := value.split()) <= {"left", "right", *_PLACES}:
        return value
    across = "0%" if "left" in words else "100%" if "right" in words else "50%"
    return f"{across} {'0%' if 'top' in words else '100%' if 'bottom' in words else '50%'}"
