"""Placing, changing, moving and removing widgets."""

import json
import re
import secrets
from typing import Any

from trueup import TrueupError
from trueup_canvas._model import undoable
from trueup_canvas._model.board import Board, choose
from trueup_canvas._model.canvas import Canvas, identities, now
from trueup_canvas._model.extensions import Json, Kind
from trueup_canvas._model.kinds import OWN
from trueup_canvas._model.layout import Grid, make_room
from trueup_canvas._model.schemas import check

MAX_WIDGETS = 2000
MAX_DATA = 2 << 20


def kind_named(board: Board, name: str) -> Kind:
    if name not in board.kinds:
        known = [name for name in board.kinds if name not in OWN]
        raise choose("kind of widget", name, known, f"Use one of: {', '.join(known)}.")
    return board.kinds[name]


def sound(kind: Kind, data: Json) -> Json:
    if len(text := json.dumps(data)) > MAX_DATA:
        raise TrueupError("A widget's data may be 2 MiB at most. Show a part of it, or give a picture by its path.")
    check(data, kind.schema, f"data for a {kind.name} widget")
    return kind.refine(json.loads(text))


def refuse_own(kind: str) -> None:
    if kind in OWN:
        raise TrueupError(f"A {kind} widget is made by {OWN[kind]}, and cannot be placed or changed otherwise.")


def place(board: Board, canvas: Canvas, kind: str, title: str, data: Json, **more: Any) -> Json:
    """Place a widget. `more` has its id, size, place and other keys. An id that is taken replaces that widget."""
    given = {key: value for key, value in more.items() if value is not None}
    name = given.pop("id", None) or f"{kind}-{secrets.token_hex(3)}"
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise TrueupError(f"'{name[:100]}' cannot be an id. Use up to 100 letters, digits, dots and hyphens.")
    old = canvas.widgets.get(name, {})
    if old.get("kind", kind) != kind:
        refuse_own(old["kind"])
    if not old and len(canvas.widgets) >= MAX_WIDGETS:
        raise TrueupError(f"This canvas has {MAX_WIDGETS} widgets. Remove some, or use another canvas.")
    offer = kind_named(board, kind)
    widget: Json = {"id": name, "kind": kind, "title": title, "data": sound(offer, data), "status": "static"}
    widget |= {"w": offer.size[0], "h": offer.size[1], "selection": None, "createdAt": now(), "updatedAt": now()}
    widget |= {key: old[key] for key in ("x", "y", "w", "h", "createdAt") if key in old} | given
    if old and old["kind"] != kind and canvas.marks_on(name):  # they were about something else
        undoable.remove(canvas, name)
    widget["identities"] = identities(old) if name in canvas.widgets else [secrets.token_hex(6)]
    if not {"x", "y"} <= widget.keys():
        Grid(canvas.widgets.values()).fit(widget)
    return _settle(canvas, widget | given, old)


def update(board: Board, canvas: Canvas, old: Json, data: Json | None, merge: bool = True, **more: Any) -> Json:
    widget = old | {key: value for key, value in more.items() if value is not None} | {"updatedAt": now()}
    if data is not None:
        kept = {key: value for key, value in old["data"].items() if merge and key not in _outdated(old["kind"], data)}
        widget["data"] = sound(kind_named(board, old["kind"]), kept | data)
        if "source" not in widget:
            widget.pop("error", None)
    return _settle(canvas, widget, old)


def _outdated(kind: str, data: Json) -> set[str]:
    """The old keys that new data replaces, where a kind's data has two forms."""
    forms = {
        "image": ({"path"}, {"url"}),
        "diff": ({"patch"}, {"before", "after"}),
        "diagram": ({"mermaid"}, {"nodes", "edges"}),
        "log": ({"lines"}, {"dropped"}),
    }.get(kind, (set(), set()))
    return {key for one, other in (forms, forms[::-1]) if one & data.keys() for key in other}


def _settle(canvas: Canvas, widget: Json, old: Json) -> Json:
    widget |= {key: round(widget[key]) for key in "xywh"} | {"title": widget["title"][:200]}
    if any(widget[key] != old.get(key) for key in "xywh"):
        for pushed in make_room([widget], (other for other in canvas.widgets.values() if other["id"] != widget["id"])):
            canvas.put("widget", pushed)
    return canvas.put("widget", widget)
