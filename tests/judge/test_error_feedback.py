"""The cause of an error reaches the feedback from the child that ran the code."""

import pytest

from tests.support import Work, exercise


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("\n\ndef total(x):\n    sum = sum(x)\n    return sum", 4, "hides the function `sum`"),
        ("def total(x)\n    return sum(x)", 1, "ends with a colon"),
        ("sums = [1].sum()\ntotal = sums", 1, "belongs to arrays"),
    ],
)
def test_an_error_comes_first_with_its_line_and_cause(tiny, code, line, cause):
    result = tiny.grade("ann", Work(tiny.assignment, total=code).files).result
    first, second, third = exercise(result, "total").message.splitlines()[:3]
    assert first.startswith("Your code stopped with")
    assert second.startswith(f"In your `total` cell, line {line}:")
    assert cause in third
