"""YAML as plain text, lists and mappings that remember their line.

Scalars stay text, so that the field decides what `no` or `010` means.
"""

from collections.abc import Callable
from typing import Any

import yaml

_MOST_NODES = 200_000  # aliases can make a small file enormous


class FaultError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Scalar(str):
    line = 1


class Items(list[Any]):
    line = 1


class Pairs(dict[Scalar, Any]):
    line = 1


def parse(text: str, excuse: Callable[[FaultError], None]) -> Any:
    """The file's one document. `excuse` hears of each repeated key, and may raise it."""
    left = _MOST_NODES

    def convert(node: yaml.Node) -> Any:
        nonlocal left
        line = node.start_mark.line + 1
        if (left := left - 1) < 0:
            raise FaultError(line, "The aliases here expand too far. Write the values out.")
        if node.tag.endswith(":null"):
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
                raise FaultError(key_node.start_mark.line + 1, "A key must be plain text.")
            if key == "<<":
                for base in value if isinstance(value, Items) else [value]:
                    if not isinstance(base, Pairs):
                        raise FaultError(key.line, "Only 'key: value' lines can be merged with <<.")
                    inherited = Pairs(base | inherited)
                continue
            if key in own:
                excuse(FaultError(key.line, f"'{key}' is given twice. Keep one."))
            own[key] = value
        return Pairs(inherited | own)

    try:
        root = yaml.compose(text, yaml.SafeLoader)
        return (root and convert(root)) or Pairs()
    except RecursionError:
        raise FaultError(1, "The file nests without end. Remove the alias that contains itself.") from None
