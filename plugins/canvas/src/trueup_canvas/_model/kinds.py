"""The kinds of widget that come with the canvas. `place_widget` describes the data of each."""

import re
from collections.abc import Callable
from pathlib import Path

from trueup import TrueupError
from trueup_canvas._model.extensions import Json, Kind
from trueup_canvas._model.pictures import check_address, read_picture
from trueup_canvas._model.questions import FORM, QUESTION, checked_form, checked_question
from trueup_canvas._model.schemas import CELL, LABEL, NAME, NUMBER, TEXT, TRUTH, between, distinct, many, one_of, record

OWN = {"question": "ask_user", "form": "ask_form", "mcp-app": "trueup wrap", "run": "ui_implement and ui_review"}
"""Kinds that an agent cannot place or change, and what makes each."""
_CHECKS = "todo doing done failed skipped"
_EDGES = many(record(**{"from": TEXT}, to=TEXT, label_=TEXT), 1000)
_BRACKETS = {"rect": "[]", "round": "()", "diamond": "{}", "circle": "(())", "stadium": "([])"}
_LINKS = {"solid": ("---", "-->"), "dotted": ("-.-", "-.->"), "thick": ("===", "==>")}


def _table(data: Json) -> Json:
    if wide := next((n for n, row in enumerate(data["rows"], 1) if len(row) > len(data["columns"])), None):
        raise TrueupError(f"Row {wide} has more cells than the table has columns. Add the column, or drop the cell.")
    return data


def _chart(data: Json) -> Json:
    if len(data["labels"]) != len(data["values"]):
        raise TrueupError(f"The chart has {len(data['labels'])} labels and {len(data['values'])} values. Give as many.")
    return {"type": "bar"} | data


def _graph(data: Json) -> Json:
    distinct(data["nodes"], "nodes")
    ids = {node["id"] for node in data["nodes"]}
    for end in (edge[end] for edge in data.get("edges", ()) for end in ("from", "to") if edge[end] not in ids):
        raise TrueupError(f"An edge names the node '{end}', which is not among the nodes. Add it, or drop the edge.")
    return data


def _diagram(data: Json) -> Json:
    if "nodes" not in data:
        if "mermaid" not in data:
            raise TrueupError("A diagram needs 'mermaid', or 'nodes' and 'edges'.")
        return data

    def quoted(text: str) -> str:
        return '"' + re.sub(r'["#<>&`\n]', lambda match: f"#{ord(match[0])};", text or " ") + '"'

    names = {node["id"]: f"n{number}" for number, node in enumerate(_graph(data)["nodes"])}
    lines = [f"flowchart {data.get('direction', 'TD')}"] if names else []
    for node in data["nodes"]:
        half = len(brackets := _BRACKETS[node.get("shape", "rect")]) // 2
        lines.append(names[node["id"]] + brackets[:half] + quoted(node["label"]) + brackets[half:])
    for edge in data.get("edges", ()):
        link = _LINKS[edge.get("style", "solid")][edge.get("arrow", True)]
        label = f"|{quoted(edge['label'])}|" if edge.get("label") else ""
        lines.append(f"{names[edge['from']]} {link}{label} {names[edge['to']]}")
    return data | {"mermaid": "\n".join(lines)}


def _diff(data: Json) -> Json:
    if "patch" not in data and not {"before", "after"} <= data.keys():
        raise TrueupError("A diff needs 'before' and 'after', or a 'patch'.")
    if data.get("patch", "").strip() and not re.search(r"^(@@ -\d|diff --git )", data["patch"], re.MULTILINE):
        raise TrueupError("The patch has no hunk. Give a unified diff, as `git diff` prints.")
    return data


def _image(data: Json) -> Json:
    if data.get("path") and data.get("url"):
        raise TrueupError("An image takes a 'path' or a 'url', not both.")
    if data.get("path"):
        read_picture(Path(data["path"]))
    elif data.get("url"):
        check_address(data["url"])
    return data


def _log(data: Json) -> Json:
    added = data.pop("append", [])
    texts = [*data.get("lines", ()), *([added] if isinstance(added, str) else added)]
    lines = [line for text in texts for line in re.split(r"\r?\n", text.removesuffix("\n").removesuffix("\r"))]
    over = max(len(lines) - data.get("maxLines", 500), 0)
    return data | {"lines": lines[over:], "dropped": data.get("dropped", 0) + over}


