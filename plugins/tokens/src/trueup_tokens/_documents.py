"""Reads token files into trees, and picks the sets of a mode."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

import tinycss2

from trueup import TextFile, TrueupError
from trueup_tokens._names import says_dark, words_of

Tree: TypeAlias = dict[str, Any]

_MAX_BYTES = 16 << 20
_MAX_VARIANTS = 32


def variants(files: Sequence[Path], mode: str) -> list[Tree]:
    """All the files as one tree, in that mode. There is one more tree for each other size, density or brand."""
    by_file = [_variants_of(file, mode) for file in files]
    usual = [trees[0] for trees in by_file]
    others = [[*usual[:n], tree, *usual[n + 1 :]] for n, trees in enumerate(by_file) for tree in trees[1:]]
    return [merged(trees) for trees in (usual, *others[:_MAX_VARIANTS])]


def merged(trees: Iterable[Tree]) -> Tree:
    """Merge trees. A later token replaces an earlier one."""
    whole: Tree = {}
    for key, node in chain.from_iterable(tree.items() for tree in trees):
        is_group = isinstance(node, dict) and isinstance(whole.get(key), dict) and not is_token(node)
        whole[key] = merged([whole[key], node]) if is_group else node
    return whole


def is_token(node: Tree) -> bool:
    """Whether a node is a token. In the older formats, a group may hold a token that is named `value`."""
    value = node.get("value", {"value": None})
    if not isinstance(value, dict) or value.keys() & {"unit", "space"}:  # a length or a modifier has its own `value`
        return True
    return "$value" in node or "$ref" in node or not value.keys() & {"$value", "value"}


def steps_in(reference: str) -> list[str]:
    """The keys in a JSON Pointer such as `#/a/b`. Raises LookupError if it is none."""
    _, mark, pointer = reference.partition("#")
    if not mark or pointer[:1] not in ("", "/"):
        raise KeyError(reference)
    return [step.replace("~1", "/").replace("~0", "~") for step in unquote(pointer).split("/")[1:]]


def followed(tree: object, steps: Sequence[str]) -> Any:
    """What those keys lead to. Raises LookupError."""
    for step in steps:
        if not (isinstance(tree, dict) or (isinstance(tree, list) and step.isdecimal())):
            raise KeyError(step)
        tree = tree[step] if isinstance(tree, dict) else tree[int(step)]
    return tree


def _variants_of(file: Path, mode: str) -> list[Tree]:
    if file.suffix.lower() == ".css":
        return [_variables(_text(file), mode)]
    document = _json(file)
    if all(isinstance(value, str | int | float) for value in document.values()):
        return [_of_figma(document)]
    try:
        if "resolutionOrder" in document:
            return _Resolver(file, document).variants(mode)
        return _of_studio(document, mode) if document.keys() & {"$themes", "$metadata"} else [document]
    except (LookupError, TypeError, AttributeError) as error:
        raise TrueupError(f"{file.name}: its sets or modes cannot be read, at {error}. Export it again.") from None


def _text(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > _MAX_BYTES:
        raise TrueupError(f"The tokens '{file}' are not a file of up to 16 MiB. Correct the path.")
    return TextFile.read(file).text


def _json(file: Path) -> Tree:
    try:
        document = json.loads(_text(file))
    except json.JSONDecodeError as error:
        raise TrueupError(f"{file.name}:{error.lineno}: {error.msg}. Tokens must be plain JSON, or CSS.") from None
    if not isinstance(document, dict):
        raise TrueupError(f"{file.name} holds no tokens: it must be a JSON object. Check that it is the right file.")
    return document


def _choices(names: Sequence[str], mode: str, default: str | None) -> list[str]:
    """The names that fit the mode, if they name modes; or else all of them, the default first."""
    names = sorted(names, key=lambda name: name != default)
    exact = [name for name in names if name.lower() == mode]
    dark = [name for name in names if "dark" in words_of(name) or name.lower() == "inverted"]
    return exact or (dark if mode == "dark" else [name for name in names if name not in dark]) or names


class _Resolver:
    """A resolver document of the DTCG's format."""

    def __init__(self, file: Path, document: Tree) -> None:
        self._file = file
        self._document = document

    def variants(self, mode: str) -> list[Tree]:
        layers = []
        for item in self._document["resolutionOrder"]:
            item = self._referred(item) if "$ref" in item else item
            if "contexts" in item:
                names = _choices(list(item["contexts"]), mode, item.get("default"))
                layers.append([self._joined(item["contexts"][name], ()) for name in names])
            else:
                layers.append([self._joined(item["sources"], ())])
        usual = [choices[0] for choices in layers]
        others = [[*usual[:n], other, *usual[n + 1 :]] for n, choices in enumerate(layers) for other in choices[1:]]
        return [merged(trees) for trees in (usual, *others[:_MAX_VARIANTS])]

    def _joined(self, sources: Sequence[Tree], way: tuple[str, ...]) -> Tree:
        return merged(self._source(source, way) if "$ref" in source else source for source in sources)

    def _source(self, source: Tree, way: tuple[str, ...]) -> Tree:
        """The tokens that a `$ref` among the sources leads to, directly or through a set."""
        if (reference := source["$ref"]) in way:
            raise TrueupError(f"{self._file.name}: sets form a cycle, {' -> '.join([*way, reference])}. Break it.")
        if re.match(r"#/(modifiers/[^/]*$|resolutionOrder)", reference):
            raise TrueupError(f"{self._file.name}: {reference} cannot be a source. Refer to a set or to a file.")
        found = self._referred(source)
        return self._joined(found["sources"] if isinstance(found.get("sources"), list) else [found], (*way, reference))

    def _referred(self, item: Tree) -> Tree:
        """What a `$ref` leads to. Keys beside the `$ref` replace those in it."""
        path, _, pointer = item["$ref"].partition("#")
        if "://" in path:
            raise TrueupError(f"{self._file.name} refers to {path}. Download that, and refer to the file.")
        document = _json(self._file.parent / unquote(path)) if path else self._document
        found: Tree = followed(document, steps_in(f"#{pointer}"))
        return found | {key: value for key, value in item.items() if key != "$ref"}


