"""The authoring page's own examples, as one assignment: synced, released, graded and audited."""

import json
import shutil

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.new import new_exercise
from autograder.authoring.release import sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from autograder.reports.feedback import feedback_page
from autograder.rules.standing import Standing
from tests.manual import example_files
from tests.support import ROOT, Work, exercise, make_tiny_course, run, slow


@pytest.fixture(scope="module")
def rain(tmp_path_factory):
    course = Course.at(make_tiny_course(tmp_path_factory.mktemp("rain")))
    new_exercise(course, "rain", "wet")
    for path, code in example_files("rain").items():
        (course.root / path).write_text(code)
    plan_sync(course, "rain").write()
    return course


@pytest.fixture(scope="module")
def grader(rain):
    with sound_grader(rain, "rain") as grader:
        yield grader


@slow
def test_the_examples_pass_their_audit(rain, grader):
    found = audit(rain, grader)
    assert (found.problems, found.mistakes, len(grader.assignment.exercises)) == ([], 13, 12)


USUAL = """class UsualRain:
    def __init__(self, factor=1.0): self.factor = factor
    def fit(self, X, y): {}; return self
    def predict(self, X): return [self.mean_ * {}] * len(X)"""
NEIGHBOURS = """from sklearn import compose, neighbors, pipeline, preprocessing
def fit_neighbours(X, y):
    ask = neighbors.KNeighborsClassifier(3)
    return pipeline.Pipeline([("s", {}), ("k", ask)])"""
REST = "compose.ColumnTransformer([], remainder=preprocessing.StandardScaler())"
TYPED = """share, yearly, the_bar, leaks = {}
week = pd.Series({{"dry": 4, "wet": 3}})
def dry_share(wet): return 1 - wet"""


