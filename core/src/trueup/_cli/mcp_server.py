"""Serves the tools over MCP on standard input and output."""

import asyncio
import base64
import itertools
import json
import math
import mimetypes
import os
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext, redirect_stdout, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from trueup._cli.main import CommandLine
from trueup._plugins.hookspecs import Keeper
from trueup._plugins.registry import Plugins
from trueup._plugins.tools import IMAGES, Call, Resource, Tool
from trueup._util.errors import TrueupError, explain

_SILENCE_SECONDS = 10  # well under the 60 s after which some hosts give up on a silent call


async def serve(plugins: Plugins, tools: Mapping[str, Tool]) -> None:
    running: set[anyio.CancelScope] = set()

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(tool) for tool in tools.values()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name in plugins.tools() and params.name not in tools:
            return _refusal(f"This server was started without {params.name}. Add its group to --tools.")
        with anyio.CancelScope() as scope:
            running.add(scope)
            try:
                return await _answer(plugins, kept, context, params)
            finally:
                running.discard(scope)
        return _refusal("trueup was told to stop, and the call was cancelled.")

    handlers = _resource_handlers(list(plugins.resources.values()))
    handlers |= {"on_list_tools": list_tools, "on_call_tool": call_tool}
    instructions = plugins.hooks.trueup_internal_instructions(tools=list(tools))
    server = Server("trueup", version=version("trueup"), instructions=instructions, **handlers)
    async with plugins.hooks.trueup_internal_keeper() or nullcontext() as kept, anyio.create_task_group() as group:
        group.start_soon(_stop_on_signal, running, kept)
        async with stdio_server() as (reader, writer):
            with redirect_stdout(sys.stderr):  # or what a plugin prints would be flushed to the wire at exit
                await server.run(reader, writer, server.create_initialization_options())
        group.cancel_scope.cancel()


def _listed(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations.model_validate(tool._hints)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints)


def _resource_handlers(offered: list[Resource]) -> dict[str, Any]:
    async def list_none(_context: object, _params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[])

    async def list_templates(_context: object, _params: object) -> types.ListResourceTemplatesResult:
        templates = [
            types.ResourceTemplate(
                name=_scheme(resource.name),
                uri_template=resource.name,
                description=resource.description,
                mime_type=resource.mime_type,
            )
            for resource in offered
        ]
        return types.ListResourceTemplatesResult(resource_templates=templates)

    async def read(_context: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        try:
            if (
                kind := next((resource for resource in offered if _scheme(resource.name) == _scheme(params.uri)), None)
            ) is None:
                raise TrueupError(
                    f"There is no such resource. Use {' or '.join(resource.name for resource in offered)}."
                )
            blob = base64.b64encode(await kind.read(params.uri)).decode()
        except Exception as error:
            raise MCPError(types.INVALID_PARAMS, explain(error)) from None
        return types.ReadResourceResult(
            contents=[types.BlobResourceContents(uri=params.uri, mime_type=kind.mime_type, blob=blob)]
        )

    handlers = {"on_list_resources": list_none, "on_list_resource_templates": list_templates, "on_read_resource": read}
    return handlers if offered else {}


def _scheme(uri: str) -> str:
    return uri.partition(":")[0]


async def _answer(
    plugins: Plugins, kept: Keeper | None, context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    send, receive = anyio.create_memory_object_stream[str](math.inf)
    try:
        async with anyio.create_task_group() as group:
            group.start_soon(_relay, receive, context)
            with send:
                call = Call(plugins, _sender(send), kept)
                result = await plugins.tool(params.name)(call, params.arguments or {})
        result = dict(result)
        images = [_image(Path(file)) for file in result.pop(IMAGES, ())]
        text = _sendable(json.dumps(result, ensure_ascii=False))
    except Exception as error:  # left to the SDK, it would reach the client as "Internal server error"
        return _refusal(explain(error))
    if images and not result:
        return types.CallToolResult(content=[*images])
    # Beside structured content, some hosts drop all else.
    return types.CallToolResult(content=[_text(text), *images], structured_content=None if images else json.loads(text))


def _image(file: Path) -> types.ImageContent:
    kind = mimetypes.guess_type(file.name)[0] or "image/png"
    return types.ImageContent(type="image", data=base64.b64encode(file.read_bytes()).decode(), mime_type=kind)


def _sender(send: MemoryObjectSendStream[str]) -> Callable[[str], None]:
    """A progress function that any thread may call."""
    loop, thread = asyncio.get_running_loop(), threading.current_thread()

    def progress(message: str) -> None:
        if threading.current_thread() is thread:
            send.send_nowait(_sendable(message))
        else:
            loop.call_soon_threadsafe(progress, message)

    return progress


async def _relay(messages: MemoryObjectReceiveStream[str], context: ServerRequestContext[Any]) -> None:
    """Pass progress on. While a step is silent, say it again with how long it has taken."""
    last, since = "Working", anyio.current_time()
    with messages, suppress(anyio.EndOfStream):
        for step in itertools.count(1):
            with anyio.move_on_after(_SILENCE_SECONDS) as silence:
                last, since = await messages.receive(), anyio.current_time()
            age = f" ({anyio.current_time() - since:.0f} s)" * silence.cancelled_caught
            await context.session.report_progress(step, message=last + age)


def _sendable(text: str) -> str:
    """A file name that is not UTF-8 holds surrogates, which the SDK cannot send."""
    return text.encode(errors="replace").decode()


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=_sendable(text))


def _refusal(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[_text(message)], is_error=True)


async def _stop_on_signal(running: set[anyio.CancelScope], kept: Keeper | None) -> None:
    with anyio.open_signal_receiver(*CommandLine.STOP_SIGNALS) as signals:
        number = await anext(signals)
        for scope in running:
            scope.cancel()
        while running:  # noqa: ASYNC110
            await anyio.sleep(0.05)
        if kept:
            await kept.close()
    os._exit(128 + number)  # a plain exit would wait for the thread that is blocked on standard input
