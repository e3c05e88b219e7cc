"""The distributions that trueup itself is made of."""

from collections.abc import Container
from functools import lru_cache
from importlib.metadata import Distribution, EntryPoint

# The plugins that the main job needs, on the web and on devices, with the folder that each comes from.
_USUAL = {
    "web": "adapters-web",
    "match": "plugins/match",
    "solver": "plugins/solver",
    "tokens": "plugins/tokens",
    "axe": "plugins/axe",
}
_ON_DEVICES = {
    "ios-sim": {"flutter": "adapters-flutter", "match": "plugins/match"},
    "android-emu": {"android": "adapters-android", "match": "plugins/match"},
}
_OTHERS = ("agents", "guard", "journeys", "flutter", "android", "canvas", "gauge")
_OURS = {"trueup", *(f"trueup-{name}" for name in (*_USUAL, *_OTHERS))}


def is_ours(point: EntryPoint) -> bool:
    return origin(point)[0] in _OURS


def origin(point: EntryPoint) -> tuple[str, str]:
    """The name and the version of its distribution."""
    return _named(point.dist) if point.dist else ("", "")


@lru_cache(maxsize=32)
def _named(distribution: Distribution) -> tuple[str, str]:
    """Each look at `metadata` parses it again, README and all, and one distribution has many plugins."""
    metadata = distribution.metadata
    return metadata["Name"], metadata["Version"]


def how_to_complete(present: Container[str], platform: str) -> list[str]:
    """What to tell the user about the plugins that the main job needs and lacks."""
    needed = _ON_DEVICES.get(platform, _USUAL)
    missing = {name: folder for name, folder in needed.items() if name not in present}
    names = ", ".join(f"trueup-{name}" for name in missing)
    folders = " ".join(f"./{folder}" for folder in missing.values())
    return [f"Not installed: {names}. In a checkout of trueup, run: pip install {folders}"] if missing else []
