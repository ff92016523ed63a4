import pytest

from autograder.rules.changes import change_between
from tests.rules.support import handed, held, result, standing


@pytest.mark.parametrize(
    ("before", "after", "marks", "moves"),
    [
        (handed(5), handed(8), (5, 8, 3), [("total", 5, 8)]),
        (handed(10), handed(10, 2), (10, 8, -2), [("late penalty", 0, -2)]),
        (handed(9), handed(10, 1), (9, 9, 0), [("total", 9, 10), ("late penalty", 0, -1)]),
        (handed(result(5, "")), handed(5), (5, 5, 0), [("why", 0, None)]),
        (handed(result(None)), handed(5), (None, 5, 0), [("total", None, 5)]),
        (handed(5), handed(held()), (5, None, 0), []),
        (handed(held()), handed(5), (None, 5, 0), []),
    ],
)
def test_a_change_names_what_moved(before, after, marks, moves):
    change = change_between(standing(before), standing(after))
    assert (change.before, change.after, change.rise) == marks
    assert [(move.id, move.before, move.after) for move in change.exercises] == moves


@pytest.mark.parametrize("same", [handed(5), handed(5, 2), handed(held())])
def test_the_same_marks_are_no_change(same):
    assert change_between(standing(same), standing(same)) is None
