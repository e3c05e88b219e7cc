"""Reads a config file, and reports each fault with its line."""

import math
import re
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn

from trueup._config.matrix import expanded
from trueup._config.model import (
    VERSION,
    BadValueError,
    Config,
    Device,
    Login,
    Matrix,
    Serve,
    Step,
    Target,
)
from trueup._config.sections import is_list
from trueup._config.yaml_nodes import Items, LineError, Pairs, Scalar, parse_yaml
from trueup._util.errors import TrueupError, leaves, nearest, suggest
from trueup._util.text import TextFile

_MAX_BYTES = 1 << 20
_TRUTH = dict.fromkeys(("true", "yes", "on", "y", "1"), True) | dict.fromkeys(("false", "no", "off", "n", "0"), False)
_PLACES = {
    Config: "at the top level",
    Serve: "under 'serve'",
    Target: "in an item of 'targets'",
    Device: "in an entry of 'devices'",
    Step: "in an item of 'pre_steps'",
    Matrix: "under 'matrix'",
    Login: "under 'login'",
}


@attrs.frozen
class ConfigFile:
    NAMES: ClassVar = ("trueup.yaml", "trueup.yml", ".agy-ui-scope")
    """Of several in a project, the first counts."""

    path: Path

    @classmethod
    def of(cls, project: Path) -> Self | None:
        return next((cls(project / name) for name in cls.NAMES if (project / name).is_file()), None)

    @property
    def name(self) -> str:
        return self.path.name

    def read(self, warn: Callable[[str], None], sections: Mapping[str, type] | None = None) -> Config:
        """`sections` are the keys that plugins add."""
        if self.path.stat().st_size > _MAX_BYTES:
            raise TrueupError(f"{self.name} is over 1 MiB, which no config needs. Check that it is the right file.")

        def tolerate(fault: LineError) -> None:
            # agy-ui-mcp passes over these, and its files must keep working.
            if self.name != ".agy-ui-scope":
                raise fault
            warn(f"{self.name}:{fault.line}: {fault}")

        try:
            tree = parse_yaml(TextFile.read(self.path).text, tolerate)
            _check_version(tree)
            config = _structured(tree, sections or {}, tolerate)
            _check_targets(config, tree, tolerate)
            return _with_matrix(config, tree)
        except (LineError, cattrs.BaseValidationError) as error:
            faults = sorted((_located(leaf, Pairs()) for leaf in leaves(error)), key=lambda fault: fault.line)
            raise TrueupError("\n".join(f"{self.name}:{fault.line}: {fault}" for fault in faults[:20])) from None

    def given_keys(self) -> set[str]:
        """The keys that a valid file sets, at its top and as in `serve.url`, even those set to their defaults."""
        tree = parse_yaml(TextFile.read(self.path).text, lambda _: None)
        return {*map(_plain, _pairs(tree)), *(f"serve.{key}" for key in _given(_given(tree).get("serve", Pairs())))}


def _structured(tree: Any, sections: Mapping[str, type], tolerate: Callable[[LineError], None]) -> Config:
    converter, given = _converter(tolerate, [*sections]), _given(tree)
    parts = [("", tree, Config), *((key, given[key], kind) for key, kind in sections.items() if key in given)]
    values: list[Any] = []
    faults: list[Exception] = []
    for key, node, kind in parts:
        try:
            values.append(converter.structure(node, kind))
        except (LineError, cattrs.BaseValidationError) as error:
            faults.append(error)
        except ValueError as error:  # from a key that holds one text
            faults.append(LineError(_line(tree, key), str(error)))
    if faults:
        raise cattrs.BaseValidationError("faults", faults, Config)
    config: Config = reduce(Config.with_section, values)
    return config


def _check_version(tree: Any) -> None:
    version = _given(tree).get("version")
    if version is not None and _whole(version, int) > VERSION:
        raise LineError(version.line, f"This is version {version} of the format, past {VERSION}. Upgrade trueup.")


def _check_targets(config: Config, tree: Any, tolerate: Callable[[LineError], None]) -> None:
    nodes = _listed(_given(tree).get("targets"))
    names = set()
    for target, node in zip(config.targets, nodes, strict=True):
        if target.device and target.device not in config.devices:
            advice = suggest(target.device, config.devices) if config.devices else "Add it there."
            tolerate(LineError(_line(node, "device"), f"Device '{target.device}' is not under 'devices'. {advice}"))
        if target.name and target.name in names:
            tolerate(LineError(_line(node, "name"), f"Two targets are named '{target.name}'. Rename one."))
        names.add(target.name)


def _with_matrix(config: Config, tree: Any) -> Config:
    try:
        return expanded(config)
    except BadValueError as error:
        raise _located(error, _given(tree)["matrix"]) from None


