"""A program that gives one prompt, from standard input, to an agent that speaks the Agent Client Protocol.

Its argument is the shell command that starts the agent. It prints what the agent says, and fails if the agent does.
"""

import asyncio
import os
import sys
from pathlib import Path
from typing import Any, cast

import acp
from acp.schema import AgentMessageChunk, AllowedOutcome, DeniedOutcome, PermissionOption, TextContentBlock

_AUTHENTICATION_REQUIRED = -32000
_LONGEST_MESSAGE = 64 << 20  # a tool's result may hold a picture


class _Client:
    """Offers neither files nor terminals, so the agent uses its own tools."""

    async def request_permission(self, options: list[PermissionOption], **_: Any) -> acp.RequestPermissionResponse:
        # Never "always": the agent would store that in the user's settings.
        for option in options:
            if option.kind == "allow_once":
                return acp.RequestPermissionResponse(
                    outcome=AllowedOutcome(outcome="selected", option_id=option.option_id)
                )
        return acp.RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))

    async def session_update(self, update: object, **_: Any) -> None:
        if isinstance(update, AgentMessageChunk) and isinstance(update.content, TextContentBlock):
            print(update.content.text, end="", flush=True)


async def _converse(command: str, prompt: str) -> str | None:
    """What went wrong, if anything did."""
    transport = {"stderr": None, "limit": _LONGEST_MESSAGE}
    client = cast(acp.Client, _Client())
    starting = acp.spawn_agent_process(client, "/bin/sh", "-c", command, env=os.environ, transport_kwargs=transport)
    async with starting as (agent, _):
        try:
            await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)
            session = await agent.new_session(cwd=str(Path.cwd()), mcp_servers=[])
            reply = await agent.prompt(session_id=session.session_id, prompt=[acp.text_block(prompt)])
        except acp.RequestError as error:
            cause = "Authentication required" if error.code == _AUTHENTICATION_REQUIRED else "The agent failed"
            return f"{cause}: {error} {error.data or ''}"
        except (ConnectionError, ValueError) as error:
            return f"The command in 'agent.acp_cmd' quit, or does not speak the Agent Client Protocol: {error}"
    # An agent that ran out of tokens or turns leaves edits that are still worth measuring.
    return (
        f"The agent ended its turn with '{reply.stop_reason}'."
        if reply.stop_reason in {"refusal", "cancelled"}
        else None
    )


if __name__ == "__main__":
    fault = asyncio.run(_converse(sys.argv[1], sys.stdin.buffer.read().decode()))
    sys.exit(f"\n{fault}" if fault else 0)
