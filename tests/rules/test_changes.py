from dataclasses import replace

import pytest

from autograder import terminal
from autograder.rules.changes import change_between
from tests.rules.support import handed, held, result, standing


@pytest.mark.parametrize(
    ("before", "after", "marks", "moves"),
    [
        (handed(5), handed(8), (5, 8, 3), [("total", 5, 8)]),
        (handed(10), handed(10, 2), (10, 8, -2), [("late penalty", 0, -2)]),
        (handed(9), handed(10, 1), (9, 9, 0), [("total", 9, 10), ("late penalty", 0, -1)]),
        (handed(result(5, "")), handed(5), (5, 5, 50 - 38.46), [("why", 0, None)]),
        (handed(result(None)), handed(5), (None, 5, 0), [("total", None, 5)]),
        (handed(5), handed(held()), (5, None, 0), []),
        (handed(held()), handed(5), (None, 5, 0), []),
    ],
)
def test_a_change_names_what_moved(before, after, marks, moves):
    change = change_between(standing(before), standing(after))
    assert (change.before, change.after, change.rise) == marks
    assert [(move.id, move.before, move.after) for move in change.exercises] == moves


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ((20, 24), (20, 22), "would rise from 20 (83.33%) to 20 (90.91%)"),
        ((24, 24), (22, 22), "would change from 24 (100%) to 22 (100%)"),
        ((22, 24), (20, 22), "would fall from 22 (91.67%) to 20 (90.91%)"),
        ((10, 10), (11, 12), "would fall from 10 (100%) to 11 (91.67%)"),
        ((0, 0), (1, 2), "would rise from 0 (0%) to 1 (50%)"),
    ],
)
def test_under_a_new_maximum_a_mark_is_judged_by_its_share(before, after, said):
    then, now = (standing(handed(replace(result(s), max_score=m))) for s, m in (before, after))
    with terminal.out.capture() as printed:
        terminal._show_changes([change_between(then, now)], False, terminal.out)
    assert f"The maximum would go from {before[1]} to {after[1]}." in printed.get()
    assert f"ann {said}" in printed.get()


@pytest.mark.parametrize("same", [handed(5), handed(5, 2), handed(held())])
def test_the_same_marks_are_no_change(same):
    assert change_between(standing(same), standing(same)) is None
