"""The manual's chain of cells: synced, released, graded and audited."""

import itertools
import signal
from dataclasses import replace

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.release import released_files, sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from autograder.grading.startup import open_grader
from autograder.limits import Limits
from autograder.sandbox.forks import within_limits
from autograder.sandbox.launcher import can_fork
from tests.manual import examples_under
from tests.support import (
    Work,
    cell,
    exercise,
    make_tiny_course,
    marks,
    scores,
    slow,
    write_notebook,
)

DATA, CHAIN = examples_under("Cells that leave variables")
SETUP = "import numpy as np\nimport pandas as pd\nfrom wine_checks import check"
HALF_SCALED = 'scale.mistake("half", "Scale both.", {"scaler.transform(X_test)": "X_test.values"})'
FULL = {"split": 2, "scale": 4, "neighbours": 6, "mend": 3}


def make_wine(folder, chain=CHAIN, data=DATA):
    course = Course.at(make_tiny_course(folder))
    write_notebook(folder / "source/wine/wine.ipynb", [cell("setup", SETUP), cell("data", data)])
    (folder / "solutions/wine").mkdir()
    (folder / "solutions/wine/__init__.py").touch()
    (folder / "solutions/wine/chain.py").write_text(chain)
    return course


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    return synced_wine(tmp_path_factory.mktemp("wine"), CHAIN + HALF_SCALED)


@pytest.fixture(scope="module")
def grader(wine):
    with open_grader(wine, "wine") as grader:
        yield grader


SPLIT = """from sklearn.model_selection import train_test_split as cut
X_train, X_test, y_train, y_test = cut({}, test_size=0.3, random_state={})"""
BY_POSITION = """from sklearn.model_selection import train_test_split
a, b = train_test_split(np.arange(178), test_size=0.3, random_state=42)
X_train, X_test, y_train, y_test = X.iloc[a], X.iloc[b], y.iloc[a], y.iloc[b]"""
IN_PLACE = """from sklearn.preprocessing import StandardScaler
s = StandardScaler()
X_train = s.fit_transform(X_train)
X_test = s.transform(X_test)
print(X_train.mean())
train_scaled, test_scaled = X_train, X_test"""
KNN = """from sklearn.neighbors import KNeighborsClassifier as K
model = K({})
model.fit({}, y_train)
accuracy = {}"""
SCORE = "model.score(test_scaled, y_test)"
PIPELINE = """from sklearn import neighbors, pipeline, preprocessing
model = pipeline.make_pipeline(preprocessing.StandardScaler(), neighbors.KNeighborsClassifier(3))
accuracy = sum(model.fit(X_train, y_train).predict(X_test) == y.loc[X_test.index]) / 54"""
HELPER = """def share(label):
    return hits(label) / 54
def hits(label):
    return sum(1 for each in y_test if each == label)
baseline = share(1)"""
RELOADED = """from sklearn.datasets import load_wine
target = load_wine().target
baseline = np.mean(target[y_test.index] == 1)"""
LEAK = "There is a leak: `train_scaled` depends on the held-out rows of `X_test`"
SEED_42 = SPLIT.format("X, y", 42)
SAVES = """from sklearn.preprocessing import StandardScaler
def scaled(rows, path):
    result = StandardScaler().fit(X_train).transform(rows)
    np.savetxt(path, result)
    return result
train_scaled, test_scaled = scaled(X_train, "train.csv"), scaled(X_test, "test.csv")"""
FROM_FILE = "model.score(np.loadtxt('test.csv'), y_test)"
HALF_LEAKY = """mean, spread = X_train.mean(), X_train.std(ddof=0)
train_scaled, test_scaled = (X_train - mean) / spread, (X_test - X_test.mean()) / spread"""
ARRAYS = "baseline = np.mean(y_test[:, None] == np.bincount(y_train).argmax())"


