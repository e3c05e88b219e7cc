"""One named canvas. Each change is saved, and told to the tabs that show it."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TypeAlias

from trueup import TrueupError
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.history import History
from trueup_canvas._model.journal import VERSION, Journal
from trueup_canvas._model.schemas import NAME, NUMBER, TEXT, TRUTH, between, check, many, one_of, record

Shelf: TypeAlias = Literal["widget", "mark", "report"]
FLEETING = ("question", "form", "mcp-app")
"""Kinds that need the agent that made them, and so are not saved."""
_PLACE, _SPAN = between(-1e7, 1e7, "integer"), between(1, 4, "integer")
MARK = {
    "kind": one_of("arrow circle highlight note"),
    "color": one_of("yellow red green blue violet"),
    "points": many(many(NUMBER, 2, 2), 2000, 1),
    "text": TEXT | {"maxLength": 4000},
    "target": record(widgetId=NAME, dataPoints=many({"type": "object"}, 50)) | {"type": ["object", "null"]},
}
FILE = record(path=TEXT, added_=NUMBER, removed_=NUMBER)
TESTS = record(status=one_of("pass fail unknown"), passed_=NUMBER, failed_=NUMBER, command_=TEXT)
_SHAPES: dict[Shelf, Json] = {
    "widget": record(
        id=NAME, kind=NAME, title=TEXT, data={"type": "object"}, x=_PLACE, y=_PLACE, w=_SPAN, h=_SPAN, status=TEXT,
        z_=NUMBER, identities_=many(TEXT, 10_000, 1),
    ),
    "mark": record(id=NAME, replies=many(record(**{"from": TEXT}, text=TEXT)), createdAt=TEXT, **MARK),
    "report": record(
        id=NAME, summary=TEXT, agent=TEXT, worktree=TEXT, at=TEXT, filesChanged=many(FILE), tests_=TESTS,
        risks=many(TEXT),
    ),
}  # fmt: skip
VIEW = record(x=NUMBER, y=NUMBER, zoom=between(0.01, 10), width=NUMBER)
_HEAD = record(title=NAME, muted=TRUTH, view_=VIEW)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def identities(widget: Json) -> list[str]:
    """The keys by which undo steps know a widget, since its id may pass to another. The default is its id."""
    return list(widget.get("identities", [widget["id"]]))


class Canvas:
    def __init__(self, name: str, title: str, folder: Path | None, tell: Callable[["Canvas", Json], None]) -> None:
        """With no `folder`, nothing is saved."""
        self.id, self.title, self.muted = name, title, False
        self.view: Json | None = None
        """Where the person last looked."""
        self.shelves: dict[Shelf, dict[str, Json]] = {shelf: {} for shelf in _SHAPES}
        self.widgets, self.marks, self.reports = self.shelves.values()
        self.history = History(folder and folder / f"{name}.history")
        self.notice: str | None = None
        self._journal = folder and Journal(folder / f"{name}.jsonl")
        self._tell = tell

    def load(self, verify: Callable[[Json], None]) -> None:
        """Load the canvas from disk, without its damaged items. `verify` raises at a widget with bad data."""
        if not self._journal:
            return
        damaged = 0
        for line in self._journal.lines():
            try:
                self._replay(line or {})
            except (TrueupError, KeyError, TypeError):
                damaged += 1
        for shelf, items in self.shelves.items():
            for name, item in list(items.items()):
                try:
                    check(item, _SHAPES[shelf], shelf)
                    if shelf == "widget":
                        verify(item)
                except TrueupError:
                    damaged += 1
                    del items[name]
        for mark in [mark for mark in self.marks.values() if mark["target"]]:
            if mark["target"]["widgetId"] not in self.widgets:
                damaged += 1
                del self.marks[mark["id"]]
        self.history.load({shelf: _SHAPES[shelf] for shelf in ("widget", "mark")}, verify)
        if damaged:
            copy = self._journal.keep_aside()
            self.notice = f"{damaged} damaged {'item was' if damaged == 1 else 'items were'} left out. See {copy}."
            self._journal.rewrite(self._records())

    def _replay(self, line: Json) -> None:
        if "version" in line:
            check(line, _HEAD, "head")
            self.title, self.muted, self.view = line["title"], line["muted"], line.get("view")
        elif "drop" in line:
            self.shelves[line["drop"]].pop(line["id"], None)
        else:
            self.shelves[line["put"]][line["item"]["id"]] = line["item"]

    def put(self, shelf: Shelf, item: Json, *, saves: bool = True) -> Json:
        self.shelves[shelf][item["id"]] = item
        change = {"put": shelf, "item": item}
        if saves and self._lasts(item):
            self._save(change)
        self._tell(self, change)
        return item

    def drop(self, shelf: Shelf, name: str) -> Json:
        item = self.shelves[shelf].pop(name)
        self._save(change := {"drop": shelf, "id": name})
        self._tell(self, change)
        return item

    def tell_history(self, *, offers_undo: bool = False) -> None:
        self._tell(self, {"history": self.history.outline(), "offersUndo": offers_undo})

    def save_head(self) -> None:
        self._save(self._head())

    def marks_on(self, widget: str) -> list[Json]:
        return [mark for mark in self.marks.values() if mark["target"] and mark["target"]["widgetId"] == widget]

    def _lasts(self, item: Json) -> bool:
        holder = self.widgets.get(item["target"]["widgetId"], {}) if item.get("target") else item
        return holder.get("kind") not in FLEETING

    def _head(self) -> Json:
        return {"version": VERSION, "title": self.title, "muted": self.muted} | (
            {"view": self.view} if self.view else {}
        )

    def _records(self) -> Iterator[Json]:
        yield self._head()
        for shelf, items in self.shelves.items():
            yield from ({"put": shelf, "item": item} for item in items.values() if self._lasts(item))

    def _save(self, change: Json) -> None:
        if self._journal and (self._journal.is_due or not self._journal.file.exists()):
            self._journal.rewrite(self._records())
        elif self._journal:
            self._journal.add(change)
