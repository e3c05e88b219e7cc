"""A small flow, the site that it describes, and evidence of it."""

import hashlib
import io
from functools import cache

from PIL import Image

from trueup_journeys._formats.records import as_snapshot
from trueup_journeys._store.store import Store

A, B, C = "a" * 40, "b" * 40, "c" * 40


def thing(role, name):
    return {"role": role, "name": name}


def state(name, role, words, kind="visible", /, **more):
    return {"id": name, "assertions": [{"kind": kind, "locator": thing(role, words), **more}]}


def click(name, start, end, words):
    return {"id": name, "from": start, "to": end, "action": {"kind": "click", "locator": thing("button", words)}}


FLOW = {
    "id": "order",
    "title": "Order a loaf",
    "route": "/",
    "profile": "anonymous",
    "effects": "read-only",
    "fixture": "shop",
    "initial": "shelf",
    "states": [
        state("shelf", "heading", "Loaves"),
        state("basket", "heading", "Your basket"),
        state("done", "text", "Ready at nine."),
    ],
    "transitions": [click("open", "shelf", "basket", "Basket"), click("reserve", "basket", "done", "Reserve")],
}
SITE = {
    "index.html": """<!doctype html><html lang="en"><title>Loaves</title><link rel="stylesheet" href="/style.css">
<main><h1>Loaves</h1><button id="opener" aria-expanded="false">Basket</button>
<section id="basket" hidden><h2>Your basket</h2><button id="reserve">Reserve</button><div class="ribbon"></div>
</section><p id="done" hidden>Ready at nine.</p></main><script type="module" src="/src/main.js"></script>""",
    "src/main.js": """const at = (id) => document.getElementById(id);
at("opener").onclick = () => { at("basket").hidden = false; at("opener").ariaExpanded = "true"; };
at("reserve").onclick = async () => (await import("./reserve.js")).reserve();""",
    "src/reserve.js": 'export const reserve = () => { document.getElementById("done").hidden = false; };',
    "src/unused.js": "export {};",
    "style.css": '@import "./theme.css";\n#basket { position: relative; }\n',
    "theme.css": "body { font: 16px sans-serif; }\n",
}
COVER = ".ribbon { position: absolute; inset: 0; }"


@cache
def png(colour="white", patch=None, size=(200, 100)):
    image = Image.new("RGB", size, colour)
    if patch:
        image.paste("red", patch)
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def sha(content):
    return hashlib.sha256(content).hexdigest()


def passed(picture=None):
    image = {"image": sha(picture or png())}
    steps = [{"state": "shelf"}, {"state": "basket", "transition": "open"}, {"state": "done", "transition": "reserve"}]
    return [step | {"status": "verified"} | image for step in steps]


FAILED = [*passed()[:2], {"state": "done", "transition": "reserve", "status": "failed", "reason": "covered"}]


def snapshot(project="shop", revision=A, run="one", hour=9, **changes):
    return {
        "schema": "ui-journey-snapshot/v1",
        "project": project,
        "revision": revision,
        "run": run,
        "observedAt": hour and f"2030-01-31T{hour:02}:00:00Z",
        "source": {"kind": "imported", "provenance": "caller-supplied"},
        "viewport": {"name": "desktop", "width": 200, "height": 100},
        "flow": FLOW,
        "observations": passed(),
    } | changes


def put(root, *given, pictures=(), **changes):
    record = as_snapshot(snapshot(*given, **changes))
    return Store(root, record["project"]).put(record, {sha(each): each for each in (png(), *pictures)})["recordId"]
