"""What Python and the browser's scripts send each other has the same keys, of the same kinds, on both sides."""

import re
from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest

from support import ROOT
from trueup_check._health import Health
from trueup_match import _model
from trueup_solver._candidates import facts
from trueup_styles import _records as records

RECORDS = [
    *(getattr(records, name) for name in ("Origin", "Source", "Sources", "Hint", "Located", "Usage", "SiteData")),
    *(records.Creator, records.Creation, records.Layer, records.Link),
    *(_model.Row, _model.Overlaid, _model.Partner, _model.PictureReading),
    *(facts.StyleFact, facts.LayoutFact, facts.ImageFact, facts.PageFact),
    Health,
]
ADDED_IN_PYTHON = {"Row": {"source", "unmatched"}}
SCALARS = {str: "string", int: "number", float: "number", bool: "boolean"}


def typedef(record):
    """Its properties, with their types."""
    member = record.__module__.partition(".")[0]
    [folder] = [*ROOT.glob(f"*/src/{member}"), *ROOT.glob(f"plugins/*/src/{member}")]
    text = re.sub(r"\n \*(?!/)", " ", "".join(file.read_text() for file in folder.rglob("*.js")))
    if listed := re.search(rf"@typedef {{object}} {record.__name__}\b(.*?)(?:@typedef|\*/)", text, re.DOTALL):
        return {name: kind for kind, name in re.findall(r"@property {(.*?)} (\w+)", listed[1])}
    inline = re.search(rf"@typedef {{{{([^@]*)}}}} {record.__name__}\b", text)[1]
    return dict(re.findall(r"(\w+)\??: (.*?)(?=,\s+\w+\??: |$)", inline))


def fits(hint, written):
    if isinstance(hint, UnionType):
        return any(
            fits(argument, written.removesuffix(" | null")) for argument in get_args(hint) if argument is not NoneType
        )
    origin = get_origin(hint)
    if hint in SCALARS:
        return written == SCALARS[hint]
    if origin and issubclass(origin, Mapping):
        return written.startswith(("Record<", "Values"))
    if origin and issubclass(origin, Sequence | frozenset):
        return written.endswith("]")
    return written == hint.__name__


@pytest.mark.parametrize("record", RECORDS, ids=lambda each: each.__name__)
def test_a_record_is_the_same_on_both_sides(record):
    hints, written = get_type_hints(record), typedef(record)
    assert hints.keys() - ADDED_IN_PYTHON.get(record.__name__, set()) == written.keys()
    assert {key: kind for key, kind in written.items() if not fits(hints[key], kind)} == {}
