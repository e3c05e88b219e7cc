"""Edits to blocks of CSS, and the declarations that come of them."""

from collections.abc import Iterable, Mapping

from attrs import evolve, field, frozen

from trueup_solver._tokens import Token, components
from trueup_web.internal import Block, Line

SIDES = ("top", "right", "bottom", "left")
_PAIRS = {"block": ("top", "bottom"), "inline": ("right", "left")}


@frozen(cache_hash=True, order=True)
class Spot:
    """A stretch of a declaration's value, or a property that the block does not have."""

    block: str
    name: str
    index: int = -1
    """Of the declaration in its block."""
    start: int = 0
    end: int = 0

    @classmethod
    def of(cls, block: Block, index: int, token: Token | None = None) -> "Spot":
        declaration = block.declarations[index]
        span = (token.start, token.end) if token else (0, len(declaration.value))
        return cls(block.id, declaration.name, index, *span)

    @property
    def is_new(self) -> bool:
        return self.index < 0

    def overlaps(self, other: "Spot") -> bool:
        same = (self.block, self.name, self.index) == (other.block, other.name, other.index)
        return self == other or (same and self.start < other.end and other.start < self.end)


@frozen(cache_hash=True)
class Edit:
    spot: Spot
    text: str | None
    """`None` deletes the declaration."""
    cost: float = field(eq=False)
    """How unlikely it is that the page's author would make it, on the scale of the loss."""


Patch = Mapping[Spot, Edit]


@frozen(cache_hash=True)
class Move:
    """Edits to make, and earlier ones to take back."""

    edits: tuple[Edit, ...] = ()
    undone: tuple[Spot, ...] = ()

    @property
    def spots(self) -> list[Spot]:
        return [*(edit.spot for edit in self.edits), *self.undone]

    def on(self, patch: Patch) -> Patch:
        spots = self.spots
        kept = {spot: edit for spot, edit in patch.items() if not any(spot.overlaps(other) for other in spots)}
        return kept | {edit.spot: edit for edit in self.edits}


def cost_of(patch: Patch) -> float:
    return sum(edit.cost for edit in patch.values())


def longhands(name: str) -> list[str]:
    """The sides that `margin-block` and the like are written as."""
    kind, _, axis = name.partition("-")
    return [f"{kind}-{side}" for side in _PAIRS[axis]] if kind in {"margin", "padding"} and axis in _PAIRS else [name]


def family(name: str) -> str:
    return name.rpartition("-")[0] if name.startswith("--") else name.partition("-")[0]


def lines_of(block: Block, patch: Patch) -> list[Line]:
    """The block's declarations with the patch made."""
    edits = [edit for spot, edit in patch.items() if spot.block == block.id]
    lines = []
    for index, declaration in enumerate(block.declarations):
        value = _edited(declaration.value, (edit for edit in edits if edit.spot.index == index))
        if value is not None:
            lines.append(Line(declaration.name, value, declaration))
    new = sorted(
        (edit for edit in edits if edit.spot.is_new), key=lambda edit: (-len(longhands(edit.spot.name)), edit.spot)
    )
    added = {name: edit.text or "" for edit in new for name in longhands(edit.spot.name)}
    for kind in ("margin", "padding"):
        _gather_sides(kind, lines, added)
    for name, value in added.items():
        kin = [number for number, line in enumerate(lines) if family(line.name) == family(name)]
        lines.insert(kin[-1] + 1 if kin else len(lines), Line(name, value))
    return block.manner.settled(block, lines) if edits else lines


def _edited(value: str, edits: Iterable[Edit]) -> str | None:
    for edit in sorted(edits, key=lambda edit: -edit.spot.start):
        if edit.text is None:
            return None
        value = value[: edit.spot.start] + edit.text + value[edit.spot.end :]
    return value


def _gather_sides(kind: str, lines: list[Line], added: dict[str, str]) -> None:
    """Put added sides into the block's shorthand, or make one of four."""
    names = [f"{kind}-{side}" for side in SIDES]
    if not any(name in added for name in names):
        return
    if all(name in added for name in names) and not any(line.name == kind for line in lines):
        added[kind] = _shorthand([added.pop(name) for name in names])
        return
    for number, line in reversed(list(enumerate(lines))):
        parts = components(line.value)
        # A lone variable may hold several lengths.
        if line.name == kind and 1 <= len(parts) <= 4 and not (len(parts) == 1 and parts[0][0].isalpha()):
            four = [parts[index] for index in [(0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3)][len(parts) - 1]]
            lines[number] = evolve(
                line, value=_shorthand([added.pop(n, part) for n, part in zip(names, four, strict=True)])
            )
            return


def _shorthand(four: list[str]) -> str:
    top, right, bottom, left = four
    return " ".join(four[: 4 if left != right else 3 if bottom != top else 2 if right != top else 1])