def _checklist(data: Json) -> Json:
    items = [{"status": "todo"} | item for item in data["items"]]
    distinct(items, "items")
    for name, status in data.pop("set", {}).items():
        if not (item := next((item for key in ("id", "label") for item in items if item.get(key) == name), None)):
            known = ", ".join(item.get("id") or item["label"] for item in items[:20])
            raise TrueupError(f"The checklist has no item '{name}'. Use one of: {known}.")
        item["status"] = status
    done = sum(item["status"] in ("done", "skipped") for item in items)
    return data | {"items": items, "progress": {"done": done, "total": len(items)}}


def _map(data: Json) -> Json:
    west, south, east, north = data.get("bounds", (0, 0, 1, 1))
    if west >= east or south >= north:
        raise TrueupError("A map's bounds are [west, south, east, north], each less than its opposite.")
    return data


def _kind(name: str, size: tuple[int, int], refine: Callable[[Json], Json] = dict, /, **fields: Json) -> Kind:
    [script] = Path(__file__).parent.with_name("page").glob(f"kinds/*/{name}.js")
    return Kind(name=name, schema=record(**fields), script=script, size=size, refine=refine)


_STATUS = record(label=TEXT, status=one_of("ok fail pending unknown"), detail_=TEXT)
_CHECK = record(id_=TEXT, label=NAME, status_=one_of(_CHECKS), detail_=TEXT)
_COLOUR = TEXT | {"pattern": r"^(#[0-9a-fA-F]{3,8}|[a-z]+)$"}
_MARKER = record(lat=between(-90, 90), lon=between(-180, 180), label=TEXT, value_=LABEL, color_=_COLOUR)
_MOMENT = record(at=LABEL, title=NAME, status_=one_of("ok fail pending info"), detail_=TEXT)
_MODULE = record(id=NAME, label=TEXT, globs=many(NAME, 100), layer_=between(0, 50, "integer"), description_=TEXT)
_NODE = record(id=NAME, label=TEXT, shape_=one_of(" ".join(_BRACKETS)))
_LINK = record(**{"from": TEXT}, to=TEXT, label_=TEXT, style_=one_of(" ".join(_LINKS)), arrow_=TRUTH)
_WHOLE = between(0, 1e9, "integer")

KINDS = [
    _kind("markdown", (2, 2), markdown=TEXT),
    _kind("text", (2, 2), text=TEXT),
    _kind("table", (2, 2), _table, columns=many(LABEL, 100), rows=many(many(CELL, 100), 5000)),
    _kind("chart", (2, 2), _chart, type_=one_of("bar line"), labels=many(LABEL, 1000), values=many(NUMBER, 1000),
          unit_=TEXT, linkTo_=TEXT),
    _kind("metric", (1, 1), value={"type": ["string", "number", "null"]}, label_=TEXT, delta_=NUMBER),
    _kind("kv", (1, 2), items={"type": "object", "additionalProperties": CELL, "maxProperties": 1000}),
    _kind("status-list", (1, 2), items=many(_STATUS, 1000)),
    _kind("livemap", (3, 3), _graph, root_=TEXT, nodes=many(_MODULE, 200), edges_=_EDGES),
    _kind("code", (2, 2), code=TEXT, language_=TEXT, filename_=TEXT, startLine_=_WHOLE, highlight_=many(_WHOLE)),
    _kind("diff", (3, 2), _diff, before_=TEXT, after_=TEXT, patch_=TEXT, path_=TEXT, language_=TEXT,
          mode_=one_of("split unified"), context_=between(0, 50, "integer")),
    _kind("diagram", (2, 2), _diagram, mermaid_=TEXT | {"maxLength": 50_000}, direction_=one_of("TD LR"),
          nodes_=many(_NODE, 300), edges_=many(_LINK, 500)),
    _kind("image", (2, 2), _image, path_=TEXT, url_=TEXT, alt_=TEXT, caption_=TEXT, fit_=one_of("contain cover")),
    _kind("log", (2, 2), _log, lines_=many(TEXT, 100_000), maxLines_=between(1, 5000, "integer"), wrap_=TRUTH,
          append_={"type": ["array", "string"], "items": TEXT}, dropped_=_WHOLE),
    _kind("checklist", (1, 2), _checklist, items=many(_CHECK, 1000),
          set_={"type": "object", "additionalProperties": one_of(_CHECKS)}),
    _kind("map", (2, 2), _map, markers_=many(_MARKER, 2000), bounds_=many(between(-180, 180), 4, 4)),
    _kind("timeline", (1, 2), items=many(_MOMENT, 500)),
    _kind("question", (2, 2), checked_question, **QUESTION),
    _kind("form", (2, 3), checked_form, **FORM),
    _kind("mcp-app", (2, 3), resourceUri=TEXT, toolName=TEXT),
    _kind("run", (4, 4), run_id=NAME, project=TEXT),
]  # fmt: skip
