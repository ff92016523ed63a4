"""Rules about method, and files as arguments, in the judge and in the self-check alike."""

import runpy

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.new import new_exercise
from autograder.authoring.release import released_files, sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from autograder.sandbox.session import Code, Session
from autograder.sandbox.watchdog import Clock
from tests.support import Work, cell, exercise, make_tiny_course, slow, write_notebook

HEAD = """import io
from pathlib import Path
import numpy as np
import pandas as pd
from autograder.checks import exercise
"""
EXERCISES = {
    "error": '''
@exercise("Error", points=2, without=["sklearn", "loops"])
def error(y: np.ndarray, guess: np.ndarray):
    """The mean squared error."""
    return np.mean((y - guess) ** 2)
error.example([1, 2], [1, 4])
error.case([1, 2, 7], [0, 4, 3])
error.case([3], [6])
error.equivalent("error: y - guess -> guess - y", "It is squared.")
@error.mistake
def looped(y, guess):
    """Subtract the whole arrays."""
    return np.mean([(a - b) ** 2 for a, b in zip(y, guess)])
''',
    "root": """
from .error import error
@exercise("Root", points=2, without=["sklearn", "loops"])
def root(y: np.ndarray, guess: np.ndarray):
    return np.sqrt(error(y, guess))
root.example([1, 2], [1, 4])
root.case([1, 2, 7], [0, 4, 3])
root.equivalent("root: error(y, guess) -> error(guess, y)", "It is symmetric.")
""",
    "step": '''
@exercise("Step", points=2, changes=["w"], keeps_arguments=True)
def step(w: np.ndarray, slope: np.ndarray):
    """Go down the slope."""
    w -= slope
step.example([1.0, 2.0], [1.0, 0.5])
step.case([1.0], [0.0])
step.case([1.0, 2.0, 3.0], slope=[4.0, 0.5, 1.0])
step.mistake("rebinds", "That makes a new array.", {"w -= ": "w = w - "})
''',
    "descend": """
from .step import step
@exercise("Descend", points=2)
def descend(start: np.ndarray):
    w = start.copy()
    step(w, w / 2)
    step(slope=w / 4, w=w)
    return w
descend.example([8.0, 16.0])
descend.case([1.0, 2.0, 3.0])
""",
    "further": """
from .descend import descend
@exercise("Further", points=2)
def further(start: np.ndarray):
    return descend(descend(start))
further.example([8.0, 16.0])
further.case([1.0, 2.0, 3.0])
""",
    "decay": """
def thrice(decay, w):
    for _ in range(3):
        decay(w)
    return w
@exercise("Decay", points=2, changes=["w"], without=["loops"], use=thrice)
def decay(w: np.ndarray):
    w -= 1
decay.example([1.0, 2.0])
decay.case([5.0, 0.0, 9.0])
""",
    "stack": """
def filled(Tally, values):
    tally = Tally()
    for value in values:
        tally.add(value)
    return tally.total()
@exercise("Tally", points=2, without=["sum"], use=filled)
class Tally:
    def __init__(self):
        self.so_far = 0
    def add(self, value):
        self.so_far += value
    def total(self):
        return self.so_far
Tally.example([1, 2])
Tally.case([4, 5, 9])
""",
    "small": """
@exercise("Small", points=2, dtypes=True)
def small(x: np.ndarray):
    return (x / 2).astype("float32"), pd.DataFrame({"x": x}, dtype="int8")
small.example([1, 2])
small.case([4, 6, 9])
""",
    "total": """
@exercise("Total", points=2, keeps_arguments=True)
def total(file):
    return pd.read_csv(file)["mm"].sum()
total.example("data/days.csv")
total.example(Path(__file__).parents[2] / "source/fit/data/days.csv")
total.example(io.BytesIO(b"mm\\n1\\n"))
total.example(io.StringIO("mm\\n2\\n"))
total.case(str(Path(__file__).parents[2] / "source/fit/data/days.csv"))
total.case(io.BytesIO(b"mm\\n5\\n6\\n"))
""",
    "double": """
from .total import total
@exercise("Double", points=2)
def double(file):
    return 2 * total(file)
double.example("data/days.csv")
double.case(Path("data/days.csv"))
double.case(io.BytesIO(b"mm\\n5\\n6\\n"))
""",
}