@slow
@pytest.mark.parametrize(
    ("id", "answer", "score", "words"),
    [
        (
            "unusual",
            "def above_usual(past, new): return new - np.r_[past, new].mean()",
            0,
            "There is a leak: the result for one row depends on other held-out rows of `new`",
        ),
        ("usual", USUAL.format("self.mean_ = sum(y) / len(y)", "self.factor"), 4, ""),
        ("usual", USUAL.format("self.mean_ = max(y)", "self.factor"), 2, "a corrected `fit`"),
        ("usual", USUAL.format("self.mean_ = y.mean()", 1), 2, "Look again at `1`"),
        (
            "usual",
            USUAL.format("self.mean_ = max(y)", 1),
            0,
            "The result of `predict` is",
        ),
        ("model", NEIGHBOURS.format("preprocessing.StandardScaler()") + ".fit(X, y)", 4, ""),
        ("model", NEIGHBOURS.format(REST) + ".fit(X, y)", 4, ""),
        ("model", NEIGHBOURS.format("preprocessing.StandardScaler()"), 0, "has not been fitted"),
        (
            "model",
            NEIGHBOURS.format("preprocessing.RobustScaler()") + ".fit(X, y)",
            0,
            "a `StandardScaler` step",
        ),
        (
            "spells",
            "def longest_dry(mm): return max(map(len, ''.join('x '[d > 0] for d in mm).split()))",
            2,
            'not yet for the tests named "no dry day"',
        ),
        ("by_hand", TYPED.format("0.4286, 160, 'b', 'c, a'"), 4, ""),
        ("by_hand", TYPED.format("0.4286, 162, 'B', ['A', 'B', 'C']"), 2.8571, "uses no data"),
        ("by_hand", TYPED.format("3 / 7, 156, 'B', 'A'"), 3.4286, "includes the test days"),
        ("resample", "def resample(days, rng): return days", 0, "never uses its argument `rng`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_answer_earns_what_it_should(grader, id, answer, score, words):
    work = Work(grader.assignment, blank=True, **{id: answer})
    result = grader.grade("s", work.files).result
    assert (exercise(result, id).score, result.score) == (score, score)
    assert words in exercise(result, id).message


@slow
def test_a_wrong_figure_is_in_the_feedback_beside_its_data(grader):
    work = Work(grader.assignment, blank=True, picture="def plot_rain(d, mm): plt.plot(d, mm)")
    page = feedback_page(Standing(grader.grade("s", work.files).result))
    assert "should have 1 horizontal line" in page
    assert page.count('src="data:image/png;base64,iVBOR') == 2 and "img-src data:" in page


def cells_in(course):
    notebook = json.loads((course / "source/rain/rain.ipynb").read_text())
    return {cell["id"]: cell for cell in notebook["cells"]}


@slow
def test_sync_rewrites_only_its_own_cells_and_says_when_it_is_due(course, autograder):
    autograder("new", "rain", "wet")
    autograder("new", "rain", "dry")
    notebook, declared = course / "source/rain/rain.ipynb", course / "solutions/rain/wet.py"
    notebook.write_text(notebook.read_text().replace("Complete the cell below.", "Mine.", 1))
    before = cells_in(course)
    assert "up to date" in autograder("sync", "rain", "--check").out
    told = autograder("release", "rain").out
    assert "`about_dry` has not been written" in told and "about_wet" not in told

    declared.write_text(
        declared.read_text().replace("points=2", "points=5").replace("limit", "bar")
    )
    assert "rain.ipynb" in autograder("sync", "--check", expect=1).out
    assert "Run `autograder sync`" in autograder("release", "rain", expect=2).err
    assert cells_in(course) == before
    autograder("sync")

    after = cells_in(course)
    assert [id for id in before if before[id] != after[id]] == ["wet", "wet_check"]
    assert after["wet_check"]["metadata"]["nbgrader"]["points"] == 5
    assert "rain: passed" in autograder("audit", "rain").out
    for name in ("wet", "dry"):
        declared.with_stem(name).unlink()
    assert "`dry` is no longer declared" in autograder("sync").out
    assert list(cells_in(course)) == ["intro", "setup", "about_wet", "closing", "progress"]


@slow
def test_a_declared_exercise_can_join_a_course_that_was_written_by_hand(
    tmp_path, monkeypatch, autograder
):
    course = shutil.copytree(ROOT / "tests/stored/0.1.0/course", tmp_path / "course")
    monkeypatch.chdir(course)
    assert "__init__.py first" in autograder("new", "sums", "more", expect=2).err
    (course / "solutions/sums").mkdir()
    (course / "solutions/sums.py").rename(course / "solutions/sums/__init__.py")
    by_hand = (course / "source/sums/sums_checks.py").read_text()
    autograder("new", "sums", "more")
    autograder("release")
    assert (course / "release/sums/sums_checks.py").read_text().startswith(by_hand)


SLIPS = {
    "a": ("a.example([1, 5, 3, 9], 4)", ""),
    "b": ("b.case([2, 2, 7], 2)", "b.case([2, 2, 7])"),
    "c": ("points=2,", "points=2, tolerence=1,"),
    "d": ("d.case([2, 2, 7], 2)", "d.case([1], 2, group='none')"),
    "e": ("points=2,", "points=2, verify=lambda *_: None,"),
    "f": ("f.case([2, 2, 7], 2)", "f.mistake('x', 'y', {'>>': '<'})"),
}


@slow
def test_release_reports_every_slip_in_one_run(course, autograder):
    for name in SLIPS:
        autograder("new", "rain", name)
    for name, (old, new) in SLIPS.items():
        path = course / f"solutions/rain/{name}.py"
        path.write_text(path.read_text().replace(old, new))
    printed = autograder("release", expect=2)
    for words in [
        "cell `a`: `a` needs a self-check",
        "cell `b_check`: RuntimeError: the reference fails on `b([2, 2, 7])`",
        "`c` has no option `tolerence`",
        "some cases of d are in a group",
        "cell `e_check`: the answer None earns marks",
        "'>>' stands 0 times in `f`",
    ]:
        assert words in printed.err
    assert "Released sums" in printed.out and not (course / "release/rain").exists()


@slow
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("wet.case(wet, 1)", "the reference `wet` is secret"),
        ("@wet.self_check\ndef check(wet): other([1], 0)\nother = wet", "which is secret"),
    ],
)
def test_a_reference_cannot_be_handed_to_students_by_a_slip(course, autograder, line, words):
    autograder("new", "rain", "wet")
    path = course / "solutions/rain/wet.py"
    path.write_text(
        path.read_text().replace("values > limit", "callable(values) or values > limit") + line
    )
    plan_sync(Course.at(course), "rain").write()
    assert words in autograder("release", "rain", expect=2).err


def test_lists_become_arrays_only_where_the_reference_needs_them(course, autograder):
    autograder("new", "rain", "wet")
    path = course / "solutions/rain/wet.py"
    bare = path.read_text().replace(": np.ndarray", "")
    for body, is_converted in [("values > limit", True), ("np.array(values) > limit", False)]:
        path.write_text(bare.replace("values > limit", body))
        assert ("gets its lists as NumPy arrays" in autograder("sync").out) == is_converted
        assert (
            "np.array([1, 5" in (course / "source/rain/rain_checks.py").read_text()
        ) == is_converted


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hw-1"], "such as `week_3`"),
        (["sums"], "name the exercise too"),
        (["a", "np"], "is taken"),
    ],
)
def test_new_refuses_a_name_that_would_not_work(course, autograder, arguments, cause):
    assert cause in autograder("new", *arguments, expect=2).err
    assert [path.name for path in (course / "source").iterdir()] == ["sums"]