def _of_figma(values: Tree) -> Tree:
    """A tree from `get_variable_defs` of Figma's MCP server: values by name. A text style is `Font(size: 16)`."""
    tree = {}
    for name, value in values.items():
        if str(value).lstrip().startswith("Font("):
            parts = re.findall(r"\b(size|weight):\s*([^,)]+)", value)
            value = {f"font{part.title()}": values.get(given, given) for part, given in parts}
        tree[re.sub(r"^var\((.*)\)$", r"\1", name)] = {"$value": value}
    return tree


def _of_studio(document: Tree, mode: str) -> list[Tree]:
    """The trees in Tokens Studio's single file. Its top keys are sets, which aliases do not name."""
    order = (document.get("$metadata") or {}).get("tokenSetOrder") or []
    sets = [name for name in dict.fromkeys([*order, *document]) if name in document and not name.startswith("$")]
    themes = {theme["name"]: theme.get("selectedTokenSets", {}) for theme in document.get("$themes") or []}
    if not themes:
        modes = [name for name in sets if {"light", "dark"} & {*words_of(name)}]
        return [merged(document[name] for name in sets if name not in modes or name in _choices(modes, mode, None))]
    chosen = _choices(list(themes), mode, None)
    # Themes come in groups, so a set that only other themes use may still be needed by an alias.
    spare = [name for name in sets if all(themes[key].get(name, "disabled") == "disabled" for key in themes)]
    return [
        merged(document[name] for name in sets if name in spare or themes[theme].get(name, "disabled") != "disabled")
        for theme in chosen
    ]


def _variables(css: str, mode: str) -> Tree:
    """Custom properties as tokens. Those under a selector or query that says `dark` are the dark mode's."""
    found = list(_definitions(tinycss2.parse_stylesheet(css), is_dark=False))
    chosen = [entry for entry in found if not entry[0]] + [entry for entry in found if entry[0] and mode == "dark"]
    tree = {}
    for is_dark, name, written in chosen:
        value = re.sub(r"var\(\s*(--[^\s,)]+)\s*\)", r"{\1}", written)
        tree[name] = {"$value": value, "$extensions": {"mode": {"dark": value} if is_dark else {}}}
    return tree


def _definitions(nodes: Iterable[Any], *, is_dark: bool) -> Iterator[tuple[bool, str, str]]:
    for node in nodes:
        if node.type == "declaration" and node.name.startswith("--"):
            yield (
                is_dark,
                node.name,
                tinycss2.serialize(token for token in node.value if token.type != "comment").strip(),
            )
        elif node.type in ("qualified-rule", "at-rule") and node.content:
            inner = tinycss2.parse_blocks_contents(node.content)
            yield from _definitions(inner, is_dark=is_dark or says_dark(tinycss2.serialize(node.prelude)))
