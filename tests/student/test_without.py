"""What `without=` counts as the use of a library or a loop, and what it leaves alone."""

import cProfile
import sys
import types

import numpy as np
import pytest

from autograder.student import Wrong
from autograder.student.probes import Probe, Used, run_on_copies
from autograder.student.without import Without

ABOVE = """import functools, numpy as np, pandas as pd, scipy.special, scipy.stats, sklearn.metrics
from scipy.special import expit as squash
from sklearn.metrics import mean_squared_error as mse
from sklearn.linear_model import LinearRegression
from numpy.linalg import lstsq as solve
import rain_lesson
fitted = LinearRegression().fit([[0], [1]], [0, 1])
each = np.vectorize(abs)
def looping(x):
    for item in x: pass
def checking(x): return mse(x, x)
"""
LESSON = "from sklearn.metrics import r2_score\ndef given(x): return [r2_score(x, x) for _ in x]"


@pytest.fixture(autouse=True)
def lesson(monkeypatch):
    module = types.ModuleType("rain_lesson")
    exec(LESSON, vars(module))
    monkeypatch.setitem(sys.modules, "rain_lesson", module)


@pytest.fixture(autouse=True)
def short_watch(monkeypatch):
    monkeypatch.setattr("autograder.student.without.MOST_CALLS", 1000)
    monkeypatch.setattr("autograder.student.without.MOST_STEPS", 1000)


def complaint(name, code):
    names = {"__name__": "__main__"}
    is_whole = code.startswith(("f =", "class", "@"))
    exec(ABOVE + (code if is_whole else "def f(x):\n " + code.replace("\n", "\n ")), names)
    tried = Used(names["use"], names["f"]) if "use" in names else names["f"]
    hooks = sys.gettrace(), sys.getprofile()
    try:
        run_on_copies(Probe(without=Without((name,), "rain_")), tried, [np.array([1.0, 2.0])])
    except Wrong as wrong:
        return str(wrong)
    finally:
        assert (sys.gettrace(), sys.getprofile()) == hooks
    return ""


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("sklearn", "mse(x, x)", "`f` uses `mean_squared_error` from `sklearn`"),
        ("sklearn", "checking(x)", "`checking` uses"),
        ("sklearn", "for _ in range(2000): len(x)\nmse(x, x)", "`sklearn`"),
        ("sklearn", "for _ in range(2000): len(x)\nchecking(x)", "`checking` uses"),
        ("scipy", "for _ in range(2000): len(x)\nsquash(x)", "`expit`"),
        ("numpy.std", "for _ in range(2000): len(x)\nx.std()", "`numpy.std`"),
        (
            "scipy",
            "class f:\n def __init__(self, x):\n  for _ in range(2000): len(x)\n  self.end(x)\n"
            " def end(self, x): squash(x)",
            "`f.end` uses",
        ),
        ("sklearn", "LinearRegression()", "`LinearRegression` from"),
        ("sklearn", "fitted.predict([[1]])", "`sklearn`"),
        ("sklearn", "getattr(__import__('sklearn').metrics, 'r2_score')(x, x)", "`sklearn`"),
        ("sklearn", "try: mse(x, x)\nexcept BaseException: pass", "`sklearn`"),
        ("sklearn", "f = functools.partial(mse, [1, 2])", "`sklearn`"),
        ("sklearn", "class f(LinearRegression):\n def __init__(self, x): pass", "`fit` from"),
        ("sklearn.metrics.r2_score", "from sklearn.metrics import r2_score as r\nr(x, x)", "r2_"),
        ("sklearn.linear_model.LinearRegression", "LinearRegression()", "LinearRegression`"),
        ("scipy", "squash(x)", "`expit` from `scipy`"),
        ("scipy", "pd.Series(x).apply(squash)", "`expit`"),
        ("scipy.special", "import scipy.special as s\ns.expit(x)", "`expit`"),
        ("scipy.stats", "scipy.stats.norm.cdf(x)", "`scipy.stats`"),
        ("numpy.linalg.lstsq", "solve(x[:, None], x)", "uses `numpy.linalg.lstsq`, which"),
        ("numpy.linalg", "np.linalg.norm(x)", "`norm` from"),
        ("numpy.std", "(x + 1).std()", "`numpy.std`"),
        ("numpy.exp", "np.exp(x)", "`numpy.exp`"),
        ("numpy", "(x + 1).tolist()", "`tolist` from"),
        ("sorted", "sorted(x)", "`sorted`"),
        ("loops", "for item in x: pass", "a `for` loop"),
        ("loops", "while True: pass", "a `while` loop"),
        ("loops", "n = 2\nwhile n: n -= 1", "a `while` loop"),
        ("loops", "[item for item in x]", "a comprehension"),
        ("loops", "sum(item for item in x)", "a comprehension"),
        ("loops", "looping(x)", "`looping` uses a `for` loop"),
        ("loops", "list(map(abs, x))", "`map`, which is a loop"),
        ("loops", "each(x)", "`numpy.vectorize`"),
        ("loops", "f = np.vectorize(abs)", "`numpy.vectorize`"),
        ("loops", "f = np.frompyfunc(abs, 1, 1)", "`numpy.frompyfunc`"),
        ("loops", "np.apply_along_axis(np.sum, 0, x)", "`numpy.apply_along_axis`"),
        ("loops", "pd.Series(x).apply(abs)", "`pandas.Series.apply`"),
    ],
)
def test_a_forbidden_thing_is_found_under_any_name(name, code, words):
    assert words in complaint(name, code)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("sklearn", "np.mean(x), squash(x)"),
        ("sklearn", "import sklearn.metrics\nfrom sklearn import dummy"),
        ("sklearn", "return mse(x, x) if x is None else 0"),
        ("sklearn", "mse = np.mean\nmse(x)"),
        ("sklearn", "rain_lesson.given(x)"),
        ("scipy", "LinearRegression().fit(x[:, None], x), np.exp(x)"),
        ("numpy.linalg.lstsq", "np.polyfit(x, x, 1), np.linalg.solve(np.eye(2), x)"),
        ("numpy.linalg", "np.dot(x, x), x @ x, np.sqrt(x)"),
        ("numpy", "isinstance(x, np.ndarray), sum(x), len(x)"),
        ("pandas", "isinstance(x, pd.DataFrame)"),
        ("max", "x.max(), np.max(x)"),
        ("loops", "np.stack([x, x]).sum(), mse(x, x), rain_lesson.given(x)"),
        ("loops", "try: x[5]\nexcept IndexError: x = 0\nwith np.errstate(): x += 1\nreturn x"),
        ("loops", "def unused():\n for item in x: pass"),
        ("loops", "return len(x) and f(x[1:])"),
        ("loops", "map = {1: 2}\npd.Series(x).map(map)"),
        ("loops", "f = lambda x: x\ndef use(f, x):\n for _ in x: looping(f(x))"),
    ],
)
def test_an_answer_that_keeps_the_rule_is_not_accused(name, code):
    assert complaint(name, code) == ""


def test_a_profiler_goes_on_after_the_watch():
    with cProfile.Profile() as profiler:
        with Without(("scipy",)).watching(None):
            pass
        sorted([])
    assert any("sorted" in str(entry.code) for entry in profiler.getstats())


def test_a_long_innocent_run_is_left_to_go_at_full_speed():
    code = "import sys\nfor _ in range(2000): len(x)\nassert sys.getprofile() is None"
    assert complaint("sklearn", code) == ""
