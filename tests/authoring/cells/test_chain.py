"""The manual's chain of cells: synced, released, graded and audited."""

from dataclasses import replace

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.release import released_files, sound_grader
from autograder.grading.startup import open_grader
from tests.authoring.cells.support import CHAIN, synced_wine
from tests.support import Work, exercise, marks, scores, slow

HALF_SCALED = 'scale.mistake("half", "Scale both.", {"scaler.transform(X_test)": "X_test.values"})'
FULL = {"split": 2, "scale": 4, "neighbours": 6, "mend": 3}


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
        (
            {"neighbours": KNN.format(3, "train_scaled", f"round({SCORE}, 2)")},
            {"neighbours": 3},
            "Did you round `accuracy`?",
        ),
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
    work = Work(grader.assignment, split=SEED_42, mend="")
    result = grader.grade("s", work.files).result
    told = exercise(result, "neighbours").message
    assert 'Your cell for "Split" did not leave the right `X_train`' in told
    assert "train_scaled" not in told


def test_an_answer_may_stand_in_added_cells_and_its_names_be_used_again(grader):
    work = Work(grader.assignment, split=SEED_42, mend="baseline = count / len(y_test)")
    work.add("count = (y_test == y_train.mode()[0]).sum()", after="neighbours_check")
    work.add("X_train = y_test = model = baseline = None")
    assert marks(grader, work.files) == FULL | {"split": 0}


KEEPS = """def kept(train, test):
    np.kept = train
    np.save("kept", test)
    return train
"""


def test_a_cell_earns_nothing_from_the_values_that_a_later_one_was_run_on(grader):
    later = KEEPS + KNN.format(3, "kept(train_scaled, test_scaled)", SCORE)
    answers = {"scale": "train_scaled = test_scaled = None", "neighbours": later, "mend": ""}
    work = Work(grader.assignment, **answers)
    work.add("train_scaled = np.kept").add("test_scaled = np.load('kept.npy')")
    assert marks(grader, work.files) == FULL | {"scale": 0, "mend": 0}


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
