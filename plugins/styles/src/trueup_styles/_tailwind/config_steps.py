"""Finds the steps of a Tailwind 3 theme that its config spells out, so that they are edited as variables are."""

import re
from collections.abc import Iterator

from trueup_styles._css.literals import Literal
from trueup_styles._css.model import Stretch
from trueup_styles._css.values import colour_of, number_of

_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_TOKEN = re.compile(
    rf"//[^\r\n]*|/\*.*?\*/|`[^`]*`|(?P<key>{_STRING}|[\w.]+)\s*:\s*(?:(?P<opens>\{{)|\[?\s*(?P<value>{_STRING}))"
    rf"|{_STRING}|(?P<brace>[{{}}])",
    re.DOTALL,
)


def written_steps(config: Stretch) -> Iterator[tuple[str, str, Literal]]:
    """The scale, the step's name and its value, for each colour or length that is a plain string under `theme`."""
    path: list[str] = []
    for token in _TOKEN.finditer(config.writer.styles):
        key = (token["key"] or "").strip("\"'")
        if token["opens"] or token["brace"] == "{":
            path.append(key)
        elif token["brace"]:
            del path[-1:]
        elif token["value"] and "theme" in path:
            text = token["value"][1:-1]
            scale, *names = (step for step in (*path[path.index("theme") + 1 :], key) if step != "extend")
            if names and (colour_of(text) or (number_of(text) or (0, ""))[1]):
                name = "-".join(name for name in names if name != "DEFAULT")
                yield scale, name, Literal(config, token.start("value") + 1, text, f"theme.{'.'.join([scale, *names])}")
