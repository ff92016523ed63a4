"""In a chain that loads a file and ends with a Pipeline, a slip is charged and blamed only once."""

import pytest

from autograder.grading.startup import open_grader
from tests.authoring.cells.conftest import IMPORTS, data_files
from tests.authoring.cells.support import synced_wine
from tests.support import Work, exercise, marks, scores

CHAIN = """import pandas as pd
from sklearn.linear_model import Ridge
from autograder.checks import exercise

@exercise("Load", points=1, id="load").cell(ignore_index=True)
def load():
    walk = pd.read_csv("walk.csv")[5:]
    return walk

load.mistake("all-rows", "Leave out five rows.", {"[5:]": ""})

@exercise("Cut", points=1, id="parts").cell
def parts(walk):
    seen, unseen, known, _ = cut(walk[["a", "b"]], walk["side"], random_state=0)
    return seen, unseen, known

@exercise("Fit", points=1, id="fit").cell
def fit(seen, known):
    model = make_pipeline(S(), Ridge(2)).fit(seen, known)
    return model

@exercise("Guess", points=1, id="guess").cell
def guess(model, unseen):
    guesses = model.predict(unseen)
    return guesses
"""
RIGHT = dict.fromkeys(["load", "parts", "fit", "guess"], 1)
SCALER = "from sklearn.linear_model import Ridge\nscaler = S()\nrows = scaler.fit_transform(seen)\n"
BARE = SCALER + "model = Ridge(9).fit(rows, known)\nready = scaler.transform(unseen)"
WHOLE = SCALER + "model = make_pipeline(S(), Ridge(9)).fit(seen, known)"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    course = synced_wine(tmp_path_factory.mktemp("slips"), IMPORTS + CHAIN, IMPORTS, data_files())
    with open_grader(course, "wine") as grader:
        yield grader


@pytest.mark.parametrize(
    ("fit", "rows", "score"),
    [
        (BARE, "scaler.transform(unseen)", 1),
        (BARE, "ready", 1),
        (BARE, "scaler.fit_transform(unseen)", 0),
        (BARE, "rows", 0),
        (WHOLE, "scaler.transform(unseen)", 0),
    ],
    ids=["scaled here", "scaled above", "fitted again", "other rows", "scaled twice"],
)
def test_rows_may_be_prepared_for_ones_own_wrong_model(grader, fit, rows, score):
    work = Work(grader.assignment, fit=fit, guess=f"guesses = model.predict({rows})")
    assert marks(grader, work.files) == RIGHT | {"fit": 0, "guess": score}


ALIASED = "df = pd.read_csv('walk.csv')\nwalk = df\nP, side = df[['a', 'b']].values, df.side.values"
ON_ARRAYS = "seen, unseen, known, _ = cut(P, side, random_state={})\nwalk['more'] = 1"


@pytest.mark.parametrize(("seed", "rows", "score"), [(0, "unseen", 1), (1, "seen", 0)])
def test_later_cells_may_use_ones_own_names_and_types(grader, seed, rows, score):
    guess = f"guesses = model.predict({rows}[:, :2])"
    work = Work(grader.assignment, load=ALIASED, parts=ON_ARRAYS.format(seed), guess=guess)
    assert marks(grader, work.files) == RIGHT | {"load": 0, "parts": score, "guess": score}


def test_a_cell_that_reads_a_file_has_its_listed_mistakes_and_takes_the_blame(grader):
    work = Work(grader.assignment, load="walk = pd.read_csv('walk.csv')")
    result = grader.grade("s", work.files).result
    assert scores(result) == RIGHT | {"load": 0} and exercise(result, "load").mistake == "all-rows"
    assert 'for "Load" did not leave the right `walk`' in exercise(result, "guess").message


def test_a_cell_with_full_marks_is_never_blamed(grader):
    load = "walk = pd.read_csv('walk.csv')[5:].reset_index(drop=True)"
    result = grader.grade("s", Work(grader.assignment, load=load, fit=WHOLE).files).result
    assert scores(result) == RIGHT | {"fit": 0}
    blames = [each.id for each in result.exercises if "did not leave" in each.message]
    assert blames == ["guess"] and 'for "Fit"' in exercise(result, "guess").message
