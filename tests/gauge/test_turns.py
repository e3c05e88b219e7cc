"""A person and an agent take turns at the gauge, at random, with no browser."""

import random
from contextlib import suppress

import pytest

from trueup import TrueupError
from trueup_gauge._data import baselines, cards, categories, evaluations
from trueup_gauge._data.store import transaction
from trueup_gauge._data.taste import taste

NAMES = ["Typography", "Motion", "Tone", "Accessibility"]


class Turns:
    def __init__(self, db, seed):
        self.db, self.dice = db, random.Random(seed)
        self.baseline = baselines.add(db, origin="upload", title="One")
        self.scores, self.dismissed, self.undos = {}, set(), []
        """The latest score of each target and category, those of them that are dismissed, and what can be undone."""

    def active(self):
        return {category["id"]: category for category in categories.active(self.db)}

    def any_category(self):
        return self.dice.choice([*self.active().values()])

    def score(self):
        target, given = self.dice.choice("xy"), {name: self.dice.randint(4, 10) for name in self.active()}
        evaluations.record(self.db, {"project": "/shop", "target": target}, given, {}, {})
        self.scores |= {(target, name): score for name, score in given.items()}
        self.dismissed -= {(target, name) for name in given}
        # A category that is removed is not scored, and nothing is promised of it until it is again.
        self.scores |= {key: None for key in self.scores if key[0] == target and key[1] not in given}

    def rank(self):
        baselines.rank(self.db, self.baseline, {self.any_category()["id"]: self.dice.randint(5, 10)})

    def pin(self):
        categories.save(self.db, **self.any_category() | {"pinned": self.dice.choice([None, 5, 8, 10])})

    def rename(self):
        categories.save(self.db, **self.any_category() | {"name": self.dice.choice(NAMES)})

    def add(self):
        categories.save(self.db, self.dice.choice(NAMES))

    def remove(self):
        categories.remove(self.db, (removed := self.any_category())["id"])

        def undo():
            before = self.active()
            if removed["id"] not in before:
                categories.restore(self.db, removed["id"])
                assert self.active().keys() - before.keys() == {removed["id"]}

        self.undos.append(undo)

    def dismiss(self):
        if open_cards := cards.listed(self.db):
            cards.dismiss(self.db, (card := self.dice.choice(open_cards))["id"])
            self.dismissed.add(key := (card["target"], card["category"]))

            def undo():
                cards.reopen(self.db, card["id"])
                self.dismissed.discard(key)

            self.undos.append(undo)

    def undo(self):
        if self.undos:
            self.undos.pop()()

    def check(self):
        bars = {category["id"]: category["bar"] for category in taste(self.db)["categories"]}
        known = {key: score for key, score in self.scores.items() if score and key[1] in bars}
        due = {key: (score, bars[key[1]]) for key, score in known.items() if score < bars[key[1]]}
        shown = {(card["target"], card["category"]): (card["score"], card["bar"]) for card in cards.listed(self.db)}
        assert all(score < bar == bars[category] for (_, category), (score, bar) in shown.items())
        assert {key: gap for key, gap in shown.items() if key in known} == {
            key: gap for key, gap in due.items() if key not in self.dismissed
        }


@pytest.mark.parametrize("seed", range(12))
def test_undo_restores_what_was_changed_and_cards_agree_with_scores_and_bars(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEUP_DATA_DIR", str(tmp_path))
    with transaction() as db:
        turns = Turns(db, seed)
        for action in turns.dice.choices(["score", "rank", "pin", "rename", "add", "remove", "dismiss", "undo"], k=200):
            with suppress(TrueupError):  # a name is taken, or the category is the last
                getattr(turns, action)()
            turns.check()
