"""What trueup offers, one fact to a line. Run this file to add the new ones to docs/promised.txt. It removes none."""

import argparse
import ast
import inspect
import json
from importlib import import_module
from importlib.metadata import entry_points

import attrs

from manual import listed
from support import ROOT
from trueup._cli.main import parser_of
from trueup._plugins.registry import Plugins
from trueup._util.members import is_ours

FILE = ROOT / "docs/promised.txt"
PACKAGES = [*ROOT.glob("*/src/trueup*"), *ROOT.glob("plugins/*/src/trueup*")]
# Other tests hold these tables of the manual to the code.
TABLES = {
    "result of ui_implement": ("tools", "Result"),
    "result of ui_review": ("review", "Result"),
    "key of a finding": ("tools", "Findings"),
    "variable": ("config", "Environment variables"),
}
FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef


def offered():
    plugins = Plugins(filter(is_ours, entry_points(group="trueup")))
    assert plugins.faults() == []
    modules = [*(each.name for each in PACKAGES), "trueup.testing"]
    return {
        *(line for name in modules for line in of_module(import_module(name))),
        *of_hooks(plugins),
        *(line for tool in plugins.tools().values() for line in of_tool(tool)),
        *of_command(parser_of(plugins)),
        *(f"plugin {plugin.name}" for plugin in plugins.found),
        *(f"worker {name}" for name in plugins.workers),
        *(f"resource {each.name}" for each in plugins.resources.values()),
        *(f"{what} {name}" for what, place in TABLES.items() for name in listed(*place)),
    }


def definition(module, name):
    """As it is written, since the text of a type differs between versions of Python."""
    for node in ast.parse(inspect.getsource(module)).body:
        match node:
            case ast.ImportFrom() if name in [each.name for each in node.names]:
                return definition(import_module(node.module), name)
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef() if node.name == name:
                return node
            case ast.AnnAssign(target=ast.Name(id=found)) | ast.Assign(targets=[ast.Name(id=found)]) if found == name:
                return node
    raise LookupError(name)


def signature(node):
    marks = [ast.unparse(each) for each in node.decorator_list]
    if "pytest.fixture" in marks:
        return " (fixture)"
    if "property" in marks:
        return f": {ast.unparse(node.returns)}"
    marks = marks or ["async"] * isinstance(node, ast.AsyncFunctionDef)
    return f"({ast.unparse(node.args)}) -> {ast.unparse(node.returns)}{noted(marks)}"


def noted(notes):
    return "".join(f" ({note})" for note in notes)


def of_module(module):
    for name in getattr(module, "__all__", ()):
        node, start = definition(module, name), f"python {module.__name__}.{name}"
        if isinstance(node, ast.ClassDef):
            yield start + "".join(f"({ast.unparse(base)})" for base in node.bases)
            yield from (f"{start}.{line}" for line in of_class(getattr(module, name), node) if line[0] != "_")
        else:
            yield start + (signature(node) if isinstance(node, FUNCTION) else f" = {ast.unparse(node.value)}")


def of_class(kind, node):
    fields = attrs.fields_dict(kind) if attrs.has(kind) else {}
    is_made_by_us = any(name.startswith("_") and not each.kw_only for name, each in fields.items())
    for each in node.body:
        if isinstance(each, FUNCTION) and not each.name.startswith("test_"):
            yield each.name + signature(each)
        elif isinstance(each, ast.AnnAssign):
            notes = []
            if (field := fields.get(each.target.id)) and field.init and not is_made_by_us:
                notes += [] if field.kw_only else [f"position {list(fields).index(field.name)}"]
                notes += [] if field.default is attrs.NOTHING else ["optional"]
            yield f"{each.target.id}: {ast.unparse(each.annotation)}{noted(notes)}"
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store) and ast.unparse(each.value) == "self":
            yield each.attr


def public_hooks(plugins):
    return {name: each for name, each in vars(plugins.hooks).items() if not name.startswith("trueup_internal_")}


def of_hooks(plugins):
    for name, caller in public_hooks(plugins).items():
        node = definition(caller.spec.namespace, name)
        yield f"hook {name}({ast.unparse(node.args)}) -> {ast.unparse(node.returns)}"


def of_tool(tool):
    yield f"tool {tool.name}"
    for name, schema in tool.schema["properties"].items():
        default = f" = {json.dumps(schema['default'])}" if "default" in schema else ""
        yield f"tool {tool.name} {name}: {type_of(schema)}{default}"


def type_of(schema):
    if "anyOf" in schema:
        return " | ".join(map(type_of, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    return f"array of {type_of(schema['items'])}" if "items" in schema else schema.get("type", "any")


def of_command(parser, name="command trueup"):
    yield name
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from of_command(inner, f"{name} {word}")
        elif action.help != argparse.SUPPRESS and action.dest != "help":
            values = [f" {each}" for each in action.choices or ["VALUE"]] if action.nargs != 0 else [""]
            words = [flag + value for flag in action.option_strings for value in values] or [action.dest.upper()]
            is_required = action.required and action.nargs != "*"
            yield from (f"{name} {word}" + " (required)" * is_required for word in words)


if __name__ == "__main__":
    FILE.write_text("".join(f"{line}\n" for line in sorted({*FILE.read_text().splitlines(), *offered()})))
