"""`sync` tells the author what is wrong with a declared cell, or what its checks cannot see."""

import pytest

from autograder.authoring.sync import plan_sync
from tests.authoring.cells.support import CHAIN, make_wine


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("def f(Z):\n    n = len(Z)\n    return n", "`Z` is no variable of a provided"),
        ("def f(X):\n    return len(X)", "must end by returning the variables"),
        ("def f(X):\n    n = object()\n    return n", "`n` holds an object"),
        ("def f(X):\n    n = X.ndim\n    return n", "`n` stays the same when the data"),
    ],
)
def test_sync_tells_the_author(tmp_path, body, words):
    chain = f"from autograder.checks import exercise\n@exercise('F', points=1).cell\n{body}\n"
    synced = plan_sync(make_wine(tmp_path, chain, "X = np.arange(9.0) ** 2"), "wine")
    assert words in "\n".join([*synced.problems, *synced.notes])


def test_sync_refuses_to_hold_out_what_is_no_variable(tmp_path):
    chain = CHAIN.replace('held_out=["X_test"]', 'held_out=["X_val"]')
    problems = "\n".join(plan_sync(make_wine(tmp_path, chain), "wine").problems)
    assert "`held_out` names `X_val`, which is no variable" in problems


def test_a_refused_cell_is_not_reported_again_by_the_cells_that_need_it(tmp_path):
    cells = [
        "def a(X):\n    n, m = object(), X * 2\n    return n, m",
        "def b(m):\n    k = m + 1\n    return k",
        "def c(k):\n    j = k + 1\n    return j",
        "def d(Z):\n    z = Z + 1\n    return z",
    ]
    chain = "from autograder.checks import exercise\n"
    for number, body in enumerate(cells):
        chain += f"@exercise('F', points=1, id='f{number}').cell\n{body}\n"
    first, second = plan_sync(make_wine(tmp_path, chain, "X = np.arange(9.0)"), "wine").problems
    assert "`n` holds an object" in first
    assert "`Z` is no variable" in second