def course_with(root, exercises):
    course = Course.at(make_tiny_course(root))
    new_exercise(course, "fit", next(iter(exercises)))
    (root / "source/fit/data").mkdir()
    (root / "source/fit/data/days.csv").write_text("mm\n3\n4\n")
    for name, code in exercises.items():
        (root / f"solutions/fit/{name}.py").write_text(HEAD + code)
    return course


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    course = course_with(tmp_path_factory.mktemp("fit"), EXERCISES)
    synced = plan_sync(course, "fit")
    synced.problems.refuse()
    synced.write()
    return course


@pytest.fixture(scope="module")
def grader(fit):
    with sound_grader(fit, "fit") as grader:
        yield grader


MSE = "from sklearn.metrics import mean_squared_error as m\n"
SMALL = "def small(x): return {}, pd.DataFrame({{'x': x}}, dtype='{}')"
TALLY = """class Tally:
    def __init__(self): self.all = []
    def add(self, value): self.all.append(value)
    def total(self): return {}(self.all)"""


@slow
@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("error", MSE + "def error(y, g): return m(y, g)", "`mean_squared_error` from `sklearn`"),
        ("error", MSE + "def error(y, g): return (y - g) @ (y - g) / len(y)\nm([1], [2])", ""),
        ("error", "def error(y, g): return np.mean([d * d for d in y - g])", "a comprehension"),
        ("step", "def step(w, slope): w[:] = w - slope; return w", ""),
        ("step", "def step(w, slope): return w - slope", "Update it in place"),
        ("step", "def step(w, slope): w += slope", "The updated `w` is"),
        ("step", "def step(w, slope): w -= slope; slope *= 0", "It changed an argument"),
        ("decay", "def decay(w): np.subtract(w, 1, out=w)", ""),
        ("decay", "def decay(w): w = w - 1", "but it should be"),
        ("decay", "def decay(w):\n for n in range(len(w)): w[n] -= 1", "a `for` loop"),
        ("stack", TALLY.format("np.sum"), ""),
        ("stack", TALLY.format("sum"), "`Tally.total` uses `sum`"),
        ("small", SMALL.format("np.float32(x / 2)", "int8"), ""),
        ("small", SMALL.format("x / 2", "int8"), "dtype float64, but it should have float32"),
        ("small", SMALL.format("list(x / 2)", "int8"), "should be an array of float32"),
        ("small", SMALL.format("np.float32(x / 2)", "int64"), "dtype int64"),
        ("small", SMALL.format("x / 3", "int64"), "but it should be"),
        ("total", "def total(file): return np.loadtxt(file, skiprows=1).sum()", ""),
        ("total", "def total(file): return 1", "total('data/days.csv')"),
    ],
)
def test_the_judge_and_the_self_check_agree_and_a_slip_costs_once(
    fit, grader, monkeypatch, id, answer, words
):
    work = Work(grader.assignment, **{id: answer})
    result = grader.grade("s", work.files).result
    assert result.score == result.max_score - 2 * bool(words)
    assert words in exercise(result, id).message
    monkeypatch.chdir(fit.root / "source/fit")
    check, names = runpy.run_path("fit_checks.py", run_name="fit_checks")["check"], {}
    exec(f"__name__ = '__main__'\n{HEAD}{answer}", names)
    note = check._checks[id].run(names)
    assert note.state == ("failed" if words else "passed") and words in note.lines[0]


@slow
@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("w = step(start.copy(), start / 2); return step(w, w / 4)", 2),
        ("w = pd.Series(start); step(w, w / 2); step(w, w / 4); return w.to_numpy()", 2),
        ("w = [int(n) for n in start]; step(w, start / 2); step(w, start / 8); return w", 2),
        ("w = start.copy(); step(w, w / 2); return w", 0),
    ],
)
def test_a_corrected_function_updates_its_argument_as_the_students_own_does(grader, body, score):
    step = "def step(w, slope): w += slope; return w"
    work = Work(grader.assignment, step=step, descend=f"def descend(start): {body}")
    result = grader.grade("s", work.files).result
    assert [exercise(result, id).score for id in ("step", "descend")] == [0, score]


@slow
@pytest.mark.parametrize(("times", "score"), [(2, 2), (3, 0)])
def test_a_right_function_that_calls_a_wrong_one_keeps_its_own_extras(grader, times, score):
    descend = """def descend(start, times=1):
    w = start.copy()
    for _ in range(times):
        step(w, w / 2), step(w, w / 4)
    return w"""
    further = f"def further(start): return descend(start, times={times})"
    step = "def step(w, slope): w += slope"
    work = Work(grader.assignment, step=step, descend=descend, further=further)
    result = grader.grade("s", work.files).result
    assert [exercise(result, id).score for id in ("step", "descend", "further")] == [0, 2, score]


