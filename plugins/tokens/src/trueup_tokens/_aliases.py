"""Lists the tokens of a tree, each with its aliases followed."""

import re
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from trueup import TrueupError
from trueup_tokens._colours import modified
from trueup_tokens._documents import Tree, followed, is_token, merged, steps_in

_ALIAS = re.compile(r"\{([^{}]+)\}")
_LONGEST_VALUE = 10_000


@frozen
class Token:
    name: str
    type: str
    value: Any
    scopes: tuple[str, ...] = ()
    """The properties that Figma offers the variable for."""
    has_modes: bool = False
    """Whether it states a value for the mode that it was read in."""


class Tokens:
    def __init__(self, tree: Tree, mode: str) -> None:
        self._tree = tree
        self._mode = mode
        self._written = {name: (kind, node) for name, kind, node in self._walk(tree, (), "", ())}
        # Sets that were exported as one file put their own name in front.
        self._in_sets = {name.partition(".")[2]: name for name in self._written}
        self._known: dict[str, Token] = {}
        self.dangling: set[str] = set()
        """The names that aliases lead to, and that no token has."""

    def __iter__(self) -> Iterator[Token]:
        for name in self._written:
            try:
                yield self._token(name, ())
            except LookupError as error:
                self.dangling.add(str(error.args[0]))

    def _walk(
        self, node: Tree, path: tuple[str, ...], kind: str, way: tuple[str, ...]
    ) -> Iterator[tuple[str, str, Tree]]:
        while base := self._base_of(node):
            _check_cycle(base, way)
            own = {key: value for key, value in node.items() if key not in ("$extends", "$ref")}
            node, way = merged([self._group(base, path), own]), (*way, base)
        declared = node.get("$type") or node.get("type")
        kind = declared if isinstance(declared, str) else kind
        if is_one := bool(path and is_token(node)):
            yield ".".join(path), kind, node
        for key, inner in node.items():
            is_child = isinstance(inner, dict) and (key == "$root" or not key.startswith("$"))
            if is_child and (not is_one or "$value" in inner):
                yield from self._walk(inner, (*path, key), kind, way)

    @staticmethod
    def _base_of(node: Tree) -> str | None:
        """The group that this one extends. One that has members of its own may name it with `$ref` too."""
        has_members = any(isinstance(value, dict) and not key.startswith("$") for key, value in node.items())
        base = node.get("$extends") or (has_members and node.get("$ref"))
        return base if isinstance(base, str) else None

    def _group(self, base: str, path: tuple[str, ...]) -> Tree:
        """The group at `base`, with the type that it inherits from the groups around it."""
        try:
            steps = steps_in(base) if base.startswith("#") else base.strip("{}").split(".")
            *around, group = (followed(self._tree, steps[:n]) for n in range(len(steps) + 1))
        except LookupError:
            raise TrueupError(f"The group '{'.'.join(path)}' extends {base}, which is not there. Add it.") from None
        if not isinstance(group, dict) or "$value" in group:
            raise TrueupError(f"The group '{'.'.join(path)}' extends {base}, which is no group. Name a group.")
        return merged([*({"$type": parent["$type"]} for parent in around if "$type" in parent), group])

    def _token(self, name: str, way: tuple[str, ...]) -> Token:
        if name not in self._known:
            _check_cycle(name, way)
            way = (*way, name)
            kind, node = self._written[name]
            extensions, written = _members(node, "$extensions"), self._as_written(name)
            value = self._value(written, way)
            if modifier := _members(extensions, "studio.tokens").get("modify"):
                value = modified(value, self._value(modifier, way))
            scopes = extensions.get("com.figma.scopes")
            self._known[name] = Token(
                name.removesuffix(".$root"),
                kind or self._type_behind(written, way),
                value,
                tuple(map(str, scopes)) if isinstance(scopes, list) else (),
                self._mode in _modes(node),
            )
        return self._known[name]

    def _as_written(self, name: str) -> Any:
        _, node = self._written[name]
        if "$value" in node and "$ref" in node:
            raise TrueupError(f"The token '{name}' has both $value and $ref. Delete one of them.")
        usual = node.get("$value", node.get("value", {"$ref": node.get("$ref")}))
        return _modes(node).get(self._mode, usual)

    def _type_behind(self, written: Any, way: tuple[str, ...]) -> str:
        """The type of the token whose whole value `written` refers to."""
        if isinstance(written, str) and (alias := _ALIAS.fullmatch(written.strip())):
            return self._aliased(alias[1], way).type
        if isinstance(written, dict) and isinstance(pointer := written.get("$ref"), str):
            name, inside = self._place(pointer)
            return "" if inside else self._token(name, way).type
        return ""

    def _place(self, pointer: str) -> tuple[str, list[str]]:
        """The token that a pointer leads to, and the rest of the path, inside its value."""
        steps = steps_in(pointer)
        end = steps.index("$value") if "$value" in steps else len(steps)
        if (name := ".".join(steps[:end])) not in self._written:
            raise KeyError(pointer)
        return name, steps[end + 1 :]

    def _pointed(self, pointer: str, way: tuple[str, ...]) -> Any:
        """The value that a pointer leads to. As with an alias, it is inherited, in this mode, and fully resolved."""
        _check_cycle(pointer, way)
        name, inside = self._place(pointer)
        way = (*way, pointer)
        # One part of a token may refer to another, while the whole has no value yet.
        is_open = name in way and bool(inside)
        whole = self._as_written(name) if is_open else self._token(name, way).value
        try:
            found = followed(whole, inside)
        except LookupError:
            raise KeyError(pointer) from None
        return self._value(found, way) if is_open else found

    def _aliased(self, alias: str, way: tuple[str, ...]) -> Token:
        spellings = (alias, alias.removesuffix(".value"), f"{alias}.$root", self._in_sets.get(alias))
        if (name := next((spelling for spelling in spellings if spelling in self._written), None)) is None:
            raise KeyError(alias)
        return self._token(name, way)

    def _part(self, written: Any, way: tuple[str, ...]) -> Any:
        """Resolve one part of a value, or give `None`: a type style whose font is missing still has a size."""
        try:
            return self._value(written, way)
        except LookupError as error:
            self.dangling.add(str(error.args[0]))
            return None

    def _value(self, written: Any, way: tuple[str, ...]) -> Any:
        if isinstance(written, dict) and isinstance(pointer := written.get("$ref"), str):
            return self._pointed(pointer, way)
        if isinstance(written, dict):
            return {key: self._part(value, way) for key, value in written.items()}
        if isinstance(written, list):
            return [self._value(value, way) for value in written]
        if not isinstance(written, str):
            return written
        if alias := _ALIAS.fullmatch(written.strip()):
            return self._aliased(alias[1], way).value
        return _ALIAS.sub(lambda inner: _as_text(self._aliased(inner[1], way).value), written)[:_LONGEST_VALUE]


def _members(node: Tree, key: str) -> Tree:
    return found if isinstance(found := node.get(key), dict) else {}


def _modes(node: Tree) -> Tree:
    extensions = _members(node, "$extensions")
    modes = _members(extensions, "mode") or _members(extensions, "modes")
    return {name.lower(): value for name, value in modes.items()}


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return f"{value.get('value')}{value['unit']}" if "unit" in value else str(value.get("hex", ""))
    return "" if isinstance(value, list) else str(value)


def _check_cycle(name: str, way: tuple[str, ...]) -> None:
    if name in way:
        cycle = " -> ".join([*way[way.index(name) :], name])
        raise TrueupError(f"Tokens refer to each other in a cycle: {cycle[:500]}. Give one of them a value.")
