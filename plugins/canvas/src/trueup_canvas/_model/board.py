"""All that the hub holds: its canvases, the kinds of widget, the settings, and the tabs that watch."""

import asyncio
import difflib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from attrs import define, field

from trueup import Call, TrueupError
from trueup.internal import switch
from trueup_canvas._home import canvas_id, home, made, signed, write
from trueup_canvas._model import runs
from trueup_canvas._model.canvas import Canvas
from trueup_canvas._model.extensions import Json, Kind
from trueup_canvas._model.journal import encoded
from trueup_canvas._model.schemas import TEXT, check, many, record
from trueup_runs.internal import claimed_names

_MAX_CANVASES = 500
_MAX_UNREAD = 5000
_SETTINGS = record(active_=TEXT, approved_=many(TEXT, 1_000_000), quiet_=many(TEXT, 2))


@define(eq=False)
class Tab:
    canvas: str
    unread: asyncio.Queue[bytes | None] = field(factory=asyncio.Queue)
    """Lines of JSON. `None` ends the stream, and the tab asks for the whole again."""

    def send(self, line: bytes) -> None:
        self.unread.put_nowait(line if self.unread.qsize() < _MAX_UNREAD else None)


def choose(what: str, name: str, known: Iterable[str], advice: str) -> TrueupError:
    guess = difflib.get_close_matches(name, list(known), 1, 0.7)
    return TrueupError(f"There is no {what} '{name}'. " + (f"Did you mean '{guess[0]}'?" if guess else advice))


class Board:
    def __init__(self, call: Call, kinds: Iterable[Kind], secret: str) -> None:
        self.call, self.secret = call, secret
        self.kinds = {kind.name: kind for kind in kinds}
        self.canvases: dict[str, Canvas] = {}
        self.tabs: set[Tab] = set()
        self.settings: Json = {"version": 1, "active": "", "approved": [], "quiet": []}
        self.changed = asyncio.Event()
        """An event that is set, and replaced, at each change."""
        self._folder = None if switch("CANVAS_NO_PERSIST") else made(home() / "canvases")
        self._unopened: dict[str, str] = {}
        self._questions: dict[tuple[str, str], Json] = {}
        """The questions that are open, on any canvas."""
        with suppress(OSError, ValueError, TrueupError):  # without them, every source waits for approval again
            check(settings := json.loads((home() / "settings.json").read_bytes()), _SETTINGS, "settings")
            self.settings |= settings
        for file in sorted(self._folder.glob("*.jsonl")) if self._folder else ():
            try:
                (canvas := Canvas(file.stem, file.stem, self._folder, self._tell)).load(self._verify)
                self.canvases[canvas.id] = canvas
            except (TrueupError, OSError) as error:
                self._unopened[file.stem] = str(error)

    def _verify(self, widget: Json) -> None:
        """Check a stored widget's data. One whose plugin is gone is kept, and so is one whose picture is."""
        if kind := self.kinds.get(widget["kind"]):
            check(widget["data"], kind.schema, "data")

    def canvas(self, name: str, title: str | None = None) -> Canvas:
        """The canvas with that name, which is made if need be."""
        if (key := canvas_id(name)) in self._unopened:
            raise TrueupError(self._unopened[key])
        if key not in self.canvases:
            if len(self.canvases) >= _MAX_CANVASES:
                raise TrueupError(f"There are {_MAX_CANVASES} canvases already. Use one of them.")
            self.canvases[key] = Canvas(key, (title or name).strip()[:100] or key, self._folder, self._tell)
            self.announce()
        return self.canvases[key]

    def holding(self, canvas: str, shelf: str, name: str) -> tuple[Canvas, Json]:
        """Find a widget or a mark, and its canvas: the named one, or else the only other that has that id.

        On the canvas of another repository, a widget counts only if it was placed from this one.
        """
        own = self.canvas(canvas)

        def items(holder: Canvas) -> dict[str, Json]:
            return holder.widgets if shelf == "widget" else holder.marks

        if name in items(own):
            return own, items(own)[name]
        foreign = claimed_names("canvas") if shelf == "widget" else ()
        holders = [
            other
            for other in self.canvases.values()
            if name in items(other) and (other.id not in foreign or items(other)[name].get("placedFrom") == own.id)
        ]
        if len(holders) != 1:
            raise choose(shelf, name, items(own), "read_canvas lists those that there are.")
        return holders[0], items(holders[0])[name]

    def save_settings(self, **changes: object) -> None:
        self.settings |= changes
        write(home() / "settings.json", encoded(self.settings))
        self.announce()

    def listing(self) -> list[Json]:
        return [
            {"id": canvas.id, "title": canvas.title, "widgets": len(canvas.widgets), "muted": canvas.muted}
            for canvas in self.canvases.values()
        ]

    def _shared(self) -> Json:
        return {"canvases": self.listing(), "quiet": self.settings["quiet"], "questions": [*self._questions.values()]}

    def announce(self, **more: object) -> None:
        """Tell every tab what all canvases share."""
        line = encoded(self._shared() | more)
        for tab in self.tabs:
            tab.send(line)

    def broadcast(self, canvas: Canvas, news: Json) -> None:
        if tabs := [tab for tab in self.tabs if tab.canvas == canvas.id]:
            line = encoded(news)
            for tab in tabs:
                tab.send(line)

    def _tell(self, canvas: Canvas, change: Json) -> None:
        is_widget = change.get("put") == "widget"
        self.broadcast(canvas, change | {"item": self.shown(canvas, change["item"])} if is_widget else change)
        if is_widget or change.get("drop") == "widget":
            self._note_question(canvas, change["item"]["id"] if is_widget else change["id"])
        self.wake()

    def _note_question(self, canvas: Canvas, name: str) -> None:
        widget = canvas.widgets.get(name)
        if widget and widget["kind"] in ("question", "form") and widget["data"].get("state") == "open":
            self._questions[canvas.id, name] = {"canvas": canvas.id, "title": widget["title"], "id": name}
            self.announce()
        elif self._questions.pop((canvas.id, name), None):
            self.announce()

    def wake(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def shown(self, canvas: Canvas, widget: Json) -> Json:
        """A widget for a tab. An `<img>` or a frame can send no key, so it gets an address that opens it alone."""
        place = f"{canvas.id}/{widget['id']}"
        if widget["kind"] == "run":
            widget = widget | {"data": runs.drawn(widget["data"])}
        return widget | {"address": f"/widget/{signed(self.secret, f'widget {place}')}/{place}"}

    @contextmanager
    def watching(self, canvas: Canvas) -> Iterator[Tab]:
        whole = {shelf: list(items.values()) for shelf, items in canvas.shelves.items()}
        whole["widget"] = [self.shown(canvas, widget) for widget in whole["widget"]]
        tab = Tab(canvas.id)
        own = {"notice": canvas.notice, "view": canvas.view, "history": canvas.history.outline()}
        tab.send(encoded({"canvas": canvas.id, "whole": whole, **own, **self._shared()}))
        self.tabs.add(tab)
        try:
            yield tab
        finally:
            self.tabs.remove(tab)
