"""What tells a reader the meaning of a value: its column's header, its term, or the words beside it."""

import re
from collections.abc import Sequence

from trueup_guard._languages.attributes import Attribute
from trueup_guard._languages.scope import Caption, Cell, OpenElement, Scope
from trueup_guard._parts import Piece, logic

_TABLE = re.compile(r"table|(?:\w+\.)?Table(?:\.Root)?")
_ROW = re.compile(r"tr|(?:\w+\.)?(?:Table)?(?:Tr|Row)(?<!^Row)")
_CELL = re.compile(r"t[dh]|(?:\w+\.)?(?:T[dh]|\w*Cell|TableHead|Head|ColumnHeader)")
_WIDEST_SPAN = 1000
"""The largest `colspan`, as in HTML."""


def note_captions(scope: Scope, element: OpenElement, attributes: Sequence[Attribute], content: list[Piece]) -> None:
    values = {attribute.plain_name: attribute.source.strip("\"'{}") for attribute in attributes}
    _note_table_part(scope, element, values.get("colspan", ""))
    if parent := element.parent:
        if element.tag == "dt":
            parent.term = element.subject
        elif element.tag == "dd":
            scope.captions.append(Caption(parent.term, element.subject, element.line))
        elif parent.grip == "ordered items" and "value" not in values:
            place = f"place {len(parent.child_tags)} in {parent.tag}"
            scope.captions.append(Caption(place, element.subject + values.get("label", ""), element.line))
    parts, words = logic(content), " ".join(text.words for text in element.texts).casefold()
    if element.tag == "label" and (target := values.get("for") or values.get("htmlfor")):
        scope.captions.append(Caption(element.subject, f"#{target}", element.line))
    elif len(parts) == 1 and re.search(r"[^\W\d]", words) and not element.has_caption:
        scope.captions.append(Caption(words, parts[0].key.hex(), element.line))
        for ancestor in element.ancestors():
            ancestor.has_caption = True


def _note_table_part(scope: Scope, element: OpenElement, span: str) -> None:
    if _CELL.fullmatch(element.tag) and (row := _nearest(element, _ROW)):
        row.cells.append(Cell(element.subject, int(span) if span.isdecimal() else 1, element.line))
    elif _ROW.fullmatch(element.tag):
        if table := _nearest(element, _TABLE):
            table.rows.append(element.cells)
        else:
            _note_table(scope, [element.cells])
    elif element.rows:
        _note_table(scope, element.rows)


def _nearest(element: OpenElement, tags: re.Pattern[str]) -> OpenElement | None:
    return next((ancestor for ancestor in element.ancestors() if tags.fullmatch(ancestor.tag)), None)


def _note_table(scope: Scope, rows: Sequence[Sequence[Cell]]) -> None:
    """Record each cell's header. If headers or rows are in another file, its column number is the header."""
    columns = [[cell for cell in row for _ in range(min(cell.span, _WIDEST_SPAN))] for row in rows]
    body = [row for row in columns[1:] if len(set(map(id, row))) > 1]
    headers = [cell.value for cell in columns[0]] if body else []
    for row in body or columns[:1]:
        neighbours = " ".join(sorted(cell.value for cell in row))
        for index, cell in enumerate(row):
            header = headers[index] if index < len(headers) else f"column {index}"
            if cell.value:
                scope.captions += [
                    Caption(header, value, cell.line, index) for value in (cell.value, cell.value + neighbours)
                ]
            scope.captions.append(Caption(header, "", cell.line))
