"""The manual's challenge is synced, audited and graded in the sandbox."""

import importlib
from dataclasses import asdict
from pathlib import Path

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.new import new_exercise
from autograder.authoring.sync import plan_sync
from autograder.course.portable import portable_course
from autograder.course.settings import Course
from autograder.course.starter import make_course
from autograder.exercises.challenge.part import FAILED_ON_SEALED
from autograder.grading.startup import open_grader
from autograder.loading.importing import importing_from
from tests.manual import examples_under
from tests.support import CONFIG, Work, cell, exercise, read_cells, slow, write_notebook

DATA, PRICE = examples_under("Challenges")
KEY = "solutions/homes/sealed.key"
READS_A_FILE = "from pathlib import Path\nROOMS = Path('rooms.csv').read_text()\n"
BOOSTED = """from sklearn.ensemble import GradientBoostingRegressor
def fit_price(X, y):
    {}
    return GradientBoostingRegressor().fit(X, y)
"""


def homes(folder, price=PRICE):
    (folder / "source").mkdir(parents=True)
    (folder / "nbgrader_config.py").write_text(CONFIG + "c.Limits.memory_mb = 200\n")
    new_exercise(course := Course.at(folder), "homes", None)
    (folder / "source/homes/homes_data.py").write_text(DATA)
    (folder / "solutions/homes/price.py").write_text(price)
    return course


def sync(course):
    synced = plan_sync(course, "homes")
    synced.problems.refuse()
    synced.write()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    price = PRICE.replace("seconds=30", "seconds=3, memory_mb=600")
    course = homes(folder := tmp_path_factory.mktemp("homes"), price)
    (folder / "source/homes/homes_data.py").write_text(READS_A_FILE + DATA)
    (folder / "source/homes/rooms.csv").write_text("3")
    sync(course)
    return course


@pytest.fixture(scope="module")
def grader(course):
    with open_grader(course, "homes") as grader:
        yield grader


def graded(grader, price, **others):
    return grader.grade("synthetic", Work(grader.assignment, price=price, **others).files)


@slow
def test_the_manuals_challenge_passes_its_audit(course, grader):
    assert audit(course, grader).problems == []
    stub = grader.assignment.exercises[-1].answer.text
    assert stub.startswith("from homes_data import X, y, X_practice, y_practice\n")
    assert not plan_sync(course, "homes").files
    for stated in ("mean absolute error", "a straight line (67%)", "3 seconds", "600 MB"):
        assert stated in " ".join(stub.split())


@slow
def test_nothing_said_after_the_sealed_rows_is_kept(grader):
    talkative = """import warnings
class Model:
    def predict(self, X):
        if len(X) != 300:
            word = "SEEN"[::-1]
            print(word); warnings.warn(word); open("seen", "w").write(word)
            raise ValueError(word)
        return X[:, 0]
def fit_price(X, y):
    return Model()"""
    work = Work(grader.assignment, price=talkative).add("print(open('seen').read())")
    marked = grader.grade("synthetic", work.files)
    assert FAILED_ON_SEALED in exercise(marked.result, "price").message
    assert "NEES" not in f"{asdict(marked.result)} {marked.notebooks}"


@slow
def test_a_corrected_function_earns_no_bar(grader):
    fit = BOOSTED.format("y = y * 2 * share_above(np.array([1, 5]), 3)")
    wrong = "def share_above(values, limit):\n    return -1.0"
    assert exercise(graded(grader, fit).result, "price").score == 6
    assert exercise(graded(grader, fit, share_above=wrong).result, "price").score == 0


@slow
def test_a_regrade_gives_the_same_scores_without_a_seed(grader):
    fit = "rng = np.random.default_rng()\n" + BOOSTED.format("y = y + rng.normal(size=len(y))")
    first, second = (exercise(graded(grader, fit).result, "price").parts for _ in range(2))
    assert first[0].ladder.sealed and first == second


@slow
@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("np.empty(400_000_000, 'u1')", "Right."),
        ("np.empty(900_000_000, 'u1')", "the limit is 600 MB"),
        ("while True: pass", "after 3 seconds"),
    ],
)
def test_the_authors_limits_hold_in_place_of_the_courses(grader, line, told):
    assert told in exercise(graded(grader, BOOSTED.format(line)).result, "price").message


@slow
def test_the_self_check_repeats_the_provided_code_that_makes_the_rows(tmp_path):
    course = homes(tmp_path, DATA + PRICE.partition("\n")[2])
    (tmp_path / "source/homes/homes_data.py").unlink()
    assert "students do not have the `X` of `train`" in plan_sync(course, "homes").problems[0]

    cells = read_cells(path := tmp_path / "source/homes/homes.ipynb")
    write_notebook(path, [*cells[:2], cell("data", f"{DATA}unused = 1"), *cells[2:]])
    sync(course)
    checks = (tmp_path / "source/homes/homes_checks.py").read_text()
    assert "make_friedman1(400" in checks
    assert "unused" not in checks and "2000" not in checks


@slow
@pytest.mark.parametrize(
    ("above", "first"), [("import homes_data", "def fit_price"), ("X = 1", "import homes_data  #")]
)
def test_the_rows_are_not_imported_twice_or_over_a_variable(tmp_path, above, first):
    course = homes(tmp_path)
    cells = read_cells(path := tmp_path / "source/homes/homes.ipynb")
    write_notebook(path, [*cells[:2], cell("data", above), *cells[2:]])
    sync(course)
    sources = ("".join(each["source"]) for each in read_cells(path))
    assert next(text for text in sources if "def fit_price" in text).startswith(first)


def test_a_helper_is_imported_in_its_own_folder_and_solutions_is_not(tmp_path):
    course = homes(tmp_path, f"import os\n{PRICE}\nassert os.getcwd() == {str(Path.cwd())!r}")
    (tmp_path / "source/homes/homes_data.py").write_text(READS_A_FILE + DATA)
    (problem,) = plan_sync(course, "homes").problems
    assert "FileNotFoundError" in problem and "(source/homes/homes_data.py, line 2)" in problem
    (tmp_path / "source/homes/rooms.csv").write_text("3")
    with importing_from(course, "homes"):
        assert importlib.import_module("solutions.homes.price").X.shape == (400, 10)


def test_each_course_makes_one_key_which_its_copies_carry(tmp_path):
    keys = []
    for name in ("one", "two"):
        make_course(folder := tmp_path / name)
        assert not list(folder.rglob("sealed.key"))
        (folder / "source/homes").mkdir()
        write_notebook(folder / "source/homes/homes.ipynb", [])
        (folder / "solutions/homes").mkdir()
        (folder / "solutions/homes/price.py").write_text(PRICE)
        keys += [portable_course(Course.at(folder), "homes")[KEY] for _ in range(2)]
    assert keys[0] == keys[1] != keys[2] == keys[3]
