"""The changes to a canvas that can be undone: removing, clearing, moving, tidying, drawing and erasing."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import count

from trueup import TrueupError
from trueup_canvas._model.canvas import FLEETING, Canvas, identities, now
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.history import Way
from trueup_canvas._model.layout import Grid, make_room, nearest_free

_ONE_MOVE_SECONDS = 0.6
"""Moves closer in time than this are one step: longer than between key presses, shorter than between drags."""


def remove(canvas: Canvas, name: str) -> None:
    widget = canvas.widgets[name]
    _do(canvas, _step(f"Removed “{widget['title'] or widget['kind']}”", widgets=[widget], is_removal=True))


def clear(canvas: Canvas) -> int:
    """Remove all widgets and marks, but not the reports. Returns how many widgets there were."""
    many = len(canvas.widgets)
    if canvas.widgets or canvas.marks:
        label = f"Cleared {many:,} widget{'s' * (many != 1)}"
        _do(canvas, _step(label, widgets=canvas.widgets.values(), marks=canvas.marks, is_removal=True))
    return many


def erase(canvas: Canvas, name: str) -> None:
    _do(canvas, _step("Deleted a mark", marks=[name]))


def drew(canvas: Canvas, name: str) -> None:
    _record(canvas, _step("Drew a mark", marks=[name]))


def move(canvas: Canvas, name: str, x: int, y: int) -> None:
    """Move a widget to the nearest free place. Quick moves in a row, as by the arrow keys, are one undo step."""
    widget, steps = canvas.widgets[name], canvas.history.steps
    moved = nearest_free(widget | {"x": x, "y": y}, [other for other in canvas.widgets.values() if other is not widget])
    step = _step(f"Moved “{widget['title'] or widget['kind']}”", places=_places_of([moved]))
    if moved == widget:
        canvas.put("widget", widget, saves=False)  # the tab has moved it already
    elif not steps["redo"] and steps["undo"] and _is_same_move(steps["undo"][-1], step):
        steps["undo"][-1]["at"] = step["at"]
        _apply(canvas, step)
    else:
        _do(canvas, step)


def _is_same_move(last: Json, step: Json) -> bool:
    pause = datetime.fromisoformat(step["at"]) - datetime.fromisoformat(last["at"])
    is_alike = (last["label"], last["places"].keys()) == (step["label"], step["places"].keys())
    return bool(is_alike and pause.total_seconds() < _ONE_MOVE_SECONDS)


def tidy(canvas: Canvas, columns: int) -> list[Json]:
    grid, places = Grid(columns=columns), dict[str, Json]()
    for widget in sorted(canvas.widgets.values(), key=lambda widget: (widget["y"], widget["x"])):
        grid.fit(packed := dict(widget))
        if packed != widget:
            places |= _places_of([packed])
    if places:
        _do(canvas, _step("Tidied up", places=places))
    return [{key: widget[key] for key in ("id", "x", "y")} for widget in canvas.widgets.values()]


def take(canvas: Canvas, way: Way, number: int | None = None) -> str:
    """Undo or redo the step with that number, or the last. Returns its label."""
    steps = [step for step in canvas.history.steps[way] if number in (None, step["number"])]
    if not steps:
        raise TrueupError(f"There is nothing to {way}.")
    step = steps[-1]
    _keep(canvas, "redo" if way == "undo" else "undo", _inverse(canvas, fitted := _fitted(canvas, step)))
    _apply(canvas, fitted)
    canvas.history.forget(way, step)
    canvas.tell_history()
    return str(step["label"])


def restore(canvas: Canvas) -> int:
    """Undo the last clear or removal, for an agent. Returns how many widgets came back."""
    if not (steps := [step for step in canvas.history.steps["undo"] if step["is_removal"]]):
        raise TrueupError("There is no clear to undo.")
    before = len(canvas.widgets)
    take(canvas, "undo", steps[-1]["number"])
    return len(canvas.widgets) - before


def _step(
    label: str, widgets: Iterable[Json] = (), marks: Iterable[str] = (), places: Mapping[str, Json] | None = None,
    is_removal: bool = False,
) -> Json:  # fmt: skip
    drop = {"widget": [identities(widget)[0] for widget in widgets], "mark": list(marks)}
    put = dict[str, list[Json]](widget=[], mark=[])
    return {"label": label, "at": now(), "is_removal": is_removal, "put": put, "drop": drop, "places": places or {}}


def _do(canvas: Canvas, step: Json) -> None:
    """Carry out a step. Its undo is written to disk before anything is removed."""
    _record(canvas, _inverse(canvas, step))
    _apply(canvas, step)


def _record(canvas: Canvas, undo: Json) -> None:
    _keep(canvas, "undo", undo)
    for old in list(canvas.history.steps["redo"]):
        canvas.history.forget("redo", old)
    canvas.tell_history(offers_undo=any(undo["put"].values()))


def _keep(canvas: Canvas, way: Way, step: Json) -> None:
    known = canvas.widgets | {widget["id"]: widget for widget in step["put"]["widget"]}

    def lasts(name: str) -> bool:
        return known.get(name, {}).get("kind") not in FLEETING

    put = {
        "widget": [widget for widget in step["put"]["widget"] if lasts(widget["id"])],
        "mark": [mark for mark in step["put"]["mark"] if not mark["target"] or lasts(mark["target"]["widgetId"])],
    }
    is_empty = not any((*put.values(), *step["drop"].values(), step["places"]))
    canvas.history.push(way, step, None if is_empty else step | {"put": put})


def _by_identity(widgets: Iterable[Json]) -> dict[str, Json]:
    return {identity: widget for widget in widgets for identity in identities(widget)}


def _places_of(widgets: Iterable[Json]) -> dict[str, Json]:
    return {identities(widget)[0]: {"x": widget["x"], "y": widget["y"]} for widget in widgets}


def _going(canvas: Canvas, step: Json) -> dict[str, list[Json]]:
    """What a step drops. A widget's marks go with it."""
    known, marks = _by_identity(canvas.widgets.values()), set(step["drop"]["mark"])
    widgets = {known[identity]["id"] for identity in step["drop"]["widget"] if identity in known}
    return {
        "widget": [widget for widget in canvas.widgets.values() if widget["id"] in widgets],
        "mark": [
            m for m in canvas.marks.values() if m["id"] in marks or (m["target"] or {}).get("widgetId") in widgets
        ],
    }


