"""Code that goes from one element to another by their places in the tree."""

import re

from attrs import frozen

_PARENTS = re.compile(r"(?:[?!]?\.\s*(?:parent(?:Element|Node)\b|parent\(\)))+")
_CLOSEST = re.compile(r"""\.(?:closest|parents)(?:<\w+>)?\(\s*(?:["'`]|&quot;)([a-z][\w-]*)(?:["'`]|&quot;)""")
_SIBLING = re.compile(r"\.(?:(?:next|previous)(?:Element)?Sibling\b|(?:next|prev)(?:All)?\(\)\s*\.|siblings\()")


@frozen
class Walk:
    parents: int = 0
    """How many levels it climbs."""
    closest: frozenset[str] = frozenset()
    """The tags of the ancestors that it looks for."""
    to_sibling: bool = False

    def __bool__(self) -> bool:
        return bool(self.parents or self.closest or self.to_sibling)

    def __or__(self, other: "Walk") -> "Walk":
        return Walk(max(self.parents, other.parents), self.closest | other.closest, self.to_sibling or other.to_sibling)


def walk_in(code: str) -> Walk:
    parents = max((steps.count("parent") for steps in _PARENTS.findall(code)), default=0)
    return Walk(parents, frozenset(_CLOSEST.findall(code)), bool(_SIBLING.search(code)))
