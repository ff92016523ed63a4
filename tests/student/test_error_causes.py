"""A beginner's error gets its one true cause, or none."""

import linecache

import matplotlib
import pytest

from autograder.student.error_causes import cause_of, values_at
from autograder.words import headline

SET_UP = """
import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
y, X, numbers = np.array([0, 1, 1, 0]), np.arange(8.0).reshape(4, 2), [3, 1, 2]
table = pd.DataFrame({"city": list("abab"), "rain": [1.0, 2.5, 0, 4]}, index=[5, 6, 7, 8])
mask = y == 1
def accuracy(a, b): return np.mean(a == b)
"""
FIT = (
    "class M:\n def fit(self, y):\n  {}\n  return self\n def predict(self):\n  "
    "{}\nM().fit(y).predict()"
)
PLOT = "import matplotlib.pyplot as plt\n"
CAUSES = [
    (FIT.format("mean_ = y.mean()", "return self.mean_"), "`fit` sets `mean_` without `self.`"),
    (FIT.format("mean_ = y.mean()", "return mean_"), "`fit` sets `mean_` without `self.`"),
    (FIT.format("self.mean_ = 1", "return mean_"), "reaches it as `self.mean_`"),
    (FIT.format("self.mean_ = 1", "return self.mean"), "but it has `mean_`"),
    ("class M:\n def fit(X, y): pass\nM().fit(X, y)", "`def fit(self, X, y)`"),
    ("class M:\n def _init_(self, k): pass\nM(1)", "spelled `__init__`"),
    ("class M:\n def fit(self): self.a = 1\nM().fit().a", "End it with `return self`"),
    ("def f():\n accuracy = accuracy(y, y)\nf()", "hides the function `accuracy`"),
    ("accuracy = accuracy(y, y)\naccuracy(y, y)", "`accuracy` is the number 1.0"),
    ("sum = 0\nsum(numbers)", "hides the function `sum`"),
    ("def f():\n for n in y: total += n\nf()", "needs an earlier value of `total`"),
    ("def f():\n if len(y) > 9: best = 1\n return best\nf()", "no line that sets `best` had run"),
    ("def f():\n hits = 1\nf()\nhits", "exists only inside"),
    (
        "LinearRegression().fit(table[['rain']], y).predict(table.assign(city=1))",
        "fitted without `city`, which the table that it is now given still has",
    ),
    ("LinearRegression().fit(table[['rain']], y).predict(table[[]].assign(sun=1))", None),
    ("numbres", "there is a `numbers`"),
    ("X_train = 1\ny_train", None),
    ("score1 = 1\nscore2", None),
    ("zebra", None),
    ("pets = [cat, 'owl', 'cat']", 'it is written `"cat"`'),
    ("table.shift(1, freq=D)", 'it is written `"D"`'),
    ("scores = {'zebra': [zebra]}", None),
    ("np.std(y, 1)", "reads `1` as the axis"),
    ("y.max(1)", "reads `1` as the axis"),
    ("for i, label in ['x', 'y']: pass", "`enumerate(['x', 'y'])`"),
    ("table.rain.groupby('city')", "is a Series, so it has no column"),
    ("d = pd.date_range('2020', periods=2)\npd.Series(1, d[:1]).loc[d]", "`reindex` gives NaN"),
    ("answer = B", '`"B"`'),
    ("done = true", "`True`"),
    ("math.sqrt(2)", "`import math`"),
    ("numpy.mean(y)", "under the name `np`"),
    ("mean(y)", "`np.mean`"),
    ("Ridge()", "from sklearn.linear_model import Ridge"),
    ("table[rain]", '`table["rain"]`'),
    ("numbers.mean()", "`numbers` is a list"),
    ("y.append(1)", "belongs to lists"),
    ("y.median()", "`np.median(y)`"),
    ("y.values", "already"),
    ("y.length", "`len(y)`"),
    ("table['city'].upper()", ".str.upper"),
    ("(table\n .rain\n .maen())", "it has `mean`"),
    ("(table\n .sort_value('rain')\n .head())", "it has `sort_values`"),
    ("y.shape()", "takes no brackets"),
    ("y(0)", "square ones"),
    ("2(3 + 4)", "needs a `*`"),
    ("y.sum / 4", "`y.sum()`"),
    ("m = y.mean\ny - m", "`y.mean()`"),
    ("len[y]", "`len(...)`"),
    ("np.array[1, 2]", "`np.array(...)`"),
    ("d = {}\nfor k, v in d.items: pass", "`d.items()`"),
    ("LinearRegression.fit(X, y)", "`LinearRegression()`"),
    ("def f(): print(1)\nf() + 1", "`f` gives nothing back"),
    ("def f(): 1, 2\na, b = f()", "`f` gives nothing back"),
    ("def f(n):\n if n: return 1\nr = f(0)\nr + 1", "`f` gave None on this input"),
    ("s = numbers.sort()\ns[0]", "`numbers.sort` makes its change in place"),
    ("t = table.dropna(inplace=True)\nt.shape", "`inplace=True`"),
    ("best = None\nbest + 1", None),
    ("accuracy(y)", "gives 1 argument, but `accuracy` needs 2: `(a, b)`"),
    ("m = LinearRegression()\nm.fit(X)", "gives 1 argument"),
    ("LogisticRegression(max_itr=3)", "it has `max_iter`"),
    ("a, b = train_test_split(X, y)", "gives 4"),
    ("a, b = y.shape", "holds 1 value"),
    ("a, b = accuracy(y, y)", "gives one value"),
    ("d = {'abc': 1}\nfor k, v in d: pass", ".items()"),
    ("for a, b in y, y: pass", "`zip(y, y)`"),
    ("def mean(x): return mean(x)\nmean(1)", "calls itself"),
    ("model = LinearRegression()\nmodel.predict(X)", "`model` has not been fitted"),
    ("model = LinearRegression()\nmodel.coef_", "`model` has not been fitted"),
    ("model = LinearRegression().fit(X, y)\nmodel.classes_", None),
    ("0.5 ^ 2", "`**`"),
    ("for i in len(y): pass", "`range(len(y))`"),
    ("y[0][0]", "single number 0"),
    ("for i in range(4): numbers[i]", "from 0 to 2, but `i` is 3"),
    ("out = []\nout[0] = 1", ".append"),
    ("y.shape[1]", "only 1 dimension"),
    ("half = len(y) / 2\ny[:half]", "`//`"),
    ("range(len(y) * 0.5)", "`int(...)`"),
    ("for n in range(y): print(n)", "`for n in y`"),
    ("[numbers[i] for i in range(numbers)]", "`range(len(numbers))`"),
    ("for i in range(y): X[i]", "but `y` is an array of whole numbers with shape (4,)."),
    ("(y / 2)(X[:, 0])", "`(y / 2) * (...)`"),
    ("y(X[:, 0])", "call it like a function, but it is an array"),
    ("6 / numbers", "is a whole list"),
    ("np.mean + 1", "`np.mean(...)`"),
    ("X[:, 0] ^ mask", None),
    ("mask - mask", "`mask.astype(int) - mask.astype(int)`"),
    ("best = X.max(axis=1)\ny[best]", "`argmax`"),
    ("import math\nmath.sqrt(y**2)", "`math.sqrt` takes one number"),
    ("target = 'rain'\ntable['target']", "`table[target]`"),
    ("table.groupby('city')[table.rain]", "take names of columns"),
    ("table.iloc[:'2020']", "no names or dates"),
    ("table['rain'][-1]", ".iloc[-1]"),
    ("a, b, c, d = train_test_split(X, y)\nLinearRegression().fit(a, b)", "test part of `X`"),
    (
        "from sklearn import compose, preprocessing\n"
        "steps = compose.make_column_transformer((preprocessing.OneHotEncoder(), 'city'))\n"
        "steps.fit(table)",
        "`['city']`",
    ),
    ("numbers / 2", "`np.array(numbers)`"),
    ("'n: ' + len(y)", "text"),
    ("numbers[y]", "one position at a time"),
    ("np.concatenate(y, y)", "`[y, y]`"),
    ("none = []\n1 / len(none)", "`none` is empty"),
    ("max(y[y > 5])", "is empty"),
    ("counts = {}\ncounts['a'] += 1", "no entry for 'a' yet"),
    ("table[not mask]", "write `~mask`"),
    ("table[not table['rain'].isna()]", "write `~table['rain'].isna()`"),
    ("y[y > 0 and y < 2]", "`(y > 0) & (y < 2)`"),
    ("table[(table.rain > 1) or (table.rain < 0)]", "`(table.rain > 1) | (table.rain < 0)`"),
    ("y[y == 1 & y == 0]", "`(y == 1) & (y == 0)`"),
    ("table[table.rain > 1 & table.rain < 3]", "needs brackets"),
    ("y[0 < y < 2]", "`(0 < y) & (y < 2)`"),
    ("if y == 1: pass", "`y == 1` holds 4 values"),
    ("if mask: pass", "`mask` holds 4 values"),
    ("if not y: pass", "`len(y) == 0`"),
    ("max(y, 0)", "np.maximum"),
    ("LinearRegression().fit(y, y)", "As one column"),
    ("LinearRegression().fit(table['rain'], y)", "to_frame"),
    ("LinearRegression().fit(y, X)", "The table goes first"),
    ("m = LinearRegression().fit(X, y)\nm.predict(X[0])", "As one row"),
    ("np.array(1, 2, 3)", None),
    ("y in [X]", None),
    ("table.loc(5)", "square brackets"),
    ("table.loc[0]", "has no row 0"),
    ("X[0, 5]", "no column 5"),
    ("for i, v in numbers: pass", "`enumerate(numbers)`"),
    ("for a, b, c in numbers: pass", "is one number"),
    ("def f():\n r = []\n for n in y: r = r.append(n)\nf()", "`r.append` makes its change"),
    ("def f(n):\n if n: return 1\nf(0) + 1", "`f` gave None"),
    ("LinearRegression().fit(X, y).predict(X[:, :1])", "fitted on 2 columns"),
    ("accuracy_score(y, y[:2])", "`y` has length 4 and `y[:2]` has length 2"),
    ("train_test_split(X[:3], y[:3], stratify=y)", "`stratify` needs one label"),
    ("LogisticRegression().fit(X, table['rain'])", "Classes are needed"),
    ("LinearRegression().fit(table, y)", "column 'city'"),
    ("X[0, 0] = np.nan\nLinearRegression().fit(X, y)", "1 missing value"),
    ("X - y", "shape (4, 2) and `y` has shape (4,)"),
    ("X @ y", "A product needs"),
    ("y[:3][mask]", "one entry for each row"),
    ("y[:, 0]", "only 1 dimension"),
    ("y.sum(axis=1)", "only 1 dimension"),
    ("np.zeros(2, 3)", "`np.zeros((2, 3))`"),
    ("table['Rain']", "it has 'rain'"),
    ("table['snow']", "Its columns are ['city', 'rain']"),
    ("table['city', 'rain']", "double brackets"),
    ("table[:, 0]", "`table.iloc[...]`"),
    ("table['rain'][0]", "Its labels are [5, 6, 7, 8]"),
    ("table.drop('city')", "`columns='city'`"),
    ("table.iloc[0, 'rain']", "no names or dates"),
    ("table['city'].dt.month", "pd.to_datetime"),
    ("table.mean()", "column 'city'"),
    (PLOT + "plt.gca().xlabel('x')", "`set_xlabel`"),
    (PLOT + "plt.set_title('x')", "`title`"),
    (PLOT + "ax = plt.subplots()\nax.plot(y)", "Unpack them"),
    (PLOT + "fig, ax = plt.subplots(1, 2)\nax.plot(y)", "array of 2 Axes"),
    (PLOT + "plt.plot(y, numbers)", "cannot be paired up"),
    ("raise ValueError('mine')", None),
    ("def f(x)\n return x", "ends with a colon"),
    ("if y[0] = 1:\n pass", "`==`"),
    ("1 + a = 2", None),
    ("if 1: pass\nelse if 2:\n pass", "`elif`"),
    ("share = 95%", "remainder"),
    ("a = “B”", "curly"),
    ("a = 2y", "between a number and a name"),
    ("def f():\nreturn 1", "indented line"),
    ("a = 1\n  b = 2", "further right"),
    ("return 1", "indented under its `def`"),
    ("a = 1 +* 2", None),
]


