"""A typed answer whose meaning is plain earns its marks, and one in doubt does not."""

import pytest

from autograder.checks import choice, number
from autograder.exercises.workspace import Namespace
from autograder.loading.option_texts import attach_option_texts


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (
            0.95,
            ["95%", " 95 % ", "342 / 360", "0.95", "0,95", ".95", "0.1 * 0.5 + 0.9 * 1"]
            + ["10% × 0,5 + 90%", "1 − 0.5^2 / 5", "(1 + 0.9) / 2 = 0.95"],
            ["95", "0.95%", "1/0", "9.5", "0.95 = 0.9", "0.9 0.05", "0.95 # or 1", "9**9**9"]
            + ["float(0.95)", "0.95, 0.9", "(-1) ** 0.5", "", "(" * 150],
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
    right = ["A, C", "ca", "A and C.", ("C", "A"), {"a", "c"}, ["A, C"], ["AC"], "['A', 'C']"]
    wrong = ["A", "ABC", "A or C", [], ["A or C"], ["A, C", "B"]]
    part = choice("x", ["A", "C"], list("ABCD"))
    assert [x for x in right + wrong if part.judge(Namespace({"x": x})).is_right] == right


@pytest.mark.parametrize(
    ("part", "value"),
    [
        (number("x", 9 / 128, between=(0, 1)), "9/128"),
        (number("x", 95, between=(50, 100)), "95%"),
        (choice("x", ["B", "C", "F"], list("ABCDEF")), ["B, C, F"]),
    ],
)
def test_the_self_check_reads_what_the_grader_accepts(part, value):
    names = {"x": value}

    def write(reader):
        names[reader.__name__] = reader
        return reader.__name__

    assert part.accepts(value)
    exec(part.form_check(write), names)
    assert part.accepts(names["x"])


LETTERS = "- **A.** The mean.\n- **B.** The median,\n  rounded.\n"


@pytest.mark.parametrize(
    ("prompt", "names", "quoted"),
    [
        (f"Which?\n\n{LETTERS}", "x", True),
        (f"`y`?\n\n- A) Yes\n- B) No\n\n`x`?\n\n{LETTERS}", "xy", True),
        (f"Set `x` and `y`.\n\n{LETTERS}", "xy", False),
        (f"Which?\n\n{LETTERS}\nOr:\n\n{LETTERS}", "x", False),
    ],
)
def test_feedback_quotes_a_pick_whose_text_is_not_in_doubt(prompt, names, quoted):
    parts = [choice(name, "A", ["A", "B"]) for name in names]
    attach_option_texts(prompt, parts)
    ending = " You picked:\nB. The median, rounded." if quoted else ""
    assert parts[0].judge_ours("b").message == f"`x` is 'B', which is not right.{ending}"
