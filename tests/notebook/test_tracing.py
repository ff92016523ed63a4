import pytest

from autograder.notebook.tracing import Placed, behind, traced


@pytest.mark.parametrize(
    ("earlier", "own", "kept"),
    [
        ("X = 1", "a = X\nb = 2\nout = a", "a = X|out = a"),
        ("", "out = f(X)\nout = 0.9", "out = 0.9"),
        ("", "out = ...\nprint(out)\nplt.plot(out)\nout", ""),
        ("n = 2\nX = 1", "X = X * n\nout = X", "n = 2|X = X * n|out = X"),
        ("", "out = 0\nout += X", "out = 0|out += X"),
        ("", "s = S()\na = s.fit_transform(X)\nout = s", "s = S()|a = s.fit_transform(X)|out = s"),
        ("f = lambda: n", "n = X\nout = f()", "f = lambda: n|n = X|out = f()"),
        ("import numpy as np", "a = np.sum(X)\nout = np.e", "import numpy as np|out = np.e"),
    ],
)
def test_a_variable_is_traced_back_to_where_its_inputs_are_given(earlier, own, kept):
    cells = {1: earlier, 3: own}
    statements = [Placed(s, place, True) for place, text in cells.items() for s in traced(text)]
    found, _ = behind(["out"], statements, {"X": 2})
    assert "|".join(each.statement.source for each in found) == kept