def _converter(tolerate: Callable[[LineError], None], added: list[str]) -> cattrs.Converter:
    converter = cattrs.Converter()
    converter.register_structure_hook(str, lambda node, kind: kind(_scalar(node, "text")))  # or a subclass
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(int, _whole)
    converter.register_structure_hook(bool, _truth)
    converter.register_structure_hook_func(_made_of(Literal), _choice)

    def each(nodes: list[Any], kind: Any) -> list[Any]:
        return converter.structure(nodes, list[kind])

    def mapping(node: Any, kind: Any) -> dict[str, Any]:
        given = {str(key): value for key, value in _pairs(node).items() if value is not None}
        return dict(zip(given, each(list(given.values()), get_args(kind)[1]), strict=True))

    converter.register_structure_hook_func(_made_of(Mapping), mapping)
    converter.register_structure_hook_func(
        _made_of(tuple), lambda node, kind: tuple(each(_listed(node), get_args(kind)[0]))
    )
    converter.register_structure_hook_func(is_list, lambda node, kind: kind(each(_listed(node), str)))
    converter.register_structure_hook_factory(attrs.has, lambda kind: _record(kind, added, converter, tolerate))
    return converter


def _made_of(origin: object) -> Callable[[object], bool]:
    return lambda kind: get_origin(kind) is origin


def _record(
    kind: type, added: list[str], converter: cattrs.Converter, tolerate: Callable[[LineError], None]
) -> Callable[[Any, Any], Any]:
    structure: Callable[[Any, Any], Any] = make_dict_structure_fn(kind, converter)
    keys = [*attrs.fields_dict(kind), *(added if kind is Config else ())]

    def hook(node: Any, _: Any) -> Any:
        given = _given(node)
        faults: list[Exception] = []
        for key in node:
            try:
                _check_key(key, node, keys, added, tolerate)
            except LineError as fault:
                faults.append(fault)
        try:
            value = structure(given, kind)
        except cattrs.BaseValidationError as error:
            faults += [_located(leaf, node) for leaf in leaves(error)]
        if faults:
            raise cattrs.BaseValidationError("faults", faults, kind)
        return value

    return hook


def _check_key(
    key: Scalar, node: Pairs, fields: list[str], added: list[str], tolerate: Callable[[LineError], None]
) -> None:
    name = _plain(key)
    if name in fields:
        if key != next(other for other in node if _plain(other) == name):
            tolerate(LineError(key.line, f"'{name}' is given twice. Keep one."))
        return
    homes = [place for other, place in _PLACES.items() if name in attrs.fields_dict(other)]
    homes += [_PLACES[Config]] * (name in added)
    advice = f"It belongs {homes[0]}." if len(homes) == 1 else suggest(name, fields)
    fault = LineError(key.line, f"Unknown key '{key}'. {advice}")
    if not homes and (meant := nearest(name, fields)) and meant not in _given(node):
        raise fault  # a misspelling: to go on without a `deny` would do harm
    tolerate(fault)


def _given(node: Any) -> dict[str, Any]:
    return {_plain(key): value for key, value in _pairs(node).items() if value is not None}


def _located(error: BaseException, node: Pairs) -> LineError:
    if isinstance(error, LineError):
        return error
    if isinstance(error, KeyError):
        return LineError(node.line, f"The key {error} is missing here. Add it.")
    key = error.key if isinstance(error, BadValueError) else str(error).split(" ")[0].strip("'")  # as attrs words it
    return LineError(_line(node, key), str(error))


def _line(node: Pairs, name: str) -> int:
    return next((key.line for key in node if _plain(key) == name), node.line)


def _plain(word: str) -> str:
    return word.strip().lower().replace("-", "_")


def _pairs(node: Any) -> Pairs:
    if not isinstance(node, Pairs):
        raise LineError(node.line, f"Expected 'key: value' lines, not {_named(node)}.")
    return node


def _listed(node: Any) -> list[Any]:
    return [item for item in (node if isinstance(node, Items) else [node]) if item is not None]


def _named(node: Any) -> str:
    return "a list" if isinstance(node, Items) else "'key: value' lines" if isinstance(node, Pairs) else f"'{node}'"


def _scalar(node: Any, wanted: str) -> Scalar:
    if not isinstance(node, Scalar):
        raise LineError(node.line, f"Expected {wanted}, not {_named(node)}. Text with [, {{ or ': ' needs quotes.")
    return node


def _number(node: Any, _: object) -> float:
    try:
        value = float(re.sub(r"\s*px$", "", _scalar(node, "a number").strip()))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise LineError(node.line, f"Expected a number such as 30 or 1.5, not '{node}'.")
    return value


def _whole(node: Any, kind: object) -> int:
    value = _number(node, kind)
    if not value.is_integer():
        raise LineError(node.line, f"Expected a whole number, not '{node}'.")
    return int(value)


def _truth(node: Any, _: object) -> bool:
    word = _plain(_scalar(node, "true or false"))
    if word not in _TRUTH:
        raise LineError(node.line, f"Expected true or false, not '{node}'.")
    return _TRUTH[word]


def _choice(node: Any, kind: object) -> str:
    choices: dict[str, str] = {_plain(choice): choice for choice in get_args(kind)}
    word = _plain(_scalar(node, "one word"))
    if word not in choices:
        raise LineError(node.line, f"'{node}' is not allowed here. {suggest(word, choices.values())}")
    return choices[word]
