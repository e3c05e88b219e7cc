"""YAML as plain text, lists and mappings that remember their line.

Scalars stay text, so that the field decides what `no` or `010` means.
"""

import re
from collections.abc import Callable
from typing import Any

import yaml
from yaml.reader import ReaderError

_MAX_NODES = 200_000  # aliases can make a small file enormous
_ODD_SPACE = re.compile(r"^[ -]*(?:[\w-]+: *)?[^\S \t\n]", re.MULTILINE)
_HASH_VALUE = re.compile(r":[ \t]+(#[^\s#]+)")
_CP1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
"""Version 1 of the config and of flows may be in this encoding, whose bytes `TextFile` leaves as surrogates."""
_HINTS = {
    "alias": 'A value that starts with * needs quotes: "**/*.css".',
    "character '\\t'": "YAML does not allow a tab here. Indent with spaces.",
    "character '`'": "YAML does not allow a backtick here. Remove the ``` lines, and use quotes around values.",
}


class LineError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Scalar(str):
    line = 1


class Items(list[Any]):
    line = 1


class Pairs(dict[Scalar, Any]):
    line = 1


def parse_yaml(text: str, tolerate: Callable[[LineError], None] | None = None) -> Any:
    """The file's one document. `tolerate` hears of what YAML allows but is hardly meant, and may raise it.

    Without it, every scalar is taken as typed, `null` too, and only a key that is given twice is refused.
    """
    text = re.sub(r"\r\n?", "\n", text).translate(_CP1252)
    if tolerate and (odd := _ODD_SPACE.search(text)):
        line = text.count("\n", 0, odd.end()) + 1
        raise LineError(line, "There is a no-break space, or the like, here. Type a plain space.")
    left = _MAX_NODES

    def convert(node: yaml.Node) -> Any:
        nonlocal left
        line = node.start_mark.line + 1
        if (left := left - 1) < 0:
            raise LineError(line, "The aliases here expand too far. Write the values out.")
        if tolerate and node.tag.startswith("!"):
            raise LineError(line, f'A value that starts with ! needs quotes: "{node.tag}".')
        if tolerate and node.tag.endswith(":null"):
            return None
        value: Scalar | Items | Pairs
        if isinstance(node, yaml.MappingNode):
            value = pairs(node)
        else:
            value = Items(map(convert, node.value)) if isinstance(node, yaml.SequenceNode) else Scalar(node.value)
        value.line = line
        return value

    def pairs(node: yaml.MappingNode) -> Pairs:
        own, inherited = Pairs(), Pairs()
        for key_node, value_node in node.value:
            key, value = convert(key_node), convert(value_node)
            if not isinstance(key, Scalar):
                raise LineError(key_node.start_mark.line + 1, "A key must be plain text.")
            if key == "<<":
                for base in value if isinstance(value, Items) else [value]:
                    if not isinstance(base, Pairs):
                        raise LineError(key.line, "Only 'key: value' lines can be merged with <<.")
                    inherited = Pairs(base | inherited)
                continue
            if key in own:
                twice = LineError(key.line, f"'{key}' is given twice. Keep one.")
                if not tolerate:
                    raise twice
                tolerate(twice)
            if tolerate and value is None and (lost := _HASH_VALUE.match(text, key_node.end_mark.index)):
                tolerate(LineError(key.line, f"{lost[1]} is read as a comment. Put it in quotes, or a space after #."))
            own[key] = value
        return Pairs(inherited | own)

    try:
        root = _compose(text)
        return (root and convert(root)) or Pairs()
    except RecursionError:
        raise LineError(1, "The file nests without end. Remove the alias that contains itself.") from None


def _compose(text: str) -> yaml.Node | None:
    try:
        roots: list[yaml.Node] = [node for node in yaml.compose_all(text, yaml.SafeLoader) if node.value]
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise LineError(line, "There is a control code here. Save it as plain text.") from None
    except yaml.MarkedYAMLError as error:
        words = f"{error.context} {error.problem}"
        where = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        hint = next((hint for sign, hint in _HINTS.items() if sign in words), None)
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise LineError(line, hint or f"Not valid YAML: {error.problem}{where}.") from None
    for extra in roots[1:]:
        raise LineError(extra.start_mark.line + 1, "A second document starts here. Keep one in each file.")
    return roots[0] if roots else None