WETTEST = """import pandas as pd
from autograder.checks import exercise

@exercise("Wettest", points=2, ignore_index=True)
def wet(days):
    "The two wettest days, wettest first."
    return days.nlargest(2, "mm")

wet.example(pd.DataFrame({"mm": [1, 5, 3]}))
wet.case(pd.DataFrame({"mm": [0, 2, 9, 4]}))
"""


@slow
def test_the_self_check_and_the_judge_both_ignore_an_index(course, autograder):
    autograder("new", "rain", "wet")
    (course / "solutions/rain/wet.py").write_text(WETTEST)
    autograder("sync")
    assert "ignore_index=True" in (course / "source/rain/rain_checks.py").read_text()
    with sound_grader(Course.at(course), "rain") as grader:
        for rows, score in [("[::-1][:2].reset_index(drop=True)", 2), ("[-2:]", 0)]:
            work = Work(grader.assignment, wet=f"def wet(d): return d.sort_values('mm'){rows}")
            assert grader.grade("s", work.files).result.score == score


WORDS = """import pandas as pd
from autograder.checks import exercise

@exercise("Words", points=2{})
def wet(text):
    "How often each word is used."
    counts = {{word: text.split().count(word) for word in set(text.split())}}
    return {}

wet.example("a b c d e f g a")
wet.case("x y y")
"""


@slow
def test_results_that_come_out_of_a_set_are_synced_alike_in_every_run(course, autograder):
    autograder("new", "rain", "wet")
    results = "counts, pd.Series(counts), pd.DataFrame([counts])"
    (course / "solutions/rain/wet.py").write_text(WORDS.format("", results))
    run("autograder", "sync", cwd=course, env={"PYTHONHASHSEED": "1"})
    run("autograder", "sync", "--check", cwd=course, env={"PYTHONHASHSEED": "2"})


@pytest.mark.parametrize(
    ("option", "result", "is_asked"),
    [
        ("", "pd.Series(counts).sort_values()", True),
        (", ordered=False", "pd.Series(counts).sort_values()", False),
        ("", "sorted(counts)", False),
    ],
)
def test_an_author_who_sorts_is_asked_if_order_counts(course, autograder, option, result, is_asked):
    autograder("new", "rain", "wet")
    (course / "solutions/rain/wet.py").write_text(WORDS.format(option, result))
    assert ("in any order earns" in autograder("sync").out) == is_asked


def test_a_named_tuple_of_tables_can_be_an_example(course, autograder):
    autograder("new", "rain", "wet")
    pair = "namedtuple('Pair', 'counts text')(pd.Series(counts), text)"
    declaration = "from collections import namedtuple\n" + WORDS.format("", pair)
    (course / "solutions/rain/wet.py").write_text(declaration)
    autograder("sync")
    assert "(pd.Series([2, 1, 1, " in (course / "source/rain/rain_checks.py").read_text()


@slow
@pytest.mark.parametrize(
    ("dry", "wet", "words"),
    [
        (("dry", "arid"), ("([1, 5, 3, 9], 4)", "([1])"), "the reference fails on `wet([1])`"),
        (("", ""), ("([1, 5, 3, 9], 4)", "([1])"), "the reference fails on `wet([1])`"),
        (("", ""), ("points=2,", "points=2, without=['numpy'],"), "breaks its own rule"),
        (
            ("", ""),
            ("points=2,", "points=2, verify=lambda got, *_: got + 1,"),
            "breaks on the answer None, where it should raise `Wrong`: TypeError",
        ),
    ],
)
def test_a_release_gives_the_one_real_error(course, autograder, caplog, dry, wet, words):
    for name in ("wet", "dry"):
        autograder("new", "rain", name)
    for name, (old, new) in {"dry": dry, "wet": wet}.items():
        path = course / f"solutions/rain/{name}.py"
        path.write_text(path.read_text().replace(old, new))
    printed = autograder("release", "rain", expect=2).err
    assert words in printed and "solutions/rain/wet.py" in printed
    assert "problems" not in printed and "junk" not in printed + caplog.text
