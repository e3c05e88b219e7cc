"""A change to a stylesheet as one hunk for each declaration. Rules are paired by selector, wherever they now are."""

import re
from collections.abc import Iterator, Sequence

from attrs import define, field

from trueup.internal import Hunk, Hunks

_COMMENT = r"/\*.*?\*/|(?<![:\w(])//[^\n]*"
_TOKEN = re.compile(
    rf"""{_COMMENT}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|url\([^)"']*\)|[#@]\{{[^}}]*\}}|[{{}};]""", re.S
)
_COMMENTS = re.compile(rf"(?:\s*(?:{_COMMENT}))*", re.S)


@define(eq=False)
class _Statement:
    """A declaration, or a rule with its braces."""

    lead: str
    """The comments before it."""
    head: str
    body: list["_Statement"] = field(factory=list)
    tail: str = ""

    def __str__(self) -> str:
        return self.lead + self.head + "".join(map(str, self.body)) + self.tail

    @property
    def is_rule(self) -> bool:
        return self.head.endswith("{")

    @property
    def bare(self) -> str:
        return "".join(self.head.split()).rstrip(";")

    @property
    def name(self) -> str:
        """A rule's selector, a declaration's property, or what is called, as in `@include name(...)`."""
        if self.is_rule:
            return self.bare
        return "@apply" if self.bare.startswith("@apply") else re.split(r"[:(]", self.bare)[0]


def stylesheet_hunks(before: str, after: str) -> Hunks | None:
    """The hunks between two stylesheets, or `None` if the braces of either do not match."""
    old, new = _parsed(before), _parsed(after)
    return Hunks([*_hunks(old.body, new.body), new.tail]) if old and new else None


def _parsed(text: str) -> _Statement | None:
    stack, start = [_Statement("", "")], 0
    for token in (match for match in _TOKEN.finditer(text) if match[0] in "{};"):
        lead = _COMMENTS.match(text, start, token.start())
        assert lead
        head, start = text[lead.end() : token.end()], token.end()
        if token[0] != "}":
            stack[-1].body.append(statement := _Statement(lead[0], head))
            stack += [statement] * statement.is_rule
        elif len(stack) == 1:
            return None
        elif last := head[:-1].rstrip():  # a declaration with no semicolon
            stack[-1].body.append(_Statement(lead[0], last))
            stack.pop().tail = head[len(last) :]
        else:
            stack.pop().tail = lead[0] + head
    stack[0].tail = text[start:]
    return stack[0] if len(stack) == 1 else None


def _hunks(old: Sequence[_Statement], new: Sequence[_Statement]) -> Iterator[Hunk | str]:
    twins = _twins(old, new)
    paired, gone, gone_before = set(twins.values()), list[_Statement](), {}
    for statement in old:
        if statement in paired:
            gone_before[statement], gone = gone, []
        else:
            gone.append(statement)
    for added in new:
        if twin := twins.get(added):
            yield from (Hunk(_closed(lost), []) for lost in gone_before[twin])
        yield from _changed(twin, added)
    joint = ";" * (bool(new) and _closed(new[-1]) != str(new[-1]))
    yield from (Hunk(joint + _closed(lost), []) for lost in gone)


def _changed(old: _Statement | None, new: _Statement) -> Sequence[Hunk | str]:
    if new.is_rule:
        whole = [new.lead + new.head, *_hunks(old.body if old else [], new.body), new.tail]
        return whole if old else [Hunk("", whole, key=None)] if new.body else [Hunk("", whole)]
    if old is None:
        return [new.lead, Hunk("", [new.head])]
    space = new.head.removesuffix(new.head.lstrip())
    was = space + old.head.strip().removesuffix(";") + ";" * new.head.endswith(";")
    return [new.lead, new.head if old.bare == new.bare else Hunk(was, [new.head])]


def _closed(statement: _Statement) -> str:
    return str(statement) + ";" * (not statement.is_rule and not statement.head.endswith(";"))


def _twins(old: Sequence[_Statement], new: Sequence[_Statement]) -> dict[_Statement, _Statement]:
    """For each new statement, the old one that it stands for: one that is the same, or else one of its name."""
    twins: dict[_Statement, _Statement] = {}
    for key in (lambda statement: "".join(str(statement).split()), lambda statement: statement.name):
        taken, free = set(twins.values()), dict[str, list[_Statement]]()
        for other in (statement for statement in old if statement not in taken):
            free.setdefault(key(other), []).append(other)
        twins |= {
            statement: free[key(statement)].pop(0)
            for statement in new
            if statement not in twins and free.get(key(statement))
        }
    return twins
