"""The search's arithmetic, with no browser."""

import numpy as np
import pytest

from trueup_solver._candidates.facts import StyleFact
from trueup_solver._candidates.style import erases
from trueup_solver._finish.sections import unmatched
from trueup_solver._search.loss import DOWN, NOTICED, TRAIT, Residuals, Role
from trueup_solver._search.sparse_fit import Column, SparseFit


def row(role=Role.STATED, section=0, kind=DOWN):
    return [kind, 1, 0, 1, role, 1, section]


def column(rows, slopes, cost=0.5, keys=()):
    return Column(
        rows=np.array(rows), offsets=np.zeros(len(rows)), slopes=np.array(slopes, float), low=-1000, high=1000,
        cost=cost, keys=frozenset(keys),
    )  # fmt: skip


def solved(columns, values):
    moves = SparseFit(columns, Residuals.of([[row()] * len(values)]), np.array(values, float)).solve()
    return {number: round(move) for number, move in moves.items()}


def test_one_shared_length_beats_a_length_for_each_distance():
    assert solved([column([0], [1]), column([1], [1]), column([2], [1]), column([0, 1, 2], [1] * 3)], [12] * 3) == {
        3: -12
    }


def test_an_edit_that_opens_more_than_it_closes_is_not_chosen():
    assert solved([column([0, 1, 2], [1] * 3)], [12, 0, 0]) == {}


def test_an_edit_that_costs_more_than_it_gains_is_not_chosen():
    assert solved([column([0], [1], cost=5)], [4]) == {}


def test_two_edits_of_one_declaration_exclude_each_other():
    assert len(solved([column([0], [1], keys="p"), column([1], [1], keys="p")], [12, 20])) == 1


def test_a_misread_distance_does_not_pull_the_value():
    assert solved([column(range(6), [1] * 6)], [8] * 5 + [60]) == {0: -8}


@pytest.mark.parametrize("seed", range(20))
def test_a_few_spoilt_lengths_among_many_are_found_exactly(seed):
    dice = np.random.default_rng(seed)
    columns = [column(sorted(dice.choice(120, 4, replace=False)), [1] * 4) for _ in range(60)]
    faults = {int(number): int(dice.choice([-24, -8, 12, 40])) for number in dice.choice(60, 4, replace=False)}
    values = np.zeros(120)
    for number, move in faults.items():
        values[columns[number].rows] -= move
    assert solved(columns, values) == faults


def loss_at(role, origin, measured, *, is_left=False):
    residuals = Residuals.of([[row(role)]]).anchored(np.array([origin], float), np.array([is_left]))
    return float(residuals.losses(measured - residuals.centres)[0])


def test_what_the_design_does_not_show_is_held_where_it_began():
    assert loss_at(Role.HELD, 30, 30) == 0 < loss_at(Role.HELD, 30, 0)


@pytest.mark.parametrize("origin", [-40, 25])
def test_a_section_that_is_left_gains_nothing_and_may_get_no_worse(origin):
    assert [loss_at(Role.STATED, origin, share * origin, is_left=True) for share in (0, 0.5, 1)] == [0, 0, 0]
    assert loss_at(Role.STATED, origin, 2 * origin, is_left=True) > loss_at(Role.STATED, origin, origin)


def test_a_section_matches_only_if_nearly_all_its_distances_do():
    residuals = Residuals.of([[row(section=section) for section in (1, 2, 3) for _ in range(10)] + [row(kind=TRAIT)]])
    values = np.zeros(31)
    values[[0, 10, 11, 12, 30]] = 2 * NOTICED
    assert unmatched(residuals, values, {(0, 0): 0, (0, 1): 0, (0, 2): 0, (0, 3): 0}) == {(0, 2)}
    assert unmatched(residuals, 0 * values, {(0, 3): 2}) == {(0, 3)}


@pytest.mark.parametrize(
    ("name", "now", "want", "expected"),
    [
        ("background-color", "#151515", "transparent", True),
        ("border-top-color", "#43b9bf", "#ffffff", True),
        ("background-color", "#f1f3f7", "transparent", False),
        ("background-color", "#151515", "#dddddd", False),
        ("color", "#151515", "#ffffff", False),
    ],
)
def test_only_a_plain_fill_or_border_that_would_vanish_counts_as_erased(name, now, want, expected):
    place = {"count": 1, "own": [], "above": [], "em": 16, "corners": [], "ring": "", "variables": {}}
    doubts = {"is_slight": False, "is_read": True, "is_soft": False, "ground": (255, 255, 255)}
    assert erases(StyleFact(property=name, is_=now, want=want, **place, **doubts)) == expected
