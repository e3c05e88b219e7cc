"""Writes docs/reference/ from what the commands, the tools and the hooks say of themselves.

Run it after a change to any of them: python tests/core/write_reference.py
"""

import argparse
import ast
import inspect
import json
from pathlib import Path

from trueup._cli.main import parser_of
from trueup._plugins.registry import Plugins

FOLDER = Path(__file__).parents[2] / "docs/reference"
NOTICE = "<!-- tests/core/write_reference.py writes this page from the code. -->"


def page(title, introduction, blocks):
    return "\n\n".join([NOTICE, f"# {title}", introduction, *filter(None, blocks)]) + "\n"


def command_blocks(parser):
    """A heading, the help and the options of each command below the parser, and of their own commands."""
    for group in parser._actions:
        if isinstance(group, argparse._SubParsersAction):
            for choice in group._choices_actions:
                command = group.choices[choice.dest]
                yield f"## {command.prog}"
                yield f"{choice.help[0].upper()}{choice.help[1:]}."
                yield "\n".join(option_line(action) for action in command._actions if is_option(action))
                yield from command_blocks(command)


def is_option(action):
    is_special = isinstance(action, argparse._HelpAction | argparse._SubParsersAction)
    return not is_special and action.help != argparse.SUPPRESS


def option_line(action):
    value = "|".join(action.choices) if action.choices else action.metavar or action.dest.upper()
    usage = " ".join([*action.option_strings, *([] if action.nargs == 0 else [value])])
    return f"- `{usage}`" + (f": {action.help}" if action.help else "")


def tool_blocks(plugins):
    for plugin in sorted(plugins.found, key=lambda plugin: plugin.name):
        if plugin.tools:
            yield f"## {plugin.name}"
        for tool in map(plugins.tool, plugin.tools):
            arguments = tool.schema["properties"]
            signature = ", ".join(name + default_of(schema) for name, schema in arguments.items())
            yield f"### `{tool.name}({signature})`"
            yield tool.description
            yield "\n".join(
                f"- `{name}`: {schema['description']}" for name, schema in arguments.items() if "description" in schema
            )


def default_of(schema):
    return f"={json.dumps(schema['default'])}" if "default" in schema else ""


def hook_blocks(plugins):
    for name, hook in sorted(vars(plugins.hooks).items()):
        if not name.startswith("trueup_internal_"):
            yield f"### `{name}({', '.join(hook.spec.argnames)})`"
            yield inspect.getdoc(hook.spec.function)
            answers = "The first answer counts." if hook.spec.opts["firstresult"] else "Every plugin is asked."
            yield f"It returns `{return_type(hook.spec.function)}`. {answers}"


def return_type(function):
    """As the source spells it, since the evaluated type has the names of private modules."""
    return ast.unparse(ast.parse(inspect.getsource(function)).body[0].returns)


def pages():
    plugins = Plugins()
    return {
        FOLDER / "commands.md": page(
            "Commands",
            "`trueup COMMAND --help` prints the same. [tools.md](../tools.md) has the exit codes.",
            command_blocks(parser_of(plugins)),
        ),
        FOLDER / "tools.md": page(
            "MCP tools",
            "These are the tools of each plugin, as an agent is told of them. `trueup call` calls any of them.",
            tool_blocks(plugins),
        ),
        FOLDER / "hooks.md": page(
            "Hooks", "[plugins.md](../plugins.md) says how a plugin answers these.", hook_blocks(plugins)
        ),
    }


if __name__ == "__main__":
    for file, text in pages().items():
        file.write_text(text)
