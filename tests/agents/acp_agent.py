"""A stand-in that speaks the Agent Client Protocol. Its argument says how its turn ends."""

import json
import sys
from pathlib import Path


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def work(request):
    options = [{"optionId": kind, "name": kind, "kind": kind} for kind in ("reject_once", "allow_always", "allow_once")]
    asking = {"sessionId": "s", "toolCall": {"toolCallId": "t"}, "options": options}
    send(id="ask", method="session/request_permission", params=asking)
    Path("answer").write_text(json.loads(sys.stdin.readline())["result"]["outcome"]["optionId"])
    Path("prompt").write_text(request["params"]["prompt"][0]["text"])
    update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "That is all."}}
    send(method="session/update", params={"sessionId": "s", "update": update})
    send(id=request["id"], result={"stopReason": sys.argv[1]})


for request in map(json.loads, sys.stdin):
    if request["method"] == "initialize":
        send(id=request["id"], result={"protocolVersion": 1})
    elif sys.argv[1] == "login":
        send(id=request["id"], error={"code": -32000, "message": "Who are you?"})
    elif request["method"] == "session/new":
        send(id=request["id"], result={"sessionId": "s"})
    else:
        work(request)
