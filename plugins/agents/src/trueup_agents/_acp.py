"""A program that gives one prompt, from standard input, to an agent that speaks the Agent Client Protocol.

Its arguments are the shell command that starts the agent, the folder of pictures, and any other folders that it needs.
It prints what the agent says, and fails if the agent does.
"""

import asyncio
import base64
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import acp
from acp.schema import (
    AgentCapabilities,
    AgentMessageChunk,
    AllowedOutcome,
    DeniedOutcome,
    ImageContentBlock,
    PermissionOption,
    RequestPermissionResponse,
    TextContentBlock,
)

_AUTHENTICATION_REQUIRED = -32000
_LONGEST_MESSAGE = 64 << 20  # a tool's result may hold a picture
# A model refuses the whole request for one picture that is too large.
_MAX_PICTURES, _LARGEST_PICTURE, _LONGEST_SIDE = 8, 3_500_000, 8000


class _Client:
    """An ACP client that offers neither files nor terminals, so the agent uses its own tools."""

    async def request_permission(self, options: list[PermissionOption], **_: Any) -> RequestPermissionResponse:
        # Never "always": the agent would store that in the user's settings.
        for option in options:
            if option.kind == "allow_once":
                return RequestPermissionResponse(outcome=AllowedOutcome(outcome="selected", option_id=option.option_id))
        return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))

    async def session_update(self, update: object, **_: Any) -> None:
        if isinstance(update, AgentMessageChunk) and isinstance(update.content, TextContentBlock):
            print(update.content.text, end="", flush=True)


def _pictures(folder: Path) -> Iterator[TextContentBlock | ImageContentBlock]:
    """The pictures as attachments, because an agent may refuse to open a file outside its working directory."""
    for file in sorted(folder.glob("*.png"))[:_MAX_PICTURES]:
        content = file.read_bytes()
        longest_side = max(int.from_bytes(content[16:20]), int.from_bytes(content[20:24]))
        if len(content) <= _LARGEST_PICTURE and longest_side <= _LONGEST_SIDE:
            yield TextContentBlock(type="text", text=f"This is {file}:")
            yield ImageContentBlock(type="image", data=base64.b64encode(content).decode(), mime_type="image/png")


async def _prompt(agent: acp.Agent, prompt: str, folders: list[str]) -> str:
    """Returns the agent's reason for stopping."""
    able = (await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)).agent_capabilities or AgentCapabilities()
    takes_folders = able.session_capabilities and able.session_capabilities.additional_directories is not None
    session = await agent.new_session(
        cwd=str(Path.cwd()), mcp_servers=[], additional_directories=folders if takes_folders else None
    )
    pictures = _pictures(Path(folders[0])) if able.prompt_capabilities and able.prompt_capabilities.image else ()
    reply = await agent.prompt(
        session_id=session.session_id, prompt=[TextContentBlock(type="text", text=prompt), *pictures]
    )
    return reply.stop_reason


async def _converse(command: str, prompt: str, folders: list[str]) -> str | None:
    """Run the agent on the prompt. Returns what went wrong, if anything did."""
    transport = {"stderr": None, "limit": _LONGEST_MESSAGE}
    client = cast(acp.Client, _Client())
    starting = acp.spawn_agent_process(client, "/bin/sh", "-c", command, env=os.environ, transport_kwargs=transport)
    async with starting as (agent, _):
        try:
            reason = await _prompt(agent, prompt, folders)
        except acp.RequestError as error:
            cause = "Authentication required" if error.code == _AUTHENTICATION_REQUIRED else "The agent failed"
            return f"{cause}: {error} {error.data or ''}"
        except (ConnectionError, ValueError) as error:
            return f"The command in 'agent.acp_cmd' quit, or does not speak the Agent Client Protocol: {error}"
    # An agent that ran out of tokens or turns leaves edits that are still worth measuring.
    return f"The agent ended its turn with '{reason}'." if reason in {"refusal", "cancelled"} else None


if __name__ == "__main__":
    fault = asyncio.run(_converse(sys.argv[1], sys.stdin.buffer.read().decode(), sys.argv[2:]))
    sys.exit(f"\n{fault}" if fault else 0)
