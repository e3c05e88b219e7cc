"""A tool is one typed async function. Its schema and its checks derive from the signature."""

import inspect
import json
import keyword
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol, Union, get_args, get_origin, get_type_hints

from attrs import field, frozen
from cattrs.preconf.json import make_converter

from trueup._util.errors import TrueupError, suggest

if TYPE_CHECKING:
    from jsonschema import ValidationError

IMAGES = "_images"
"""The key of a result under which it lists the paths of pictures, for an MCP client to see."""
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


class _Registry(Protocol):
    def tool(self, name: str) -> "Tool": ...


@frozen
class Call:
    """The first argument of a tool."""

    _plugins: _Registry
    progress: Callable[[str], None]
    """Tell the caller what is being done."""
    _kept: object = None
    """In a process that serves many calls: what is kept between them."""

    async def use(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Call any plugin's tool."""
        return await self._plugins.tool(tool)(self, arguments)


@frozen(kw_only=True)
class Command:
    """A command of `trueup`."""

    name: str
    help: str
    run: Callable[[Call, Namespace], Awaitable[int]]
    """Returns the exit code. If `json` is among the options and set, an error is printed as JSON too."""
    arguments: Callable[[ArgumentParser], object] = lambda parser: None
    """Adds the command's arguments to its parser."""
    _server_flags: Mapping[str, str] = field(factory=dict, hash=False)
    """Flags for `trueup mcp` and `trueup call`, each with the `setting` that it stands for."""
    _is_warm: Callable[[Namespace], bool] = lambda options: False
    """Whether it runs in the background process, which keeps the browser open. That has no standard input."""


@frozen(kw_only=True)
class Resource:
    """A family of MCP resources."""

    name: str
    """A URI template, such as `notes://{project}/{id}`. It answers for every URI of that scheme."""
    description: str
    mime_type: str
    read: Callable[[str], Awaitable[bytes]]
    """Returns the content for a URI."""


@frozen
class Tool:
    """Wraps `async def name(call: Call, argument: Annotated[type, "description"], ...) -> dict`.

    A dict in `Annotated` adds JSON Schema keywords, such as `{"minimum": 1}`. `from_` stands for `from`.
    """

    function: Callable[..., Awaitable[dict[str, Any]]]
    read_only: bool = field(default=False, kw_only=True)
    """Tells an MCP host that the tool changes nothing, so that it need not ask the user first."""
    harmless: bool = field(default=False, kw_only=True)
    """Tells it that the tool writes, but destroys nothing and reaches nothing outside trueup."""
    _also_in: str | None = field(default=None, kw_only=True)
    """Another plugin, whose name after `trueup mcp --tools` offers this tool too."""
    schema: dict[str, Any] = field(init=False, eq=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "schema", _schema_of(self.function))

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def _hints(self) -> dict[str, Any]:
        """The tool's MCP annotations. A host takes a tool with none for destructive."""
        is_safe = self.read_only or self.harmless
        return {"readOnlyHint": self.read_only, "destructiveHint": not is_safe, "openWorldHint": not is_safe}

    async def __call__(self, call: Call, arguments: Mapping[str, Any]) -> dict[str, Any]:
        known, required = self.schema["properties"], self.schema["required"]
        for name in sorted(arguments.keys() - known.keys()):
            raise TrueupError(f"{self.name} has no argument '{name}'. {suggest(name, known)}")
        given = {
            name: _coerced(value, known[name])
            for name, value in arguments.items()
            if value is not None or name in required or _fits(None, known[name])
        }
        if faults := [_message_of(fault) for fault in _faults(given, self.schema)]:
            raise TrueupError(f"Bad arguments for {self.name}. {'; '.join(faults)}.")
        hints, converter = get_type_hints(self.function), make_converter()
        named = {name: given[_outer(name)] for name in hints if _outer(name) in given and name != "return"}
        return await self.function(call, **{name: converter.structure(named[name], hints[name]) for name in named})


def _outer(parameter: str) -> str:
    return parameter[:-1] if parameter.endswith("_") and keyword.iskeyword(parameter[:-1]) else parameter


def _fits(value: Any, schema: dict[str, Any]) -> bool:
    return not _faults(value, schema)


def _faults(value: Any, schema: dict[str, Any]) -> "list[ValidationError]":
    from jsonschema import Draft202012Validator  # slow, and not needed to start

    return list(Draft202012Validator(schema).iter_errors(value))


def _coerced(value: Any, schema: dict[str, Any]) -> Any:
    """Hosts and models send numbers, truths and lists as text, and one path for a list of them."""
    if isinstance(value, str) and not _fits(value, schema):
        with suppress(ValueError):
            value = json.loads(value.lower() if value.isalpha() else value)
        if isinstance(value, str) and _fits([value], schema):
            return [value]
    # NaN would pass every bound.
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _message_of(fault: "ValidationError") -> str:
    name = [*map(str, list(fault.path)[:1])]
    while fault.context:  # of the choices of a union, the one that came furthest
        fault = max(fault.context, key=lambda error: len(error.path))
    return ": ".join([*name, fault.message])


def _schema_of(function: Callable[..., object]) -> dict[str, Any]:
    if not inspect.iscoroutinefunction(function):
        raise TrueupError(f"The tool '{function.__name__}' must be an async function.")
    hints = get_type_hints(function, include_extras=True)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    properties = {}
    for parameter in parameters:
        try:
            properties[_outer(parameter.name)] = type_schema(hints[parameter.name])
        except KeyError:
            raise TrueupError(
                f"The argument '{parameter.name}' of '{function.__name__}' has the type {hints.get(parameter.name)}. "
                "Use str, int, float, bool, Any, Literal, list[...], dict[str, ...] or a union of them."
            ) from None
        if parameter.default is not parameter.empty:
            properties[_outer(parameter.name)]["default"] = parameter.default
    required = [_outer(parameter.name) for parameter in parameters if parameter.default is parameter.empty]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def type_schema(kind: Any, special: Callable[[Any], dict[str, Any] | None] = lambda _: None) -> dict[str, Any]:
    """The JSON Schema of a type hint. `special` may answer first, for it and for each type inside it."""
    if schema := special(kind):
        return schema
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        schema = type_schema(inner[0], special)
        for note in inner[1:]:
            schema |= {"description": note} if isinstance(note, str) else note
        return schema
    if origin in (Union, UnionType):
        return {"anyOf": [type_schema(member, special) for member in inner]}
    if origin is Literal:
        return {"enum": list(inner)}
    if origin is list:
        return {"type": "array", "items": type_schema(inner[0], special)}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": type_schema(inner[1], special) or True}
    return {} if kind is Any else {"type": _JSON_TYPES[kind]}
