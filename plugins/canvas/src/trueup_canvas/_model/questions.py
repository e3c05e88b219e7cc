"""What a question and a form hold, and which answers they take."""

import math
from contextlib import suppress
from typing import Any

from trueup import TrueupError
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.schemas import NAME, NUMBER, TEXT, TRUTH, distinct, many, one_of, record

CHOICE = record(id=NAME, label=NAME, description_=TEXT, preview_=TEXT)
FIELD = record(
    id=NAME, label=NAME, type=one_of("text textarea number slider select checkbox"), help_=TEXT, placeholder_=TEXT,
    required_=TRUTH, min_=NUMBER, max_=NUMBER, step_=NUMBER, default_={"anyOf": [TEXT, NUMBER, TRUTH]},
    options_={"type": "array", "items": {"anyOf": [TEXT, record(value=TEXT, label=TEXT)]}},
)  # fmt: skip
QUESTION = {"question": NAME, "detail_": TEXT, "choices": many(CHOICE, 8, 2)}
FORM = {"prompt": NAME, "detail_": TEXT, "fields": many(FIELD, 20, 1), "submitLabel_": TEXT}


def checked_question(data: Json) -> Json:
    distinct(data["choices"], "choices")
    return data


def checked_form(data: Json) -> Json:
    distinct(data["fields"], "fields")
    for field in data["fields"]:
        name = f"The field '{field['id']}'"
        options = [
            option if isinstance(option, dict) else {"value": option, "label": option}
            for option in field.get("options", ())
        ]
        if field["type"] == "select" and not options:
            raise TrueupError(f"{name} is a select, so it needs 'options'.")
        if field["type"] == "slider" and not {"min", "max"} <= field.keys():
            raise TrueupError(f"{name} is a slider, so it needs 'min' and 'max'.")
        if field.get("min", -1e308) > field.get("max", 1e308) or field.get("step", 1) <= 0:
            raise TrueupError(f"{name} needs a 'min' under its 'max', and a 'step' above 0.")
        field["options"] = options
        if field.get("default") not in (None, "") and field["default"] is not False:
            _check_default(field)
    return data


def _check_default(field: Json) -> None:
    """Raise if a field's default does not fit it, as a browser would quietly put another value in its place."""
    name, default = f"The default of the field '{field['id']}'", field["default"]
    if field["type"] in ("number", "slider") and isinstance(default, str):
        with suppress(ValueError):
            default = field["default"] = float(default)
    elif field["type"] in ("text", "textarea", "select"):
        default = field["default"] = str(default)
    _value(field | {"label": name}, default)
    if field["type"] in ("number", "slider") and "step" in field:
        steps = (default - field.get("min", default)) / field["step"]
        if not math.isclose(steps, round(steps), abs_tol=1e-9):
            raise TrueupError(f"{name} is not a whole number of steps from its 'min'. Change it, or drop 'step'.")


def answer_to(kind: str, data: Json, given: Any) -> Json:
    """What the agent is told. Raises at an answer that the question does not take."""
    if kind == "form":
        values = given if isinstance(given, dict) else {}
        return {"values": {field["id"]: _value(field, values.get(field["id"])) for field in data["fields"]}}
    if not (choice := next((choice for choice in data["choices"] if choice["id"] == given), None)):
        raise TrueupError("That is not one of the choices.")
    return {"choice": {"id": choice["id"], "label": choice["label"]}}


def _value(field: Json, value: object) -> object:
    kind, label = field["type"], field["label"]
    is_empty = value is None or value is False or (isinstance(value, str) and not value.strip())
    if is_empty:
        if field.get("required"):
            raise TrueupError(f"{label} is required.")
        return {"checkbox": False, "text": "", "textarea": ""}.get(kind)
    if kind in ("number", "slider"):
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise TrueupError(f"{label} must be a number.")
        if value < field.get("min", value) or value > field.get("max", value):
            bounds = (
                f"{words} {field[key]:g}" for key, words in (("min", "at least"), ("max", "at most")) if key in field
            )
            raise TrueupError(f"{label} must be {' and '.join(bounds)}.")
    elif not isinstance(value, bool if kind == "checkbox" else str):
        raise TrueupError(f"{label} has a value of the wrong kind.")
    elif kind == "select" and value not in [option["value"] for option in field["options"]]:
        raise TrueupError(f"{label} must be one of its options.")
    return value
