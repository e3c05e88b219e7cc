"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_reports._findings import GOOD_ENOUGH, has_nothing_left, merged, standing, with_costs
from trueup_reports._images import (
    Picture,
    cropped,
    embedded,
    excerpt,
    labelled,
    opened,
    side_by_side,
    size_of,
    thumbnail,
)
from trueup_reports._page import asset, write_page
from trueup_reports._pins import pins
from trueup_reports._reply_size import MAX_TOKENS, first_lines, fitting, shortened, tokens
from trueup_reports._sentences import aspect, sentence

__all__ = [
    "GOOD_ENOUGH",
    "MAX_TOKENS",
    "Picture",
    "aspect",
    "asset",
    "cropped",
    "embedded",
    "excerpt",
    "first_lines",
    "fitting",
    "has_nothing_left",
    "labelled",
    "merged",
    "opened",
    "pins",
    "sentence",
    "shortened",
    "side_by_side",
    "size_of",
    "standing",
    "thumbnail",
    "tokens",
    "with_costs",
    "write_page",
]