@slow
def test_the_rules_are_in_the_handout_and_no_path_of_this_machine_is(fit, grader):
    files = released_files(grader.assignment)
    for words in ["Do not use `sklearn`. Use no loops", "Update `w` in place.", "The dtype of"]:
        assert words in files["fit.ipynb"].decode()
    assert not any(str(fit.root).encode() in content for content in files.values())
    assert audit(fit, grader).problems == []


@pytest.mark.parametrize(
    ("options", "body", "argument", "words"),
    [
        ("without=['loops']", "return [x for x in w]", "[1]", "breaks its own rule `without="),
        ("without=['numpy.mean']", "return np.abs(w.mean())", "[1]", "uses `numpy.mean`"),
        ("without=['scikit-learn']", "return 1", "1", "cannot be imported"),
        ("without=['np.mean']", "return 1", "1", "cannot be imported"),
        ("without='sklearn'", "return 1", "1", "takes a list"),
        ("changes=['v']", "return 1", "1", "none of its parameters"),
        ("changes=['w']", "w -= 1", "1.0", "no case leaves `w` changed"),
        ("weight=1", "return 1", "Path(__file__)", "students would not have the file `f.py`"),
    ],
)
def test_an_authors_slip_is_one_clear_problem(tmp_path, options, body, argument, words):
    code = f"@exercise('F', points=1, {options})\ndef f(w):\n    {body}\n"
    course = course_with(tmp_path, {"f": f"{code}f.example({argument})\nf.case({argument})"})
    (problem,) = plan_sync(course, "fit").problems
    assert words in problem


CENTRE = '''
@exercise("Centre", points=2, without=["scipy", "loops"], dtypes=True).cell
def centre(X):
    """Centre each column."""
    centred = (X - X.mean(axis=0)).astype("float32")
    return centred
'''
BY_HAND = "m = X.mean(0)\ncentred = np.float32(X - m)\n"


@pytest.fixture(scope="module")
def cell_grader(tmp_path_factory):
    root = tmp_path_factory.mktemp("cell")
    course = course_with(root, {"centre": CENTRE})
    data = "from scipy.special import expit\nX = expit(np.array([[i, i % 4] for i in range(9)]))"
    cells = [cell("setup", "import numpy as np\nfrom fit_checks import check"), cell("data", data)]
    write_notebook(root / "source/fit/fit.ipynb", cells)
    synced = plan_sync(course, "fit")
    synced.problems.refuse()
    synced.write()
    with sound_grader(course, "fit") as grader:
        yield grader


@slow
@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (BY_HAND + "ok = centred.__eq__(expit(X))\nfor m in X: print(centred.sum())", ""),
        ("centred = expit(X)\n" + BY_HAND, ""),
        ("zero = 0 * expit(X)\ncentred = np.float32(X - X.mean(0) + zero)", "`expit` from `scipy`"),
        ("centred = np.float32(X)\nfor j in 0, 1: centred[:, j] -= X[:, j].mean()", "a `for` loop"),
        ("%%time\ncentred = np.float32(X - X.mean(0) + 0 * expit(X))", "`expit` from `scipy`"),
        ("%%time\ncentred = expit(X)\n" + BY_HAND, ""),
        ("centred = X - X.mean(0)", "dtype float64"),
    ],
)
def test_a_cell_is_held_to_the_rules_by_the_judge_and_the_self_check(cell_grader, answer, words):
    (checked,) = cell_grader.assignment.exercises
    assert "# Do not use `scipy`. Use no loops" in checked.answer.text
    files = Work(cell_grader.assignment, centre=answer).files
    marks = exercise(cell_grader.grade("s", files).result, "centre")
    assert marks.score == (0 if words else 2) and words in marks.message
    with Session(cell_grader.sandbox, {}, Clock(cell_grader.sandbox.limits)) as session:
        for source in [*(s.text for s in cell_grader.assignment.handouts[0].slots[:2]), answer]:
            session.run(Code(source))
        session.run(Code("note = check._checks['centre'].run(globals())\nsaid = note.lines[0]"))
        assert (words or "Only the form") in session.step(lambda: session.get("said"))