def cause_in(source, monkeypatch, find=cause_of):
    names = {}
    exec(SET_UP, names)
    entry = (len(source), None, source.splitlines(keepends=True), "cell")
    monkeypatch.setitem(linecache.cache, "cell", entry)
    with pytest.raises(Exception) as caught:  # noqa: B017, PT011
        exec(compile(source, "cell", "exec"), names)
    return find(caught.value, "cell".__eq__, names)


@pytest.fixture(scope="module", autouse=True)
def no_windows():
    matplotlib.use("agg")
    yield
    matplotlib.pyplot.close("all") if hasattr(matplotlib, "pyplot") else None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("source", "words"), CAUSES)
def test_an_error_gets_its_cause_or_none(source, words, monkeypatch):
    cause = cause_in(source, monkeypatch)
    assert words in cause if words else cause == ""


def test_finding_a_cause_runs_none_of_the_students_code(monkeypatch, capsys):
    source = (
        "class M:\n @property\n def rows(self):\n  print('ran')\n  return [1]\nm = M()\nm.rows[4]"
    )
    assert cause_in(source, monkeypatch) == ""
    assert capsys.readouterr().out == "ran\n"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (
            "size = len(y) + 1\nX.reshape(size)",
            "Here `size` is the number 5. It comes from `size = len(y) + 1`.\n"
            "Here `X` is an array of floats with shape (4, 2).",
        ),
        ("int([y for y in numbers])", "Here `numbers` is a list of 3 items."),
        ("raise ValueError(y)", ""),
        ("a = 1 +* 2", ""),
    ],
)
def test_the_variables_of_the_failed_expression_are_described(source, said, monkeypatch):
    assert cause_in(source, monkeypatch, values_at) == said


def test_a_long_message_is_cut_unless_it_is_a_checks():
    message = "The input has gaps. Some " + "long " * 40 + "advice follows."
    assert headline("ValueError", message) == "ValueError: The input has gaps."
    assert headline("AssertionError", message).endswith(message)