@slow
@pytest.mark.parametrize(
    ("answers", "lost", "words"),
    [
        ({"split": SEED_42}, {"split": 0}, "The seed is 7.|costs you only once"),
        ({"split": "X_train = X_test = y_train = y_test = ..."}, {"split": 0}, "only once"),
        ({"scale": "train_scaled = 1 / 0"}, {"scale": 0}, "ZeroDivisionError"),
        ({"split": SPLIT.format("X.values, wines.target.values", 7), "mend": ARRAYS}, {}, ""),
        ({"split": SPLIT.format("X.values, y.values", 3), "mend": ARRAYS}, {"split": 0}, ""),
        ({"split": BY_POSITION, "mend": "baseline = np.mean(y.iloc[b] == 1)"}, {"split": 0}, ""),
        ({"scale": IN_PLACE, "neighbours": KNN.format(3, "X_train", SCORE)}, {}, ""),
        ({"split": SEED_42, "scale": IN_PLACE, "mend": HELPER}, {"split": 0}, ""),
        ({"mend": "y_test = y_train\nbaseline = (y_test == 1).mean()"}, {"mend": 0}, ""),
        ({"mend": "baseline = y_test.value_counts().max() / 54"}, {"mend": 0}, "Choose the class"),
        (
            {"split": "", "neighbours": KNN.format(40, "train_scaled", SCORE)},
            {"split": 0, "neighbours": 0},
            "not right with the right values either",
        ),
        (
            {"scale": IN_PLACE.replace("s.fit_transform(", "s.fit(X).transform(")},
            {"scale": 0},
            LEAK,
        ),
        (
            {"mend": "baseline = (y_test == y.mode()[0]).mean()"},
            {"mend": 0},
            "a leak: `baseline`|reads `y`, with",
        ),
        (
            {"scale": "train_scaled, test_scaled = 2 * X_train, X_test"},
            {"scale": 0},
            "Scale both.\nCheck `train_scaled` too.",
        ),
        ({"scale": HALF_LEAKY}, {"scale": 0}, "A leak costs the whole cell."),
        ({"scale": SAVES, "neighbours": KNN.format(3, "train_scaled", FROM_FILE)}, {}, ""),
        (
            {"split": SPLIT.format("X, y", 7).replace("0.3", "0.6")},
            {"split": 0},
            "`X_train` should have 124 rows, but it has 71.\nCheck the rows of `X_test`, ",
        ),
        ({"neighbours": PIPELINE, "mend": RELOADED}, {}, ""),
        ({"split": SEED_42, "neighbours": PIPELINE}, {"split": 0}, ""),
        (
            {"split": SEED_42, "neighbours": KNN.format(3, "X_train", SCORE)},
            {"split": 0, "neighbours": 0},
            "`model` is not the model that was asked for",
        ),
        (
            {"neighbours": KNN.format(3, "train_scaled", "n = 52\naccuracy = n / 54")},
            {"neighbours": 3},
            "`accuracy` must be computed",
        ),
        (
            {"neighbours": KNN.format(3, "train_scaled", f"str({SCORE})")},
            {"neighbours": 3},
            "`accuracy` should be a single number",
        ),
        (
            {"split": SEED_42, "mend": "raise ValueError(len(y_test) and y_test.index[0])"},
            {"split": 0, "mend": 0},
            "ValueError: 19",  # the student's own first test row, and not ours
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_chain_earns_what_it_should(grader, answers, lost, words):
    result = grader.grade("s", Work(grader.assignment, **answers).files).result
    told = "\n".join(each.message for each in result.exercises)
    assert scores(result) == FULL | lost, told
    assert all(each in told for each in words.split("|")), told


def test_a_slip_is_laid_at_the_cell_that_made_it(grader):
    result = grader.grade("s", Work(grader.assignment, split=SEED_42).files).result
    told = exercise(result, "neighbours").message
    assert 'Your cell for "Split" did not leave the right `X_train`' in told
    assert "train_scaled" not in told


STRATIFIED = """from autograder.checks import exercise
@exercise("C", points=2, id="c").cell(held_out=["y_test"])
def c(y_train):
    commonest = y_train.mode()[0]
    return commonest"""
CUT = "cut({}, test_size=0.4, stratify=y, random_state=0)"


def test_a_stratified_split_may_be_made_again(tmp_path):
    data = f"{DATA}from sklearn.model_selection import train_test_split as cut\n"
    course = synced_wine(tmp_path, STRATIFIED, f"{data}y_train, y_test = {CUT.format('y')}")
    earned = {
        f"a, b = {CUT.format('y')}\ncommonest = a.mode()[0]": 2,
        f"commonest = wines.target[{CUT.format('np.arange(178)')}[0]].mode()[0]": 2,
        f"a, b = {CUT.format('y')}\ncommonest = pd.concat([a, y_test]).mode()[0]": 0,
        "commonest = y.mode()[0]": 0,
    }
    with open_grader(course, "wine") as grader:
        for code, mark in earned.items():
            assert marks(grader, Work(grader.assignment, c=code).files) == {"c": mark}, code


BASELINE = """from autograder.checks import exercise
@exercise("B", points=4, id="b").cell
def b(y_train, y_test):
    majority = y_train.mode()[0]
    chance = (y_test == majority).mean()
    rows = len(y_test)
    blank = np.zeros(len(y_test))
    return majority, chance, rows, blank"""
# The classes are made even, so that no other values move the baseline, whatever is drawn.
EVEN = """y_train = pd.Series([0, 1, 1, 1, 2] * 8)
y_test = pd.Series(np.resize(np.unique(y_train), 45))
counts, size = y_test.value_counts(), len(y_test)
y_test.to_csv("test.csv")"""
DUMMY = """from sklearn.dummy import DummyClassifier
chance = DummyClassifier().fit(np.zeros((40, 1)), y_train).score(np.zeros((45, 1)), y_test)"""


def test_a_result_that_only_fewer_rows_move_must_be_computed(tmp_path):
    course = synced_wine(tmp_path, f"import numpy as np\n{BASELINE}", EVEN)
    right = "majority = y_train.mode()[0]\nrows = y_test.size\n"
    right += "blank = np.zeros(45)\nchance = np.mean(y_test == majority)\n"
    earned = {
        "chance = 15 / 45": 3,
        "hits = 15\nchance = hits / 45\nrows = 45": 2,
        DUMMY: 4,
        "chance = sum(label == majority for label in y_test) / 45": 4,
        "chance = (y_test == 1).mean()": 4,
        "chance = counts[1] / 45\nrows = size": 4,
        "chance = (pd.read_csv('test.csv')['0'] == 1).sum() / 45": 4,
    }
    with open_grader(course, "wine") as grader:
        assert grader.assignment.exercises[0].parts[0].may_be_typed_in() == ["blank"]
        for code, mark in earned.items():
            assert marks(grader, Work(grader.assignment, b=right + code).files) == {"b": mark}, code


SMALL = """table = pd.read_csv("birds.csv")
X, y = table[["a", "b"]], table["kind"]"""
COUNTED = """from autograder.checks import exercise
@exercise("C", points=4, id="c").cell
def c(table, y):
    commonest = y.mode()[0]
    share = (y == commonest).mean()
    named = table["name"].nunique()
    latest = int(table["day"].str[5:7].mode()[0])
    return commonest, share, named, latest"""
COMPUTED = """commonest, named = y.mode()[0], table.name.nunique()
share = y.value_counts(normalize=True).max()
latest = int(table.day.str[5:7].mode()[0])
"""
AGAIN = "again = pd.read_csv('birds.csv'{})\n"
BY_HAND = "import csv\nwith open('birds.csv') as f:\n    rows = list(csv.DictReader(f))\n"


@pytest.fixture(scope="module")
def birds_grader(tmp_path_factory):
    course = make_wine(tmp_path_factory.mktemp("birds"), COUNTED, SMALL)
    rows = [f"n{n},{n / 7},{n % 5}.5,{'pqq'[n % 3]},2020-0{'443'[n % 3]}-01" for n in range(30)]
    (course.root / "source/wine/birds.csv").write_text("\n".join(["name,a,b,kind,day", *rows]))
    plan_sync(course, "wine").write()
    with open_grader(course, "wine") as grader:
        yield grader


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        (AGAIN.format("") + "share = 20 / len(again)", "share"),
        (BY_HAND + "share = 20 / len(rows)", "share"),
        (
            "def f():\n    rows = pd.read_csv('birds.csv')\n    return 'q'\ncommonest = f()",
            "commonest",
        ),
        ("commonest = 'q' if len(y) else None", "commonest"),
        ("latest = len(table) - 26", "latest"),
        (
            AGAIN.format("")
            + "commonest = again.kind.mode()[0]\nshare = sum(again.kind == 'q') / 30",
            "",
        ),
        (AGAIN.format(", index_col='kind'") + "share = sum(again.index == 'q') / 30", ""),
        (
            AGAIN.format(", parse_dates=['day']")
            + "latest = int(again.day.dt.month.quantile(0.5))",
            "",
        ),
        (BY_HAND + "share = sum(row['kind'] == 'q' for row in rows) / 30", ""),
        ("from pandas import read_csv as get\nshare = sum(get('birds.csv').kind == 'q') / 30", ""),
        ("text = open('birds.csv', 'rb').read()\nshare = text.count(b',q,') / 30", ""),
        ("named = table.shape[0]\ncommonest = 'q' if sum(y == 'q') > 15 else 'p'", ""),
    ],
    ids=lambda value: value[-40:],
)
def test_touching_the_data_does_not_hide_a_typed_result(birds_grader, code, typed):
    work = Work(birds_grader.assignment, c=COMPUTED + code)
    marked = exercise(birds_grader.grade("s", work.files).result, "c")
    assert marked.score == (3 if typed else 4), marked.message
    assert (f"`{typed}` must be computed" in marked.message) == bool(typed)


FOLDS = """from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier as K
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler as S
"""
FOLDED = f"""{FOLDS}from autograder.checks import exercise
@exercise("F", points=2, id="f").cell
def f(X, y):
    scores = cross_val_score(make_pipeline(S(), K(1)), X, y, cv=2)
    count = len(scores)
    return {{}}"""
APART = """X = np.random.default_rng(0).normal(size=(60, 2)).cumsum(axis=0) / 50
y = np.arange(60) % 2
X[:, 0] += y / 2"""
FOLD_BY_FOLD = """scores = []
for a, b in StratifiedKFold(2).split(X, y):
    Z = (X - X[{0}].mean(0)) / X[{0}].std(0)
    scores.append(K(1).fit(Z[a], y[a]).score(Z[b], y[b]))"""


@slow
def test_a_leak_between_folds_costs_the_cell_though_no_one_listed_it(tmp_path):
    course = synced_wine(tmp_path, FOLDED.format("scores, count"), FOLDS + APART)
    earned = {
        "scores = cross_val_score(K(1), S().fit_transform(X), y, cv=2)": 0,
        FOLD_BY_FOLD.format(":"): 0,
        FOLD_BY_FOLD.format("a"): 2,
        "scores = cross_val_score(make_pipeline(S(), K(1)), S().fit_transform(X), y, cv=2)": 2,
    }
    with open_grader(course, "wine") as grader:
        for code, mark in earned.items():
            work = Work(grader.assignment, f=f"{code}\ncount = 2")
            marked = exercise(grader.grade("s", work.files).result, "f")
            assert (marked.score, "between the folds" in marked.message) == (mark, not mark), code


def test_sync_says_when_no_variable_would_show_a_leak_between_folds(tmp_path):
    synced = plan_sync(make_wine(tmp_path, FOLDED.format("count"), APART), "wine")
    assert "have the cell leave the folds' scores too" in "\n".join(synced.notes)


def test_an_answer_may_stand_in_added_cells_and_its_names_be_used_again(grader):
    work = Work(grader.assignment, split=SEED_42, mend="baseline = count / len(y_test)")
    work.add("count = (y_test == y_train.mode()[0]).sum()", after="neighbours_check")
    work.add("X_train = y_test = model = baseline = None")
    assert marks(grader, work.files) == FULL | {"split": 0}


@pytest.mark.parametrize(
    ("keep", "fetch"),
    [("np.kept = rows", "np.kept"), ("np.save('kept', rows)", "np.load('kept.npy')")],
)
def test_a_cell_earns_nothing_from_the_values_that_a_later_one_was_run_on(grader, keep, fetch):
    keeper = f"def kept(rows):\n    {keep}\n    return rows\n"
    later = keeper + KNN.format(3, "kept(train_scaled)", SCORE)
    work = Work(grader.assignment, scale="train_scaled = test_scaled = None", neighbours=later)
    work.add(f"train_scaled = {fetch}")
    assert marks(grader, work.files) == FULL | {"scale": 0}


@pytest.mark.skipif(not can_fork(), reason="the work is then done in this process")
@pytest.mark.parametrize(
    ("work", "result"),
    [
        (lambda: {"rows": list(range(100_000))}, {"rows": list(range(100_000))}),
        (lambda: 1 / 0, None),
        (lambda: signal.raise_signal(signal.SIGKILL), None),
        (lambda: sum(itertools.repeat(1)), None),  # which no handler in Python can interrupt
        (lambda: len(bytes(2**30)), None),
    ],
)
def test_a_reference_on_odd_data_cannot_hang_or_crash_the_judge(work, result):
    assert within_limits(work, Limits(exercise_seconds=0.3, memory_mb=200)) == result


def test_students_get_stubs_and_starting_code_but_no_data(grader):
    blank = Work(grader.assignment, blank=True)
    assert blank["neighbours"]["source"] == "model = ...\naccuracy = ..."
    assert blank["mend"]["source"].endswith("\nbaseline = (y_train == commonest).mean()")
    assert len(released_files(grader.assignment)["wine_checks.py"]) < 2000
    blank["mend"]["source"] += "\nprint(baseline)"
    blank["split"]["source"] = SPLIT.format("X, y", 7)
    assert exercise(grader.grade("s", blank.files).result, "mend").mistake == "on-the-training-rows"


@slow
def test_the_example_passes_its_audit(wine):
    with sound_grader(wine, "wine") as grader:
        found = audit(wine, grader)
    assert (found.problems, found.mistakes, found.alternatives) == ([], 4, 1)
    assert found.mutants > 10


MODELS = """from sklearn.neighbors import KNeighborsClassifier as K
from sklearn.naive_bayes import GaussianNB
from autograder.checks import exercise
exercise("K", points=1, id="k").number("k", 3)

@exercise("Fit", points=2, id="fit").cell
def fit(X, y, k):
    models = {"knn": (K(k).fit(X, y), k), "bayes": GaussianNB().fit(X, y)}
    return models

fit.mistake("no-labels", "Give `fit` the labels too.", {"NB().fit(X, y)": "NB().fit(X)"})

@exercise("Score", points=4, id="score").cell
def score(models, X, y):
    accuracy = models["knn"][0].score(X, y)
    return accuracy
"""
FIT = """from sklearn import naive_bayes, neighbors
knn = neighbors.KNeighborsClassifier({}).fit(X, y)
models = dict({}=naive_bayes.GaussianNB().fit({}), knn=[knn, k])"""


@pytest.fixture(scope="module")
def models_grader(tmp_path_factory):
    with sound_grader(synced_wine(tmp_path_factory.mktemp("models"), MODELS), "wine") as grader:
        yield grader


@pytest.mark.parametrize(
    ("answers", "lost", "words"),
    [
        ({"fit": FIT.format("k", "bayes", "X, y")}, {}, ""),
        ({"fit": FIT.format(9, "bayes", "X, y")}, {"fit": 0}, "[0]` is not the model"),
        ({"fit": FIT.format(3, "nb", "X, y")}, {"fit": 0}, "does not have the keys"),
        ({"fit": FIT.format(3, "bayes", "X")}, {"fit": 0}, "Give `fit` the labels too."),
        ({"fit": FIT.format(3, "bayes", "X, z")}, {"fit": 0}, "NameError"),
        ({"k": "k = 9"}, {"k": 0}, "did not leave the right `k`"),
        ({"k": "k = ..."}, {"k": 0}, "did not leave the right `k`"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_cell_takes_a_typed_answer_and_leaves_several_models(models_grader, answers, lost, words):
    result = models_grader.grade("s", Work(models_grader.assignment, **answers).files).result
    told = "\n".join(each.message for each in result.exercises)
    assert scores(result) == {"k": 1, "fit": 2, "score": 4} | lost, told
    assert words in told


def synced_wine(folder, chain, data=DATA):
    course = make_wine(folder, chain, data)
    synced = plan_sync(course, "wine")
    synced.problems.refuse()
    synced.write()
    return course


ROWS = 'rows = pd.DataFrame({"a": range(3400), "b": 0.5})'
LARGE = f"import pandas as pd\nfrom autograder.checks import exercise\n{ROWS}\n"
DOUBLED = "t = rows.copy()\nt['c'] = t.a * 2"


@pytest.mark.parametrize(
    ("above", "value", "model"),
    [("", "rows.cumsum()", "t = rows.cumsum()"), (f"unused = 1\n{DOUBLED}", "t", DOUBLED)],
)
def test_a_large_value_releases_as_the_code_that_computes_it(tmp_path, above, value, model):
    chain = f'{LARGE}{above}\nexercise("F", points=1, id="f").value("t", {value})'
    with sound_grader(synced_wine(tmp_path, chain, ROWS), "wine") as grader:
        assert f"SOLUTION\n{model}\n###" in grader.assignment.exercises[0].answer.model
        files = released_files(grader.assignment)
        assert len(files["wine.ipynb"] + files["wine_checks.py"]) < 10_000


def test_a_large_value_that_the_notebook_cannot_compute_is_refused(tmp_path):
    chain = f'{LARGE}for t in [rows]:\n    exercise("F", points=1).value("t", t)'
    (problem,) = plan_sync(make_wine(tmp_path, chain), "wine").problems
    assert "Declare the code that computes it with `.cell`" in problem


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


def test_a_leak_is_named_in_one_of_several_models(tmp_path):
    code = "from sklearn.preprocessing import MinMaxScaler as M\n{}scalers = dict(low=M().fit({}))"
    chain = f"""from autograder.checks import exercise
@exercise("S", points=2, id="s").cell(held_out=["B"])
def s(A, B):
    {code.format("    ", "A")}
    return scalers"""
    course = synced_wine(tmp_path, chain, f"{DATA}A, B = X[::2], X[1::2]")
    with open_grader(course, "wine") as grader:
        result = grader.grade("s", Work(grader.assignment, s=code.format("", "X")).files).result
    assert "There is a leak: in `low` in `scalers`" in exercise(result, "s").message


SLOW_SCALING = """import time
def scaled(rows):
    until = time.process_time() + 0.25
    while time.process_time() < until or {}:
        pass
    return (rows - X_train.mean()) / X_train.std(ddof=0)
train_scaled, test_scaled = scaled(X_train), scaled(X_test)"""


@slow
@pytest.mark.parametrize("is_endless", ["False", "rows['alcohol'].max() > 15"])
def test_our_reruns_do_not_use_up_a_right_notebooks_time(grader, monkeypatch, is_endless):
    limits = replace(grader.sandbox.limits, exercise_seconds=1.5, submission_seconds=4.5)
    monkeypatch.setattr(grader.sandbox, "limits", limits)
    work = Work(grader.assignment, scale=SLOW_SCALING.format(is_endless))
    assert scores(grader.grade("ann", work.files).result) == FULL
