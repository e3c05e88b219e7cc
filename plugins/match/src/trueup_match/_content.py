"""Tells differing words that are data, which may differ, from words in the markup, which must match the design."""

import re

from trueup import Run
from trueup_match._model import Row
from trueup_styles import internal as styles

_BROKEN = re.compile(r"\b(undefined|null|NaN|Invalid Date)\b|\[object \w+\]|\{\{.*\}\}")
"""Matches what a page shows when its data is missing."""
_FIGURE = re.compile(r".{0,20}\d.{0,20}")
"""A label with a number in it."""


async def split_content(run: Run, content: list[Row]) -> tuple[list[Row], list[Row]]:
    """Splits rows of differing content into findings and mere data."""
    if not any("words" in row for row in content):
        return [], content
    markup = await styles.markup_of(run)

    def is_data(row: Row) -> bool:
        if "words" not in row:
            return True
        if _BROKEN.search(row["words"]):
            return False
        return row["is_in_list"] or row["is_filler"] or not markup.states(row["words"])

    # No worker may change a number, such as a price.
    stated: list[Row] = [
        row | {"is_for_person": bool(_FIGURE.fullmatch(row["words"]))} for row in content if not is_data(row)
    ]
    return stated, [row for row in content if is_data(row)]
