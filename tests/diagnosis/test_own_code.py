"""What the diagnosis reads from a student's own code."""

import ast

import numpy as np
import pytest

from autograder.checks import case, function, number
from autograder.diagnosis.diagnosers import with_cause
from autograder.diagnosis.edits import edited_versions
from autograder.diagnosis.evidence import OwnCode
from autograder.diagnosis.lost_results import with_lost_result
from autograder.diagnosis.own_names import with_own_names
from autograder.exercises.workspace import Namespace


def own(body):
    source = f"def f(x): {body}"
    return OwnCode("cell", source, ast.parse(source), None)


def defined(source):
    exec(source, names := {"np": np})
    return names["f"]


@pytest.mark.parametrize(
    ("id", "body", "right"),
    [
        ("length-of-a-mask", "big = x > 1; return len(big)", 2),
        ("plus-for-join", "return x + x[1:]", [3, 1, 3, 1, 3]),
        ("caret-for-power", "return x ^ 2", [9, 1, 9]),
        ("value-as-axis", "return np.min(x[0], 0)", 0),
        ("whole-columns", "t = np.eye(2); c = [1, 0]; return t[:, c] + t[:, c]", [0, 0]),
        ("counts-not-asked-for", "values, counts = np.unique(x); return counts", [1, 2]),
        ("method-not-called", "return x.sum", 7),
        ("compared-not-assigned", "x[0] == 0; return x", [0, 1, 3]),
        ("one-list-two-names", "a = b = []; a.append(1); return b", []),
        ("comparison-not-shared", "return x[1] and x[0] == 3", False),
        ("comparison-not-shared", "return x[0] == 1 or 2", False),
    ],
)
def test_a_misreading_is_mended_by_its_edit(id, body, right):
    def is_right(source):
        try:
            return np.array_equal(defined(source)(np.array([3, 1, 3])), right)
        except ValueError:
            return False

    code = own(body)
    assert not is_right(code.source)
    assert any(is_right(source) for edit, source in edited_versions(code.tree) if edit.id == id)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print(x)", "has no `return` with a value, so it gives back None. `print` only"),
        ("return print(x)", "Return the value itself"),
        ("return x.sort()", "`sort` makes its change in place"),
        ("x = x.sort(); return x", "`sort` makes its change in place"),
        ("return {}.get(1)", "gives back None on every input"),
    ],
)
def test_none_is_put_down_to_its_true_cause(body, words):
    code = own(body)
    part = function("f", sorted, [case([2, 1]), case([5, 3, 4])])
    message = with_cause(part.judge(Namespace({"f": defined(code.source)})), code).message
    assert words in message and "?" not in message


@pytest.mark.parametrize(
    ("body", "name"),
    [("return train, test", " (your `test`)"), ("return *x, test", ""), ("return pair", "")],
)
def test_an_item_has_the_students_name_only_if_that_is_certain(body, name):
    told = with_own_names("Item 2 of the result is 3.", own(body), "f")
    assert told == f"Item 2 of the result{name} is 3."


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("return g(a, b, x)", "g(x, a, b)"),
        ("a, b, c, d = split(x, y); return fit(x, y)", "fit(a, c)"),
        ("return total / (n - 1)", "total / (len(x) - 1)"),
        ("return abs(x.mean())", "abs(x).mean()"),
    ],
)
def test_what_was_meant_is_among_the_edits(body, meant):
    assert any(meant in source for _, source in edited_versions(own(body).tree))


@pytest.mark.parametrize(
    ("body", "is_lost"),
    [
        ("\n x.dropna()\n return x", True),
        ("\n x.dropna(inplace=True)\n return x", False),
        ("\n x.sort()\n return x", False),
        ("\n x.dropna()\n return 1", False),
    ],
)
def test_a_result_is_called_lost_only_if_the_old_value_is_used_instead(body, is_lost):
    assert ("does not keep" in with_lost_result("", own(body))) == is_lost


@pytest.mark.parametrize(
    ("source", "is_told"),
    [("a = 3 + 4 / 2", True), ("n = 2\na = 7 / n * 1 + 1", False), ("n = 1\na = 7 / n + 1", True)],
)
def test_brackets_are_asked_about_only_if_they_mend_the_working(source, is_told):
    exec(source, names := {})
    code = OwnCode("cell", source, ast.parse(""), None)
    verdict = with_cause(number("a", 3.5).judge(Namespace(names)), code)
    assert (verdict.mistake == "brackets") == is_told
