"""The person's marks, and the threads under them."""

import secrets

from trueup import TrueupError
from trueup_canvas._model import runs
from trueup_canvas._model.canvas import MARK, Canvas, now
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.schemas import TEXT, check, record

_MAX_MARKS = 2000
_ID = TEXT | {"pattern": r"^mark-[0-9a-f]{6,32}$"}


def draw(canvas: Canvas, given: Json) -> Json:
    """Add a mark. The tab gives it its id, since it may draw one while the hub is down."""
    check(given, record(**MARK, id_=_ID), "mark")
    if (name := given.get("id") or f"mark-{secrets.token_hex(3)}") in canvas.marks:
        return canvas.marks[name]
    if len(canvas.marks) >= _MAX_MARKS:
        raise TrueupError(f"This canvas has {_MAX_MARKS} marks. Delete some.")
    mark = {key: given.get(key) for key in (*MARK, "anchor")}
    if target := mark["target"]:
        if not (widget := canvas.widgets.get(target["widgetId"])):
            raise TrueupError("That widget is gone.")
        target |= {"title": widget["title"], "kind": widget["kind"]}
        target["dataPoints"] = [explained(widget, point) for point in target["dataPoints"]]
    return canvas.put("mark", mark | {"id": name, "replies": [], "createdAt": now()})


def explained(widget: Json, point: Json) -> Json:
    return runs.explained(widget["data"], point) if widget["kind"] == "run" else point


def say(canvas: Canvas, mark: Json, speaker: str, text: str) -> Json:
    """Add a message to a mark's thread. The person's first one becomes the mark's own text."""
    if not 0 < len(text := text.strip()) <= 4000:
        raise TrueupError("A note takes 1 to 4,000 characters.")
    if speaker == "human" and not mark["text"] and not mark["replies"]:
        return canvas.put("mark", mark | {"text": text})
    return canvas.put("mark", mark | {"replies": [*mark["replies"], {"from": speaker, "text": text, "at": now()}]})


def current(widget: Json, point: Json) -> Json:
    return runs.relined(widget["data"], point) if widget["kind"] == "run" else point


def told(canvas: Canvas, mark: Json) -> Json:
    """A mark as an agent reads it, without its drawn points."""
    if target := mark["target"]:
        widget = canvas.widgets[target["widgetId"]]
        target = target | {"dataPoints": [current(widget, point) for point in target["dataPoints"]]}
    return {key: value for key, value in mark.items() if key not in ("points", "anchor")} | {"target": target}


def pending(canvas: Canvas) -> list[Json]:
    """The marks on which the person had the last word. The one that has waited longest is first."""
    waiting = []
    for mark in canvas.marks.values():
        last = [{"from": "human", "text": mark["text"], "at": mark["createdAt"]}, *mark["replies"]][-1]
        if last["from"] == "human" and last["text"]:
            target = told(canvas, mark)["target"]
            question = {"id": mark["id"], "kind": mark["kind"], "text": last["text"], "target": target}
            waiting.append(question | {"since": last.get("at", "")})
    return sorted(waiting, key=lambda request: request["since"])
