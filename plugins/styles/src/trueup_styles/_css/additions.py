"""New rules: where in a stylesheet each goes, and its text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from trueup_styles._css.model import Block, Edited, Line, Placement, Splice, Stylesheet

_BRACE = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|/\*.*?\*/|url\([^)"']*\)|\\.|([{}])""", re.DOTALL)


def queries_of(sheet: Stylesheet) -> list[str]:
    """The top-level media queries that a sheet's rules are in."""
    return list(sheet.queries or dict.fromkeys(query for block in sheet.blocks if (query := query_of(block))))


def query_of(block: Block) -> str:
    is_plain = len(block.conditions) == 1 and block.conditions[0].lower().startswith("@media")
    return block.conditions[0] if is_plain else block.query


def new_block(sheet: Stylesheet, near: Block, selector: str, query: str, number: int) -> Block | None:
    """An empty rule that wins over `near`. It follows that rule, joins the query's rules, or ends the file.

    `None` if the source is of a kind that cannot take one.
    """
    if sheet.within_query:
        return sheet.within_query(near, query, number) if query in sheet.queries else None
    is_compiled = "?in=" in str(sheet.key)
    if sheet.stretch.writer.write is not str or (sheet.rewrite and not is_compiled) or near.selector.startswith("@"):
        return None
    if any(not condition.lower().startswith(("@media", "@layer")) for condition in near.conditions):
        return None
    if is_compiled:
        placement = Placement(near=near.id, after=None, query=query)
    elif _is_nested(sheet, near):
        return None
    else:
        later = sheet.blocks[sheet.blocks.index(near) :]
        kin = [block for block in later if query_of(block) == query and not _is_nested(sheet, block)]
        if not query and any(condition.lower().startswith("@media") for condition in near.conditions):
            return None
        after = _last_of_group(sheet, kin) if query and kin else None if query else near
        placement = Placement(near=near.id, after=after, query="" if after else query)
    conditions = (query,) if query else near.conditions
    return Block(
        id=f"{near.id}+{number}", file=near.file, selector=selector, conditions=conditions, line=near.line,
        declarations=(), placement=placement,
    )  # fmt: skip


def _last_of_group(sheet: Stylesheet, kin: Sequence[Block]) -> Block:
    """The last of the blocks `kin` that is in the same `@media` as the first."""
    braces = _braces(sheet.stretch.writer.styles)
    return [block for block in kin if braces[block.start][1] == braces[kin[0].start][1]][-1]


@lru_cache(maxsize=16)
def _braces(text: str) -> dict[int, tuple[int, int, int]]:
    """Maps the offset after each `{` to the offset after its `}`, its parent's key, and its depth."""
    found: dict[int, tuple[int, int, int]] = {}
    stack = [0]
    for match in _BRACE.finditer(text):
        if match[1] == "{":
            stack.append(match.end())
        elif match[1] == "}" and len(stack) > 1:
            start = stack.pop()
            found[start] = match.end(), stack[-1], len(stack)
    return found


def _is_nested(sheet: Stylesheet, block: Block) -> bool:
    """Whether a block is nested in another rule, is left unclosed, or is only a part of its rule."""
    depth = _braces(sheet.stretch.writer.styles).get(block.start, (0, 0, -1))[2]
    is_in_query = bool(block.conditions) and sheet.stretch.writer.styles[: block.start - 1].rstrip().endswith(
        block.conditions[-1]
    )
    return depth != len(block.conditions) + 1 or is_in_query


def additions(sheet: Stylesheet, edited: Edited) -> Iterator[Splice]:
    """The splices that write this sheet's new blocks, in the order that they were made."""
    own = [block for block in edited if block.placement and block.id.startswith(f"{sheet.key}#") and edited[block]]
    text = sheet.stretch.writer.styles
    ending = "\r\n" if "\r\n" in text else "\n"
    gap = ending * (1 + bool(re.search(r"\}[ \t]*\r?\n[ \t]*\r?\n", text)))
    step = re.search(r"^([ \t]*)\S.*\{[ \t]*\r?\n\1([ \t]+)\S", text, re.MULTILINE)
    style = (ending, step[2] if step else "")
    at_end: dict[str, list[Block]] = defaultdict(list)
    for block in sorted(own, key=lambda block: int(block.id.rpartition("+")[2])):
        assert block.placement
        if after := block.placement.after:
            end = _braces(text)[after.start][0]
            yield Splice(sheet.stretch, end, end, gap + _rule(block, edited[block], _indent(text, after.start), *style))
        else:
            at_end[block.placement.query].append(block)
    end, base = len(text.rstrip()), _indent(text, len(text) - len(text.lstrip()) + 1)
    for query in sorted(at_end, key=query_order):
        indent = base + ((style[1] or "  ") if query else "")
        rules = gap.join(_rule(block, edited[block], indent, *style) for block in at_end[query])
        yield Splice(
            sheet.stretch, end, end, gap + (f"{base}{query} {{{ending}{rules}{ending}{base}}}" if query else rules)
        )


def query_order(query: str) -> float:
    """The sort key of new queries at the end of a file: the narrower range comes later, and so wins."""
    width = re.search(r"([\d.]+)(r?em)?", query)
    pixels = float(width[1]) * (16 if width[2] else 1) if width else 0
    return 1e5 - pixels if "max-" in query else pixels


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _rule(block: Block, lines: Sequence[Line], indent: str, ending: str, step: str) -> str:
    """The text of a rule. It takes one line if the file has no rule of several lines."""
    lead, close = (ending + indent + step, ending + indent) if step else (" ", " ")
    return f"{indent}{block.selector} {{{''.join(f'{lead}{line.name}: {line.value};' for line in lines)}{close}}}"
