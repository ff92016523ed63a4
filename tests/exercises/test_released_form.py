"""Ordinary answers of every kind, through `function`, `number` and `choice`, in a real sandbox."""

import pytest

from autograder.course.settings import Course
from autograder.grading.startup import open_grader
from tests.hand_written import (
    make_hand_written_course,
)
from tests.support import Work, cell, exercise, slow

KEY = """
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder
from autograder.checks import KnownAnswers, case

FLATS = pd.DataFrame({"city": list("abab"), "size": [1.0, 2, 3, 5], "rent": [1.0, 3, 4, 9]})
TABLES = [case(FLATS), case(pd.concat([FLATS, FLATS.assign(rent=7.0)], ignore_index=True))]
PICKS = KnownAnswers()
PICKS.typed_right("c")
def square(x): return x * x
def predicted(fit, flats):
    model = fit(flats)
    return isinstance(model, Pipeline), len(model), type(model[-1]).__name__, model.predict(flats)
"""
# By name: the reference, which is the model answer too, and the rest of the hidden cell's call.
EXERCISES = {
    "scores": (
        "def scores(x): return {'mean': x.mean() / 3, 'all': x}",
        "[case(np.arange(3.0)), case(np.ones(4))]",
    ),
    "pairs": ("def pairs(n): return [('a', n / 3)]", "[case(2), case(7)]"),
    "table": ("def table(t): return t.groupby('city', as_index=False).sum()", "TABLES"),
    "means": ("def means(t): return t.groupby('city').rent.mean()", "TABLES"),
    "seen": ("def seen(a): return set(a), float('nan')", "[case([1, 1, 2]), case([3, 4, 4, 5])]"),
    "tuned": (
        "def tuned(model, rng, f): return model.fit_intercept, f(rng.integers(9))",
        "[case(LinearRegression(), np.random.default_rng(1), f) for f in (square, abs)]",
    ),
    "fit": (
        "def fit(t):\n    hot = make_column_transformer((OneHotEncoder(), ['city']))\n"
        "    return make_pipeline(hot, LinearRegression()).fit(t, t.rent)",
        "TABLES, use=predicted",
    ),
    "Centroid": (
        "class Centroid:\n    def of(self, x): return np.mean(x) + 1",
        "[case([1, 1, 4]), case([0, 2, 5, 9])], use=lambda made, x: made().of(x)",
    ),
    "low": (
        "def low(x, y): return min(x) + len(y)",
        "[case([2, 1], np.array([np.nan])), case([7, 5, 6], [0])], keeps_arguments=True",
    ),
    "total": ("def total(*n): return sum(n)", "[case(1, 2, 4)]"),
    "mean": ("def mean(a, b): return total(a, b) / 2", "[case(1, 2)]"),
}
OTHERS = {
    "size": (
        "def size(x): return abs(x)",
        "function('size', size, [case(2)]), function('size', size, [case(-3), case(-8)])",
    ),
    "typed": ("p = 3e-5\npick = 'a'", "number('p', 3e-5), choice('pick', 'a', list('abc'), PICKS)"),
}


def cells_of(id, answer, parts):
    hidden = f"from autograder.checks import *\nfrom solutions.sums import *\ngrade({parts})"
    yield cell(id, f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION", solution=True)
    yield cell(f"{id}_check", f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS", points=2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    calls = {n: (code, f"function({n!r}, {n}, {rest})") for n, (code, rest) in EXERCISES.items()}
    cells = [cell("setup", KEY.partition("from autograder")[0])]
    cells += [made for id, pair in (calls | OTHERS).items() for made in cells_of(id, *pair)]
    folder = make_hand_written_course(tmp_path_factory.mktemp("ordinary"), cells=cells)
    references = [code for code, _ in (calls | OTHERS).values()]
    (folder / "solutions/sums.py").write_text(KEY + "\n".join(references))
    return folder


@pytest.fixture(scope="module")
def grader(folder):
    with open_grader(Course.at(folder), "sums") as grader:
        yield grader


@pytest.mark.parametrize(
    ("id", "answer", "score", "words"),
    [
        ("scores", "def scores(x): return {'all': list(x), 'mean': 1 / 3 + 1e-16}", 2, ""),
        ("scores", "def scores(x): return {'all': x, 'mean': 1}", 0, "The value for 'mean'"),
        ("pairs", "def pairs(n): return [('a', n * (1 / 3) + 1e-16)]", 2, ""),
        ("pairs", "def pairs(n): return [('a', str(n / 3))]", 0, "but it is the text"),
        (
            "table",
            "def table(t): return t.groupby('city').sum().reset_index().iloc[:, ::-1]",
            2,
            "",
        ),
        (
            "table",
            "def table(t): return t.groupby('city', as_index=False).sum().add_prefix('x')",
            0,
            "has no column `city`",
        ),
        ("means", "def means(t): return t.groupby('city').rent.mean()[::-1]", 2, ""),
        ("means", "def means(t): return pd.Series([2.5, 6], ['x', 'y'])", 0, "has no label `a`"),
        ("seen", "def seen(a): return frozenset(a), np.nan", 2, ""),
        ("seen", "def seen(a): return set(a), 0", 0, "should be nan"),
        ("tuned", "def tuned(model, rng, f): return True, f(0)", 0, "LinearRegression()"),
        ("fit", "def fit(t): return LinearRegression()", 0, "has no len"),
        ("Centroid", "class Centroid:\n    def of(self, x): return 1", 0, "with `[1, 1, 4]`"),
        ("low", "def low(x, y):\n    x.sort()\n    return x[0] + 1", 0, "changed an argument"),
        ("total", "def total(*n): return n[0]", 0, ""),
        ("size", "def size(x): return x", 1, "size(-3)"),
        ("typed", "p, pick = 0, 'c'", 1, "`p` is 0"),
        ("typed", "p, pick = -0.00001, 'b'", 0, ""),
        ("typed", "p, pick = 0.00003, 'A'", 2, ""),
    ],
)
def test_an_answer_earns_what_it_should_and_costs_nothing_elsewhere(
    grader, id, answer, score, words
):
    result = grader.grade("s", Work(grader.assignment, **{id: answer}).files).result
    assert (exercise(result, id).score, result.max_score - result.score) == (score, 2 - score)
    assert words in exercise(result, id).message


@slow
def test_a_class_and_two_parts_on_one_function_are_audited(folder, autograder, monkeypatch):
    monkeypatch.chdir(folder)
    printed = autograder("audit", expect=1).out
    # These cases are too few, and the audit says so. It must not stop, nor see free marks.
    problems = [line for line in printed.splitlines() if "✗" in line]
    assert [line for line in problems if "passes every case" not in line] == []
    assert "`Centroid` passes" not in printed and "`size` passes" not in printed


def test_a_result_that_cannot_be_compared_stops_the_release(course, autograder):
    answer = "def model(): return {'best': LinearRegression()}"
    make_hand_written_course(
        course, cells=list(cells_of("model", answer, "function('model', model, [case()])"))
    )
    (course / "solutions/sums.py").write_text(KEY + answer)
    printed = autograder("release", expect=2).err
    assert (
        "cell `model_check`" in printed and "LinearRegression, which cannot be compared" in printed
    )
