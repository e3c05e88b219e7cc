"""A person and an agent take turns on a canvas, at random, with no browser."""

import random
from itertools import combinations, count

import pytest

from trueup import TrueupError
from trueup_canvas._home import canvas_of
from trueup_canvas._model import marks, undoable, widgets
from trueup_canvas._model.board import Board
from trueup_canvas._model.kinds import KINDS
from trueup_canvas._model.layout import overlap


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEUP_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("TRUEUP_CANVAS", raising=False)
    monkeypatch.setattr(undoable, "_ONE_MOVE_SECONDS", 0)


class Turns:
    """It knows a card by its title, which is never used twice. Ids are few, so they often are."""

    def __init__(self, seed):
        self.dice, self.titles = random.Random(seed), map(str, count())
        self.checks = []
        """For each step of the history, what must hold once it is undone."""
        self.restart()

    def restart(self):
        self.board = Board(None, KINDS, "secret")
        self.canvas = self.board.canvas("shop")

    def places(self):
        return {card["title"]: (card["x"], card["y"]) for card in self.canvas.widgets.values()}

    def marked(self):
        cards = self.canvas.widgets
        return {name: cards[mark["target"]["widgetId"]]["title"] for name, mark in self.canvas.marks.items()}

    def spot(self):
        return {"x": 50 * self.dice.randrange(24), "y": 50 * self.dice.randrange(12)}

    def any_card(self):
        return self.dice.choice([*self.canvas.widgets.values()])

    def place(self):
        name = self.dice.choice("abcd")
        title = self.canvas.widgets[name]["title"] if name in self.canvas.widgets else next(self.titles)
        spot = self.spot() if self.dice.random() < 0.3 else {}
        widgets.place(self.board, self.canvas, "text", title, {"text": title}, id=name, **spot)

    def resize(self):
        widgets.update(
            self.board, self.canvas, self.any_card(), None, w=self.dice.randint(1, 3), h=self.dice.randint(1, 3)
        )

    def move(self):
        card, before = self.any_card(), self.places()
        undoable.move(self.canvas, card["id"], **self.spot())
        title = card["title"]
        assert self.places() | {title: before[title]} == before
        if self.places() != before:
            self.checks.append(lambda: self.places()[title] == before[title])

    def tidy(self):
        before = self.places()
        undoable.tidy(self.canvas, 4)
        # A card that has grown since may push another down, but never aside.
        if moved := [title for title, place in self.places().items() if place != before[title]]:
            self.checks.append(lambda: all(self.places()[title][0] == before[title][0] for title in moved))

    def losing(self, action, *given):
        titles, marked = self.places().keys(), self.marked()
        action(self.canvas, *given)
        titles, marked = titles - self.places().keys(), marked.items() - self.marked().items()
        self.checks.append(lambda: titles <= self.places().keys() and marked <= self.marked().items())

    def remove(self):
        self.losing(undoable.remove, self.any_card()["id"])

    def clear(self):
        self.losing(undoable.clear)

    def draw(self):
        target = {"widgetId": self.any_card()["id"], "dataPoints": []}
        given = {"kind": "note", "color": "red", "points": [[9, 9]], "text": "", "target": target}
        undoable.drew(self.canvas, name := marks.draw(self.canvas, given)["id"])
        self.checks.append(lambda: name not in self.canvas.marks)

    def erase(self):
        if self.canvas.marks:
            self.losing(undoable.erase, self.dice.choice([*self.canvas.marks]))

    def undo(self):
        if not self.checks:
            return
        before = self.places(), self.marked()
        undoable.take(self.canvas, "undo")
        assert self.checks[-1]()
        assert before[0].keys() <= self.places().keys()
        if self.dice.random() < 0.2:
            undoable.take(self.canvas, "redo")
            assert (self.places(), self.marked()) == before
        else:
            self.checks.pop()


@pytest.mark.parametrize("seed", range(12))
def test_undo_restores_what_was_changed_and_no_cards_overlap(seed):
    turns = Turns(seed)
    weights = {"place": 12, "undo": 20, "move": 8, "resize": 3, "tidy": 2, "remove": 4, "clear": 3, "draw": 4}
    weights |= {"erase": 3, "restart": 1}
    for action in turns.dice.choices([*weights], [*weights.values()], k=150):
        if turns.canvas.widgets or action in ("place", "undo"):
            getattr(turns, action)()
        assert not any(overlap(*pair) for pair in combinations(turns.canvas.widgets.values(), 2)), action


def test_a_card_that_is_placed_again_as_it_was_takes_over_its_history():
    turns = Turns(0)
    widgets.place(turns.board, turns.canvas, "text", "plan", {"text": "same"}, id="plan")
    undoable.move(turns.canvas, "plan", 900, 0)
    undoable.clear(turns.canvas)
    widgets.place(turns.board, turns.canvas, "text", "plan", {"text": "same"}, id="plan", x=0, y=900)
    for _ in range(2):
        undoable.take(turns.canvas, "undo")
    assert (turns.places(), [*turns.canvas.widgets]) == ({"plan": (0, 0)}, ["plan"])


def test_an_id_does_not_lead_to_the_widget_of_another_repository(tmp_path):
    board = Board(None, KINDS, "secret")
    for name in ("shop", "blog"):
        (tmp_path / name / ".git").mkdir(parents=True)
        assert canvas_of(tmp_path / name) == name
    for canvas, name, origin in (("blog", "theirs", None), ("blog", "lent", "shop"), ("sketches", "loose", None)):
        widgets.place(board, board.canvas(canvas), "text", name, {"text": ""}, id=name, placedFrom=origin)
    assert [board.holding("shop", "widget", name)[0].id for name in ("lent", "loose")] == ["blog", "sketches"]
    with pytest.raises(TrueupError, match="There is no widget 'theirs'"):
        board.holding("shop", "widget", "theirs")
