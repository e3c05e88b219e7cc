"""Which distribution a plugin is from."""

from functools import lru_cache
from importlib.metadata import Distribution, EntryPoint

_KEYWORD = "trueup-member"
"""In the metadata of each distribution that is a part of trueup."""


def is_ours(point: EntryPoint) -> bool:
    return point.dist is not None and _KEYWORD in _metadata(point.dist).get("Keywords", "")


def origin(point: EntryPoint) -> tuple[str, str]:
    """The name and the version of its distribution."""
    metadata = _metadata(point.dist) if point.dist else {}
    return metadata.get("Name", ""), metadata.get("Version", "")


@lru_cache(maxsize=32)
def _metadata(distribution: Distribution) -> dict[str, str]:
    """Cached, as each read of `metadata` parses it again, README and all, and a distribution has many plugins."""
    metadata = distribution.metadata
    return {key: metadata[key] for key in ("Name", "Version", "Keywords") if key in metadata}
