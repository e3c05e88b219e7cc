"""A model server on loopback that speaks Anthropic's, OpenAI's and Google's streaming protocols.

Whatever it is asked, it opens the picture that the prompt names, and then writes the right stylesheet.
"""

import json
import re
import shlex
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import REALIGNED

USAGE = {"input_tokens": 1, "output_tokens": 1}


def plan(body, tools):
    """The tool calls to make, in the terms of the agent that offers `tools`."""
    text = json.dumps(body)
    if not (picture := re.search(r'app_now\\": \\"(.+?)\\"', text)):
        return []
    picture, sheet = picture[1], re.search(r'design_files\\": \[\\"(.+?)design\.html', text)[1] + "style.css"
    for read, write, key in [
        ("Read", "Write", "file_path"),
        ("read_file", "write_file", "file_path"),
        ("read", "write", "filePath"),
    ]:
        if write in tools:
            return [(read, {key: picture}), (read, {key: sheet}), (write, {key: sheet, "content": REALIGNED})]
    if "exec_command" in tools:
        return [
            ("view_image", {"path": picture}),
            ("exec_command", {"cmd": f"printf %s {shlex.quote(REALIGNED)} >style.css"}),
        ]
    return []


def next_call(body, tools, result):
    done = json.dumps(body).count(result)
    return done, next(iter(plan(body, tools)[done:]), None)


def anthropic(body):
    done, call = next_call(body, [tool["name"] for tool in body.get("tools", [])], '"type": "tool_result"')
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{done}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"id": f"msg_{done}", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": USAGE}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def openai(body):
    done, call = next_call(body, [tool.get("name") for tool in body.get("tools", [])], '"type": "function_call_output"')
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        item = {"type": "function_call", "call_id": f"call_{done}", "name": call[0], "arguments": json.dumps(call[1])}
    return [
        {"type": "response.created", "response": {"id": f"resp_{done}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{done}", "usage": USAGE | {"total_tokens": 2}}},
    ]


def google(body):
    tools = [
        declaration["name"] for tool in body.get("tools", []) for declaration in tool.get("functionDeclarations", [])
    ]
    _, call = next_call(body, tools, '"functionResponse":')
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        routes = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": google}
        path = self.path.partition("?")[0]
        if not (answer := next((answer for end, answer in routes.items() if path.endswith(end)), None)):
            self.send_error(404)
            return
        self.server.requests.append(f"{path} {text}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in answer(json.loads(text)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_model():
    """Yields the server's address, and the list of what it is asked."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
