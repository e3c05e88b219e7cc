"""What the rows of the benchmark share."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import yaml
from mcp import Client, StdioServerParameters

from support import ROOT, STATIC_SERVER, TRUEUP, commit_all, write_files

EXAMPLE = ROOT / "examples/trailhead"


def host(*command, **env):
    command = command or (TRUEUP, "mcp")
    return Client(StdioServerParameters(command=command[0], args=list(command[1:]), env=os.environ | env))


async def use(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply.content
    return json.loads(reply.content[0].text)


def site(scratch, name, files=(), **config):
    folder = shutil.copytree(EXAMPLE, scratch / name)
    config = {"allow": ["*.css"], "serve": {"cmd": STATIC_SERVER}} | config
    write_files(folder, {"trueup.yaml": yaml.safe_dump(config), **dict(files)})
    commit_all(folder)
    return str(folder)


def yardstick(script, *arguments):
    """The lines that it prints."""
    command = [sys.executable, ROOT / "tests/yardsticks" / script, "--server", f"{shlex.quote(TRUEUP)} mcp", *arguments]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    print(*lines, sep="\n", file=sys.stderr)
    return [json.loads(line) for line in lines]
