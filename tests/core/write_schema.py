"""Makes the schema's descriptions from the tables of docs/config.md, and then docs/trueup.schema.json.

Run it after a change to the config's keys or to those tables: python tests/core/write_schema.py
"""

import json
import re
from pathlib import Path

import attrs

from trueup._config import model
from trueup_agents._settings import Agent
from trueup_implement._checks import CheckCommands
from trueup_init._schema import config_schema
from trueup_journeys._settings import FlowFiles
from trueup_runs._plan.clock import TimeZone

ROOT = Path(__file__).parents[2]
DESCRIPTIONS = ROOT / "plugins/init/src/trueup_init/descriptions.json"
SECTIONS = {"agent": Agent, "check": CheckCommands, "flows": FlowFiles, "timezone": TimeZone}
SCHEMA = ROOT / "docs/trueup.schema.json"


def tables():
    for table in re.findall(r"^\| Key .*\n.*\n((?:\|.*\n)+)", (ROOT / "docs/config.md").read_text(), re.MULTILINE):
        rows = [line.split("|")[1:-1] for line in table.splitlines()]
        yield {key: plain(row[-1]) for row in rows for key in re.findall(r"`([^`]+)`", row[0])}


def plain(cell):
    return re.sub(r"\[([^]]+)]\([^)]+\)", r"\1", re.sub(r"\s*See \[[^]]+]\([^)]+\)\.", "", cell)).strip()


def descriptions():
    """Each class takes the longest table that lists no key but its own."""
    kinds = [var for var in vars(model).values() if isinstance(var, type) and attrs.has(var)]
    kinds.remove(model.ConfigWithSections)
    keys = {kind.__name__: set(attrs.fields_dict(kind)) for kind in (*kinds, Agent)}
    keys["Config"] |= SECTIONS.keys()
    return {
        name: max((table for table in tables() if table.keys() <= keys[name]), key=len, default={}) for name in keys
    }


if __name__ == "__main__":
    DESCRIPTIONS.write_text(json.dumps(descriptions(), indent=2) + "\n")
    SCHEMA.write_text(json.dumps(config_schema(SECTIONS), indent=2) + "\n")
