import pytest

from autograder.notebook.statements import read_from_outside, statements


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("\n%matplotlib inline\nx = 1", {"x": 2}),
        ("%%time\nx = 1", {"x": 1}),
        ("%time x = 1\nfiles = !ls", {"x": 0, "files": 1}),
        ("!echo it's (\nlen?\nx = (7\n  % 2\n  != 1)\ny = 1", {"x": 2, "y": 5}),
        ("if True:\n    !ls\nx = 1", {"x": 2}),
        ("\n>>> x = (1 +\n... 2)\n>>> y = 1", {"x": 1, "y": 3}),
        ("In [3]: def x():\n   ...:     pass", {"x": 0}),
        ("    x = 1\n    %who", {"x": 0}),
    ],
)
def test_a_name_is_found_at_its_own_line_beside_ipythons_syntax(source, lines):
    assert {name: s.lines[0] for s in statements(source) for name in s.binds} == lines


@pytest.mark.parametrize("source", ["x = = 1", "%who\ndef f(:", "This is a note, not code."])
def test_a_cell_that_ipython_cannot_read_has_no_statements(source):
    assert statements(source) is None


@pytest.mark.parametrize(
    ("source", "needed"),
    [
        ("tosses = 8\np = 2 / tosses", set()),
        ("p = 2 / tosses\ntosses = 8", {"tosses"}),
        ("tosses = tosses + 1\np = tosses", {"tosses"}),
        ("tosses += 1\np = tosses", {"tosses"}),
        ("if ready:\n    tosses = 8\np = tosses", {"ready", "tosses"}),
        ("counts[0] = 1\np = counts", {"counts"}),
        ("p = [wins * n for wins in counts]", {"n", "counts"}),
        ("p = [wins for wins in wins]", {"wins"}),
        ("p = [wins for wins in counts]\nq = wins", {"counts", "wins"}),
        ("def f(wins):\n    return wins / tosses", {"tosses"}),
    ],
)
def test_a_cell_needs_only_the_names_that_it_does_not_set_first(source, needed):
    assert read_from_outside(source) == needed
