"""A result that was typed in earns nothing, and one that was computed keeps its marks."""

import pytest

from autograder.exercises.cells.literals import literal_in
from tests.authoring.cells.support import mark_of, result_of

BASELINE = """majority, length = even_train.mode()[0], even_test.size
blank = np.zeros(45)
"""
DUMMY = """from sklearn.dummy import DummyClassifier
dummy = DummyClassifier().fit(np.zeros((40, 1)), even_train)
chance = dummy.score(np.zeros((45, 1)), even_test)"""


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        ("hits = 15\nchance = hits / 45\nlength = 45", 2),
        ("with open('test.csv') as f:\n    chance = 15 / 45", 3),
        (DUMMY, 4),
        ("chance = sum(label == majority for label in even_test) / 45", 4),
        ("chance = (even_test == 1).mean()", 4),
        ("chance = counts[1] / 45\nlength = size", 4),
        ("chance = (pd.read_csv('test.csv')['0'] == 1).sum() / 45", 4),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_result_that_only_fewer_rows_move_must_be_computed(assorted, code, mark):
    assert mark_of(assorted, "baseline", BASELINE + code) == mark


def test_a_result_that_only_gets_shorter_may_be_typed_in(assorted):
    (baseline,) = (each for each in assorted.assignment.exercises if each.id == "baseline")
    assert baseline.parts[0].may_be_typed_in() == ["blank"]


COMPUTED = """commonest, named = kinds.mode()[0], table.name.nunique()
share = kinds.value_counts(normalize=True).max()
latest = int(table.day.str[5:7].mode()[0])
"""
AGAIN = "again = pd.read_csv('birds.csv'{})\n"
BY_HAND = "import csv\nwith open('birds.csv') as f:\n    rows = list(csv.DictReader(f))\n"
JSON = "import json\nwith open('birds.json') as f:\n    rows = json.load(f)\n"
NPZ = "with np.load('birds.npz') as arrays:\n    kind = arrays['kind']\n"
DRAWN = """def f():
    rng = np.random.default_rng(0)
    noise = 2 * rng.normal(size=30)
    return {}
share = f()"""
IN_A_FUNCTION = "def g():\n    rows = pd.read_csv('birds.csv')\n    return 'q'\ncommonest = g()"


# Each variable is judged by the statements behind it, so one notebook can try several ways.
@pytest.mark.parametrize(
    ("lines", "typed"),
    [
        (
            [AGAIN.format(""), "share = 20 / len(again)", IN_A_FUNCTION],
            "`commonest` and `share`",
        ),
        (
            [BY_HAND, "share = 20 / len(rows)", "commonest = 'q' if len(kinds) else None"],
            "`commonest` and `share`",
        ),
        (
            [
                JSON + "    again = pd.DataFrame(rows)\n    commonest = 'q'",
                DRAWN.format("20 / 30"),
                "latest = len(table) - 26",
            ],
            "`commonest`, `share` and `latest`",
        ),
    ],
    ids=["pandas", "csv", "json and chance"],
)
def test_touching_the_data_does_not_hide_a_typed_result(assorted, lines, typed):
    marked = result_of(assorted, "birds", "\n".join([COMPUTED, *lines]))
    assert marked.message.startswith(f"{typed} must be computed")
    assert marked.score == 4 - typed.count("`") / 2


@pytest.mark.parametrize(
    "lines",
    [
        [
            AGAIN.format("") + "commonest = again.kind.mode()[0]",
            "share = sum(again.kind == 'q') / 30",
        ],
        [
            AGAIN.format(", index_col='kind'") + "share = sum(again.index == 'q') / 30",
            AGAIN.format(", parse_dates=['day']") + "latest = int(again.day.dt.month.median())",
            "named = table.shape[0]",
            "commonest = 'q' if sum(kinds == 'q') > 15 else 'p'",
        ],
        [
            BY_HAND + "share = sum(row['kind'] == 'q' for row in rows) / 30",
            NPZ + "    commonest = 'q' if np.mean(kind == 'q') > 0.5 else 'p'",
        ],
        [
            "from pandas import read_csv as get\nshare = sum(get('birds.csv').kind == 'q') / 30",
            JSON + "    commonest = max('qp', key=[row['kind'] for row in rows].count)",
        ],
        ["text = open('birds.csv', 'rb').read()", "share = text.count(b',q,') / 30"],
        [DRAWN.format("np.mean(rng.permutation(['p', 'q', 'q'] * 10) == 'q')")],
    ],
    ids=lambda lines: lines[-1][-40:],
)
def test_a_result_may_be_computed_from_data_that_is_loaded_again(assorted, lines):
    assert mark_of(assorted, "birds", "\n".join([COMPUTED, *lines])) == 4


@pytest.mark.parametrize(
    "code",
    [
        "p, q = pd.read_csv('p.csv'), pd.read_csv('q.csv')\nshare = len(q) / (len(p) + len(q))",
        "with open('q.csv') as f:\n    share = (len(f.readlines()) - 1) / 30",
        "share = round(len(only_q) / len(table), 12)",
    ],
)
def test_a_result_may_be_counted_from_a_table_for_each_class(assorted, code):
    assert mark_of(assorted, "birds", COMPUTED + code) == 4


@pytest.mark.parametrize(
    ("code", "literal"),
    [
        ("with open(p) as f:\n n = 2\n rows = list(f)\n x = round(n / 3)", "round((2) / 3)"),
        ("rows, x = load(), np.array([1, -2])\nprint(x)", "np.array([1, -2])"),
        ("def f(p):\n with open(p) as g:\n  x = 'q'\n  return x\nx = f(path)", "(('q'))"),
        ("x = 2 / len(load())", None),
        ("x = 0\nfor row in load():\n x += 1", None),
        ("x = 'p'\nif load():\n x = 'q'", None),
        ("try:\n load().index(3)\n x = True\nexcept ValueError:\n pass", None),
        ("with suppress(ValueError):\n load().index(3)\n x = True", None),
        ("x = [0]\nsame = x\nsame[0] = load()", None),
        ("def f():\n if load():\n  return 'p'\n return 'q'\nx = f()", None),
        ("def f():\n global x\n x = load()\nx = 'q'\nf()", None),
        ("def f():\n return 1\ndef f():\n return load()\nx = f()", None),
        pytest.param("x = 0" + "\nx = x + x" * 60, None, id="doubled"),
        ("x = 1\nfrom data import x", None),
    ],
)
def test_a_value_is_written_out_only_if_no_data_can_decide_it(code, literal):
    assert literal_in("x", code) == literal
