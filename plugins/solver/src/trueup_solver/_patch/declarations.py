"""Sets properties in a block as its author would: in the shorthand or the logical property that is there already."""

import re
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve

from trueup_styles.internal import Line, components

Lines = tuple[Line, ...]
Settings = Mapping[str, str | None]
"""Values by property. A margin, padding or gap is given by its physical sides. `None` deletes the declaration."""

SIDES = ("top", "right", "bottom", "left")
_LOGICAL = {"block": ("top", "bottom"), "inline": ("left", "right")}
_OF_BOX = re.compile(r"(margin|padding)(?:-(top|right|bottom|left|block|inline)(?:-(start|end))?)?")
_GAPS = {
    "gap": ("row-gap", "column-gap"), "grid-gap": ("row-gap", "column-gap"), "row-gap": ("row-gap",),
    "column-gap": ("column-gap",), "grid-row-gap": ("row-gap",), "grid-column-gap": ("column-gap",),
}  # fmt: skip
_SPREAD = {1: (0, 0, 0, 0), 2: (0, 1, 0, 1), 3: (0, 1, 2, 1), 4: (0, 1, 2, 3)}


def longhands(name: str, *, is_rtl: bool = False) -> tuple[str, ...]:
    """The physical sides that a margin, padding or gap sets, in the order of its parts."""
    if not (box := _OF_BOX.fullmatch(name)):
        return _GAPS.get(name, (name,))
    kind, part, end = box.groups()
    sides = SIDES if not part else _LOGICAL.get(part, (part,))[:: -1 if is_rtl and part == "inline" else 1]
    return tuple(f"{kind}-{side}" for side in (sides if not end else [sides[end == "end"]]))


def is_side(name: str) -> bool:
    return bool(_OF_BOX.fullmatch(name)) or name in _GAPS


def family(name: str) -> str:
    return name.rpartition("-")[0] if name.startswith("--") else "gap" if name in _GAPS else name.partition("-")[0]


def parts_of(line: Line, *, is_rtl: bool = False) -> dict[str, str]:
    """The value that a declaration gives each side. Empty if that cannot be told, as for `inherit`."""
    names, parts = longhands(line.name, is_rtl=is_rtl), components(line.value)
    if len(names) == 1:
        return {names[0]: line.value}
    is_opaque = len(parts) == 1 and parts[0].startswith(("inherit", "unset", "revert", "initial"))
    if is_opaque or not 1 <= len(parts) <= len(names):
        return {}
    return {name: parts[index] for name, index in zip(names, _SPREAD[len(parts)], strict=False)}


def value_in(lines: Sequence[Line], name: str, *, is_rtl: bool = False) -> str | None:
    """The value that `lines` give a property or a side, if any."""
    if not (line := _setter(lines, name, is_rtl)):
        return None
    return parts_of(line, is_rtl=is_rtl).get(name) if is_side(name) else line.value


def _setter(lines: Sequence[Line], name: str, is_rtl: bool) -> Line | None:
    setters = [line for line in lines if name == line.name or name in longhands(line.name, is_rtl=is_rtl)]
    return max(reversed(setters), key=lambda line: bool(line.origin and line.origin.important), default=None)


def assigned(lines: Lines, settings: Settings, *, is_rtl: bool = False, is_logical: bool = False) -> Lines:
    """`lines` with `settings` applied. With `is_logical`, a new declaration for one side is a logical property."""
    own = list(lines)
    new: dict[str, str] = {}
    for name, value in settings.items():
        line = _setter(own, name, is_rtl)
        if value is None:
            own = [line for line in own if line.name != name]
        elif line and (line.name == name or parts_of(line, is_rtl=is_rtl)):
            text = _joined((parts_of(line, is_rtl=is_rtl) | {name: value}).values()) if line.name != name else value
            own[own.index(line)] = evolve(line, value=_as_written(text, line))
        else:
            new[name] = value
    # Sides that were added earlier are written afresh with the new ones, so that they share a shorthand.
    for line in [
        line for line in own if not line.origin and is_side(line.name) and family(line.name) in map(family, settings)
    ]:
        own.remove(line)
        new = parts_of(line, is_rtl=is_rtl) | new
    for name, value in _gathered(new, is_rtl, is_logical).items():
        kin = [number for number, line in enumerate(own) if family(line.name) == family(name)]
        own.insert(kin[-1] + 1 if kin else len(own), Line(name, value))
    return tuple(own)


def _joined(values: Iterable[str]) -> str:
    parts = list(values)
    while len(parts) > 1 and _is_same(parts[-1], parts[max(len(parts) - 3, 0)]):
        parts.pop()
    return " ".join(parts)


def _is_same(one: str, other: str) -> bool:
    return one == other or all(re.fullmatch(r"0[a-z]*", text) for text in (one, other))


def _as_written(text: str, line: Line) -> str:
    """The source's own spelling, if the value has come back to what it was."""
    if not (line.origin and is_side(line.name)):
        return text
    was, now = (parts_of(evolve(line, value=value)) for value in (line.origin.value, text))
    return (
        line.origin.value if was and was.keys() == now.keys() and all(_is_same(was[n], now[n]) for n in was) else text
    )


def _gathered(new: dict[str, str], is_rtl: bool, is_logical: bool) -> dict[str, str]:
    """Merges new sides into as few declarations as will hold them."""
    for whole in ("margin", "padding", "gap", "margin-block", "margin-inline", "padding-block", "padding-inline"):
        names = longhands(whole, is_rtl=is_rtl)
        values = [new.get(name) for name in names]
        is_usual = "-" not in whole or is_logical or values[0] == values[1]
        if all(values) and is_usual:
            new = {whole if name == names[0] else name: value for name, value in new.items() if name not in names[1:]}
            new[whole] = _joined(filter(None, values))
    ends = [f"{kind}-{axis}-{end}" for kind in ("margin", "padding") for axis in _LOGICAL for end in ("start", "end")]
    logical = {longhands(name, is_rtl=is_rtl)[0]: name for name in ends if is_logical}
    return {logical.get(name, name): value for name, value in new.items()}
