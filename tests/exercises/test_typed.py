"""A typed answer whose meaning is plain earns its marks, and one in doubt does not."""

import pytest

from autograder.checks import choice, number
from autograder.exercises.workspace import Namespace


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (
            0.95,
            ["95%", " 95 % ", "342 / 360", "0.95", "0,95", ".95"],
            ["95", "0.95%", "1/0", "9.5"],
        ),
        (95, ["95%", "95", "190/2"], ["0.95", "95 or 96", "95/"]),
        (1000, ["1000", "1e3"], ["1,000", "1.000"]),
    ],
)
def test_a_number_may_be_written_as_text(expected, right, wrong):
    part = number("x", expected)
    assert [text for text in right + wrong if part.accepts(text)] == right
    assert "was read as" in part.judge(Namespace({"x": right[0]})).message


def test_a_choice_may_be_written_as_people_write_it():
    right = ["Model P", "P.", "(p)", "P)", "option p", "Answer: P", ["P"]]
    wrong = ["not P", "P or Q", "PQ", "Model Q", ["P", "Q"], "Model"]
    assert [text for text in right + wrong if choice("x", "P", ["P", "Q"]).accepts(text)] == right


def test_several_choices_may_be_too():
    right = ["A, C", "ca", "A and C.", ("C", "A"), {"a", "c"}]
    wrong = ["A", "ABC", "A or C", []]
    part = choice("x", ["A", "C"], list("ABCD"))
    assert [x for x in right + wrong if part.judge(Namespace({"x": x})).is_right] == right
