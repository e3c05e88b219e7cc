"""`trueup wrap`: another MCP server as it is, with its apps on the canvas and the canvas's tools beside its own."""

import asyncio
import base64
import json
import math
import os
import secrets
import shlex
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from anyio.to_thread import run_sync
from attrs import evolve
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client import advertise
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from trueup import Call, TrueupError
from trueup.internal import leaves
from trueup_canvas._client import running
from trueup_canvas._model.extensions import Json
from trueup_canvas._tools import TOOLS, WRAPPED, Link

_APPS = advertise("io.modelcontextprotocol/ui", {"mimeTypes": ["text/html;profile=mcp-app"]})
_Context = ServerRequestContext[Any]


def _plain(model: Any) -> Json:
    return dict(model.model_dump(mode="json", by_alias=True, exclude_none=True))


def _ui(meta: Json | None) -> Json:
    meta = meta or {}
    return {"resourceUri": meta.get("ui/resourceUri")} | (meta["ui"] if isinstance(meta.get("ui"), dict) else {})


def _is_for(tool: types.Tool, caller: str) -> bool:
    return caller in _ui(tool.meta).get("visibility", [caller])


def _text(text: str, *, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)


class _Wrapper:
    def __init__(self, call: Call, theirs: Client, name: str) -> None:
        self._call, self._theirs, self._name = call, theirs, name
        self._session = secrets.token_hex(8)
        self._tools: dict[str, types.Tool] = {}
        self.host: Any = None
        """The agent's session, once it has asked for anything."""

    def server(self) -> Server[Any]:
        theirs, can = self._theirs, self._theirs.server_capabilities

        def listing(method: Callable[..., Awaitable[Any]]) -> Callable[[object, Any], Awaitable[Any]]:
            return lambda _, params: method(cursor=params and params.cursor)

        handlers: Json = {"on_list_tools": self._list, "on_call_tool": self._answer}
        if can.resources:
            handlers["on_list_resources"] = listing(theirs.list_resources)
            handlers["on_list_resource_templates"] = listing(theirs.list_resource_templates)
            handlers["on_read_resource"] = lambda _, params: theirs.read_resource(params.uri)
        if can.prompts:
            handlers["on_list_prompts"] = listing(theirs.list_prompts)
            handlers["on_get_prompt"] = lambda _, params: theirs.get_prompt(params.name, params.arguments)
        about = theirs.server_info or types.Implementation(name="trueup", version="")
        return Server(about.name, version=about.version, instructions=theirs.instructions, **handlers)

    async def _learn(self) -> None:
        tools: dict[str, types.Tool] = {}
        cursor = None
        while self._theirs.server_capabilities.tools:
            page = await self._theirs.list_tools(cursor=cursor)
            tools |= {tool.name: tool for tool in page.tools}
            if not (cursor := page.next_cursor):
                break
        self._tools = tools

    async def _tool(self, name: str) -> types.Tool | None:
        if name not in self._tools:
            await self._learn()
        return self._tools.get(name)

    async def _list(self, context: _Context, _params: object) -> types.ListToolsResult:
        self.host = context.session
        await self._learn()
        ours = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=types.ToolAnnotations.model_validate(tool._hints),
            )
            for tool in TOOLS
        ]
        theirs = [tool for tool in self._tools.values() if _is_for(tool, "model")]
        return types.ListToolsResult(tools=theirs + [our for our in ours if our.name not in self._tools])

    async def _answer(self, context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        arguments, tool = params.arguments or {}, await self._tool(params.name)
        if not tool and any(tool.name == params.name for tool in TOOLS):
            return await self._ours(context, params.name, arguments)
        if tool and not _is_for(tool, "model"):
            return _text(f"The tool '{tool.name}' is for its app alone.", is_error=True)
        tell = await self._show(tool, arguments) if tool and _ui(tool.meta)["resourceUri"] else None
        outcome: Json = {"cancelled": True}
        try:
            result = await self._theirs.call_tool(params.name, arguments, None, context.session.report_progress)
            outcome = {"toolResult": _plain(result)}
            return result
        finally:
            with anyio.CancelScope(shield=True), suppress(TrueupError):
                await tell(data=outcome, frame=None) if tell else None

    async def _ours(self, context: _Context, name: str, arguments: Json) -> types.CallToolResult:
        WRAPPED.set(self._name)
        send, receive = anyio.create_memory_object_stream[str](math.inf)

        async def relay() -> None:
            steps = 0
            with receive:
                async for message in receive:
                    await context.session.report_progress(steps := steps + 1, message=message)

        async with anyio.create_task_group() as group:
            group.start_soon(relay)
            with send:
                try:
                    return _text(json.dumps(await evolve(self._call, progress=send.send_nowait).use(name, arguments)))
                except TrueupError as error:
                    return _text(str(error), is_error=True)
        raise AssertionError

    async def _show(self, tool: types.Tool, arguments: Json) -> Callable[..., Awaitable[Json]] | None:
        """Put a tool's app on the canvas. If that fails, the agent still gets its result."""
        uri = _ui(tool.meta)["resourceUri"]
        try:
            [page, *_] = (await self._theirs.read_resource(uri)).contents
            is_text = isinstance(page, types.TextResourceContents)
            html = getattr(page, "text", "") if is_text else base64.b64decode(getattr(page, "blob", "")).decode()
            frame = {"html": html, "csp": _ui(page.meta).get("csp") or {}, "session": self._session}
            tell = partial(
                (await Link.of()).ask, "app", id=f"app-{secrets.token_hex(3)}", title=tool.title or tool.name
            )
            data = {"resourceUri": uri, "toolName": tool.name, "tool": _plain(tool), "toolInput": arguments}
            await tell(data=data, frame=frame)
        except (MCPError, TrueupError, ValueError) as error:
            print(f"trueup: the app {uri} is not shown: {error}", file=sys.stderr)
            return None
        return tell

    async def attend(self) -> None:
        """Serve the hub's requests whenever it is up: an app's to this session, and a source's to this command."""

        async def poll(name: str) -> None:
            while True:
                try:
                    if not (hub := running()):
                        await anyio.sleep(0.2)
                    elif request := (await run_sync(partial(hub.ask, "take", name=name), abandon_on_cancel=True))[
                        "request"
                    ]:
                        group.start_soon(reply, hub.ask, request)
                except TrueupError:
                    await anyio.sleep(0.2)

        async def reply(ask: Callable[..., Json], request: Json) -> None:
            try:
                answer: Json = {"result": _plain(await self._forward(request["method"], request["params"]))}
            except Exception as error:  # an app may send anything
                answer = {"error": str(error)}
            with suppress(TrueupError):
                await run_sync(partial(ask, "answer", id=request["id"], reply=answer), abandon_on_cancel=True)

        async with anyio.create_task_group() as group:
            group.start_soon(poll, self._session)
            group.start_soon(poll, self._name)

    async def _forward(self, method: str, params: Json) -> object:
        if method == "resources/read":
            return await self._theirs.read_resource(params["uri"])
        if method == "resources/list":
            return await self._theirs.list_resources(cursor=params.get("cursor"))
        tool = await self._tool(params["name"])
        if not tool or not _is_for(tool, "model" if method == "source" else "app"):
            raise TrueupError(f"The server has no tool '{params['name']}' for this caller.")
        return await self._theirs.call_tool(tool.name, params.get("arguments"))


async def wrap(call: Call, command: Sequence[str]) -> None:
    wrapper: _Wrapper | None = None
    fault = ""

    async def hear(message: object) -> None:
        if wrapper and wrapper.host and isinstance(message, types.ToolListChangedNotification):
            with suppress(Exception):
                await wrapper.host.send_tool_list_changed()

    started = StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(os.environ))
    options: Json = {"extensions": [_APPS], "message_handler": hear, "cache": None, "validate_tool_results": False}
    try:
        async with Client(started, **options) as theirs, anyio.create_task_group() as group:
            wrapper = _Wrapper(call, theirs, f"{shlex.join(command)} (in {Path.cwd()})")
            group.start_soon(wrapper.attend)
            # Apart from this task, since its read of standard input cannot be cancelled.
            await asyncio.wait([asyncio.create_task(_serve(wrapper.server()))])
            group.cancel_scope.cancel()
    except* (OSError, MCPError) as errors:
        fault = f"`{shlex.join(command)}` did not serve MCP on stdio ({next(leaves(errors))}). Try it alone."
        raise TrueupError(fault) from None
    finally:
        if wrapper:
            print(f"trueup: {fault}\n" * bool(fault), end="", file=sys.stderr, flush=True)
            # A plain exit would wait for the threads that are blocked on standard input and on the hub.
            os._exit(2 if fault else 0)


async def _serve(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        with redirect_stdout(sys.stderr):
            await server.run(
                reader, writer, server.create_initialization_options(NotificationOptions(tools_changed=True))
            )
