"""A stand-in for Figma's API on this machine. Each request and answer is checked against Figma's OpenAPI spec."""

import io
import json
import re
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml
from jsonschema import Draft202012Validator
from PIL import Image

from figma.nodes import KEY, TOKEN, page
from support import ROOT

WHEN = "2030-01-31T09:00:00Z"


@cache
def spec():
    file = ROOT / "node_modules/@figma/rest-api-spec/openapi/openapi.yaml"
    return yaml.load(file.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def check(path, asked, status, answer):
    template = re.sub(r"(?<=^/v1/files/)\w+|(?<=^/v1/images/)\w+", "{file_key}", path)
    operation = spec()["paths"][template]["get"]
    assert set(asked) <= {parameter["name"] for parameter in operation.get("parameters", ())}
    response = operation["responses"][str(status)]["$ref"]
    body = json.loads(answer)
    if "nodes" in body:  # the spec's words say that a missing node is null, and its schema does not
        body["nodes"] = {name: node for name, node in body["nodes"].items() if node}
    # A tree is checked a node at a time, as its schema tries every type at every depth.
    waiting = [each["document"] for each in (body, *body.get("nodes", {}).values()) if "document" in each]
    for node in waiting:
        waiting += node.get("children", ())
        node.get("children", []).clear()
        validate(node, spec()["components"]["schemas"]["Node"]["discriminator"]["mapping"][node["type"]])
    validate(body, f"{response}/content/application~1json/schema")


def validate(value, reference):
    Draft202012Validator({"components": spec()["components"], "$ref": reference}).validate(value)


def find(node, wanted):
    inner = (find(child, wanted) for child in node.get("children", ()))
    return node if node["id"] == wanted else next(filter(None, inner), None)


class Figma:
    def __init__(self):
        self.frames, self.version, self.styles, self.variables = [], "1", {}, None
        self.refusals = {}
        """By the kind of call: the status, the message, and Retry-After."""
        self.calls, self.tokens_at_pictures, self.checks = [], [], []

    @property
    def scarce(self):
        return [kind for kind in self.calls if kind in ("nodes", "file", "images")]

    def answer(self, path, query, token):
        parts = path.split("/")[2:]
        kind = {"me": "me", "images": "images"}.get(parts[0]) or (parts[2] if parts[2:] else "file")
        self.calls.append(kind)
        refusal = self.refusals.get(kind) or (token != TOKEN and (403, "Invalid token"))
        refusal = refusal or (parts[1:] and parts[1] != KEY and (404, "Not found"))
        refusal = refusal or (kind == "variables" and self.variables is None and (403, "Limited by Figma plan"))
        if refusal:
            words = {"error": True, "message": refusal[1]} if kind == "variables" else {"err": refusal[1]}
            return refusal[0], {"status": refusal[0], **words}, refusal[2:]
        return 200, getattr(self, f"_{kind}")(query), ()

    def _about(self):
        about = {"name": "Shop", "role": "viewer", "editorType": "figma", "lastModified": WHEN, "thumbnailUrl": ""}
        return about | {"version": self.version}

    def _entry(self, node):
        rest = {"components": {}, "componentSets": {}, "schemaVersion": 0, "styles": self.styles}
        return node and {"document": node, **rest}

    def _document(self):
        root = {"id": "0:0", "name": "Document", "type": "DOCUMENT", "scrollBehavior": "SCROLLS"}
        return root | {"children": [page("Screens", self.frames)]}

    def _file(self, query):
        return self._about() | self._entry(self._document())

    def _nodes(self, query):
        found = {name: self._entry(find(self._document(), name)) for name in query["ids"].split(",")}
        return self._about() | {"nodes": found}

    def _images(self, query):
        assert query["use_absolute_bounds"] == "true"
        return {"err": None, "images": {name: f"{self.url}/pictures/{name}" for name in query["ids"].split(",")}}

    def _meta(self, query):
        about = {"name": "Shop", "last_touched_at": WHEN, "editorType": "figma", "version": self.version}
        return {"file": about | {"creator": {"id": "1", "handle": "test", "img_url": ""}}}

    def _me(self, query):
        return {"id": "1", "handle": "test", "img_url": "", "email": "test@example.invalid"}

    def _variables(self, query):
        rest = {"key": "k", "variableCollectionId": "c", "resolvedType": "COLOR", "valuesByMode": {}, "remote": False}
        rest |= {"description": "", "hiddenFromPublishing": False, "scopes": [], "codeSyntax": {}}
        variables = {name: {"id": name, "name": words, **rest} for name, words in self.variables.items()}
        return {"status": 200, "error": False, "meta": {"variables": variables, "variableCollections": {}}}


@pytest.fixture
def figma(monkeypatch):
    """Its pictures are plain magenta, so that they are told from those that trueup draws."""
    state = Figma()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address, token, wait = urlsplit(self.path), self.headers.get("X-Figma-Token"), ()
            if address.path.startswith("/pictures/"):
                state.tokens_at_pictures.append(token)
                Image.new("RGB", (16, 12), "magenta").save(stream := io.BytesIO(), "PNG")
                status, body = 200, stream.getvalue()
            else:
                query = dict(parse_qsl(address.query))
                status, answer, wait = state.answer(address.path, query, token)
                body = json.dumps(answer).encode()
                state.checks.append((address.path, tuple(query), status, body))
            self.send_response(status)
            for name, value in [("Content-Length", len(body)), *(("Retry-After", each) for each in wait)]:
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("TRUEUP_FIGMA_API", state.url)
        monkeypatch.setenv("FIGMA_API_KEY", TOKEN)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield state
        server.shutdown()
    for other in state.checks:
        check(*other)
