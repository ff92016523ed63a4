"""The cause of an error reaches the feedback from the child that ran the code."""

from dataclasses import replace

import pytest

from autograder.reports.feedback import feedback_page
from autograder.rules.standing import Standing
from tests.support import Work, exercise


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("\n\ndef total(x):\n    sum = sum(x)\n    return sum", 4, "hides the function `sum`"),
        ("def total(x)\n    return sum(x)", 1, "ends with a colon"),
        ("sums = [1].sum()\ntotal = sums", 1, "belongs to arrays"),
        ("def total(x):\n    n = None\n    return int(n)", 3, "Here `n` is None."),
    ],
)
def test_an_error_comes_first_with_its_line_and_cause(tiny, code, line, cause):
    result = tiny.grade("ann", Work(tiny.assignment, total=code).files).result
    first, second, third = exercise(result, "total").message.splitlines()[:3]
    assert first.startswith("Your code stopped with")
    assert second.startswith(f"In your `total` cell, line {line}:")
    assert cause in third


def test_an_error_that_stops_several_parts_is_on_the_page_once(tiny):
    result = tiny.grade("ann", Work(tiny.assignment, total="def total(x)").files).result
    total = exercise(result, "total")
    result = replace(result, exercises=[replace(total, parts=total.parts * 3)])
    assert feedback_page(Standing(result)).count("ends with a colon") == 1
