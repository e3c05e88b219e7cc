"""Merges the differences that one failure causes, such as a failed request, into a single finding."""

from collections.abc import Mapping, Sequence

from trueup_match._model import NOT_LOADED, Row

_OF_DATA = {"presence", "order", "words", "rows"}
"""The kinds of difference that a page has when it shows placeholders, or an error, in place of its data."""


def with_causes_first(rows: list[Row], content: list[Row], requests: Mapping[str, str]) -> tuple[list[Row], list[Row]]:
    """Returns the merged `rows` and `content`. `requests` maps each failed data request to why it failed."""
    if broken := [row for row in rows if row["is"] == NOT_LOADED]:
        rows = [_folded(broken), *(row for row in rows if row["is"] != NOT_LOADED)]
    effects = [row for row in (*rows, *content) if row["property"] in _OF_DATA]
    if not (requests and effects):
        return rows, content
    # Whatever else lies where the data would be, such as the grey of a placeholder, follows from it too.
    top, bottom = min(row["box"][1] for row in effects), max(row["box"][1] + row["box"][3] for row in effects)
    effects += [
        row for row in rows if row["property"] not in _OF_DATA and top <= row["box"][1] + row["box"][3] / 2 <= bottom
    ]
    address, why = next(iter(requests.items()))
    others = f" and {len(requests) - 1} more" if len(requests) > 1 else ""
    cause: Row = _folded(effects) | {
        "element": f"request for {address}{others}", "property": "request", "is": f"failing ({why})",
        "want": "data: the page lacks what it would show", "is_for_person": True, "place": "", "source": None,
    }  # fmt: skip
    folded = set(map(id, effects))
    return [cause, *(row for row in rows if id(row) not in folded)], [row for row in content if id(row) not in folded]


def _folded(rows: Sequence[Row]) -> Row:
    nodes, strengths = [node for row in rows for node in row["nodes"]], [n for row in rows for n in row["strengths"]]
    return rows[0] | {"nodes": nodes, "strengths": strengths}
