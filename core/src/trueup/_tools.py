"""A tool is one typed async function. Its schema and its checks derive from the signature."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import cattrs
import jsonschema
from attrs import frozen

from trueup._errors import TrueupError, suggest

if TYPE_CHECKING:
    from trueup._plugins import Plugins

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


@frozen
class Call:
    """The first argument of a tool."""

    _plugins: "Plugins"
    progress: Callable[[str], None]
    """Tell the caller what is being done."""


@frozen
class Tool:
    """Wraps `async def name(call: Call, argument: Annotated[type, "description"], ...) -> dict`.

    A dict in `Annotated` adds JSON Schema keywords, such as `{"minimum": 1}`.
    """

    function: Callable[..., Awaitable[dict[str, Any]]]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def schema(self) -> dict[str, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        properties = {
            each.name: _schema(hints[each.name]) | ({} if each.default is each.empty else {"default": each.default})
            for each in parameters
        }
        required = [each.name for each in parameters if each.default is each.empty]
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}

    async def __call__(self, call: Call, arguments: Mapping[str, Any]) -> dict[str, Any]:
        schema = self.schema
        for name in arguments.keys() - schema["properties"].keys():
            raise TrueupError(f"{self.name} has no argument '{name}'. {suggest(name, schema['properties'])}")
        if faults := list(jsonschema.Draft202012Validator(schema).iter_errors(dict(arguments))):
            words = [": ".join([*map(str, list(fault.path)[:1]), fault.message]) for fault in faults]
            raise TrueupError(f"Bad arguments for {self.name}. {'; '.join(words)}.")
        hints = get_type_hints(self.function)
        return await self.function(call, **{name: cattrs.structure(arguments[name], hints[name]) for name in arguments})


def _schema(kind: Any) -> dict[str, Any]:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        schema = _schema(inner[0])
        for note in inner[1:]:
            schema |= {"description": note} if isinstance(note, str) else note
        return schema
    if origin in (Union, UnionType):
        return {"anyOf": [_schema(each) for each in inner]}
    if origin is Literal:
        return {"enum": list(inner)}
    if origin is list:
        return {"type": "array", "items": _schema(inner[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": _schema(inner[1])}
    return {} if kind is Any else {"type": _JSON_TYPES[kind]}
