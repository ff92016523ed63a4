"""Several models in one variable, and a table too large to write out, release and grade."""

import pytest

from autograder.authoring.release import released_files, sound_grader
from autograder.authoring.sync import plan_sync
from tests.authoring.cells.support import make_wine, synced_wine
from tests.support import Work, scores

POINTS = """from sklearn import naive_bayes, neighbors
X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 3
"""
ROWS = 'rows = pd.DataFrame({"a": range(3400), "b": 0.5})'
LARGE = f"import pandas as pd\nfrom autograder.checks import exercise\n{ROWS}\n"
DOUBLED = "t = rows.copy()\nt['c'] = t.a * 2"
EXERCISES = f"""{LARGE}from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier as K

exercise("K", points=1, id="k").number("k", 3)

@exercise("Fit", points=2, id="fit").cell
def fit(X, y, k):
    models = {{"knn": (K(k).fit(X, y), k), "bayes": GaussianNB().fit(X, y)}}
    return models

fit.mistake("no-labels", "Give `fit` the labels too.", {{"NB().fit(X, y)": "NB().fit(X)"}})

@exercise("Score", points=4, id="score").cell
def score(models, X, y):
    accuracy = models["knn"][0].score(X, y)
    return accuracy

exercise("Sums", points=1, id="sums").value("s", rows.cumsum())
unused = 1
{DOUBLED}
exercise("Doubled", points=1, id="doubled").value("t", t)"""
FULL = {"k": 1, "fit": 2, "score": 4, "sums": 1, "doubled": 1}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    course = synced_wine(tmp_path_factory.mktemp("large"), EXERCISES, POINTS + ROWS)
    with sound_grader(course, "wine") as grader:
        yield grader


def test_a_large_value_releases_as_the_code_that_computes_it(grader):
    *_, sums, doubled = grader.assignment.exercises
    assert "SOLUTION\ns = rows.cumsum()\n###" in sums.answer.model
    assert f"SOLUTION\n{DOUBLED}\n###" in doubled.answer.model
    files = released_files(grader.assignment)
    assert len(files["wine.ipynb"] + files["wine_checks.py"]) < 15_000


def test_a_large_value_that_the_notebook_cannot_compute_is_refused(tmp_path):
    chain = f'{LARGE}for t in [rows]:\n    exercise("F", points=1).value("t", t)'
    (problem,) = plan_sync(make_wine(tmp_path, chain), "wine").problems
    assert "Declare the code that computes it with `.cell`" in problem


FIT = """from sklearn import naive_bayes, neighbors
knn = neighbors.KNeighborsClassifier({}).fit(X, y)
models = dict({}=naive_bayes.GaussianNB().fit({}), knn=[knn, k])"""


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
def test_a_cell_takes_a_typed_answer_and_leaves_several_models(grader, answers, lost, words):
    result = grader.grade("s", Work(grader.assignment, **answers).files).result
    told = "\n".join(each.message for each in result.exercises)
    assert scores(result) == FULL | lost, told
    assert words in told