def _inverse(canvas: Canvas, step: Json) -> Json:
    known, put = _by_identity(canvas.widgets.values()), _going(canvas, step)
    put["mark"] = [
        mark | {"on": identities(canvas.widgets[mark["target"]["widgetId"]])[0]} if mark["target"] else mark
        for mark in put["mark"]
    ]
    drop = {"widget": [*_places_of(step["put"]["widget"])], "mark": [mark["id"] for mark in step["put"]["mark"]]}
    places = _places_of(known[identity] for identity in step["places"] if identity in known)
    return step | {"at": now(), "put": put, "drop": drop, "places": places}


def _apply(canvas: Canvas, step: Json) -> None:
    going = _going(canvas, step)
    for mark in going["mark"]:
        canvas.drop("mark", mark["id"])
    for widget in going["widget"]:
        canvas.drop("widget", widget["id"])
    for widget in step["put"]["widget"]:
        canvas.put("widget", widget)
    for mark in step["put"]["mark"]:
        canvas.put("mark", mark)
    known = _by_identity(canvas.widgets.values())
    for identity, place in step["places"].items():
        canvas.put("widget", known[identity] | place)


def _fitted(canvas: Canvas, step: Json) -> Json:
    """A step adjusted to today's canvas. A restored widget makes way for others; one moved back pushes them away."""
    returning = _returning(canvas, step["put"]["widget"])
    widgets = list(returning.values())
    make_room([*canvas.widgets.values()], widgets)
    known, marks = _by_identity([*canvas.widgets.values(), *widgets]), []
    for mark in map(dict, step["put"]["mark"]):
        if mark["target"]:
            name = mark["target"]["widgetId"]  # a stored step may have no `on`, and the id may have been given again
            holder = returning.get(name) or known.get(mark.get("on", name))
            mark.pop("on", None)
            mark["target"] = holder and mark["target"] | {"widgetId": holder["id"]}
        marks.append(mark)
    moved = {known[name]["id"]: known[name] | place for name, place in step["places"].items() if name in known}
    settled: list[Json] = []
    for widget in sorted(moved.values(), key=lambda widget: widget["y"]):  # any of them may have grown since
        make_room(settled, [widget])
        settled.append(widget)
    pushed = make_room(settled, (dict(widget) for name, widget in canvas.widgets.items() if name not in moved))
    return step | {"put": {"widget": widgets, "mark": marks}, "places": _places_of([*settled, *pushed])}


def _returning(canvas: Canvas, removed: list[Json]) -> dict[str, Json]:
    """The widgets to restore, by old id, each with a free id. One that was placed again unchanged is left out."""
    widgets, taken = {}, canvas.widgets.keys() | {widget["id"] for widget in removed}
    for widget in removed:
        name, other = widget["id"], canvas.widgets.get(widget["id"])
        if other and all(other[key] == widget[key] for key in ("kind", "data")):
            canvas.put("widget", other | {"identities": [*identities(other), *identities(widget)]})
            continue
        if other:
            name = next(free for n in count(2) if (free := f"{widget['id'][:90]}-{n}") not in taken)
            taken.add(name)
        is_shared = other and identities(other) == identities(widget)  # neither has more than its id
        widgets[widget["id"]] = _revived(widget) | {
            "id": name,
            "identities": [name] if is_shared else identities(widget),
        }
    return widgets


def _revived(widget: Json) -> Json:
    """A restored widget, ended if it was live: its agent was told that a question had gone, and a run went unseen."""
    ended = {"question": ("open", "cancelled"), "form": ("open", "cancelled"), "run": ("running", "lost")}
    if widget["kind"] in ended and widget["data"].get("state") == ended[widget["kind"]][0]:
        return widget | {"data": widget["data"] | {"state": ended[widget["kind"]][1]}}
    return widget
