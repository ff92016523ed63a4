"""An assignment is not loaded while its declarations and its notebook disagree about marks."""

import shutil

import pytest

from autograder.authoring.sync import plan_sync
from autograder.course.files import write_whole
from autograder.course.portable import portable_course
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.loading.source import load_assignment
from tests.support import ROOT, configure

STORED = ROOT / "tests/stored/0.2.0/course"
TOTAL = (STORED / "solutions/sums/total.py").read_text()


@pytest.fixture
def synced(tmp_path):
    """It lies in a folder named `solutions`, which no message may take for the course's own."""
    root = tmp_path / "solutions/course"
    for name in ("source", "solutions"):
        shutil.copytree(STORED / name, root / name)
    shutil.copy(STORED / "nbgrader_config.py", root)
    return Course.at(root)


def refusal(course):
    """The course and a portable copy of it must be refused in the same words."""
    copy = course.root.with_name("copy")
    for name, content in portable_course(course, "sums").items():
        write_whole(copy / name, content)
    messages = []
    for each in (course, Course.at(copy)):
        with pytest.raises(CourseError) as refused:
            load_assignment(each, "sums")
        messages.append(str(refused.value))
    assert messages[0] == messages[1]
    return messages[0]


@pytest.mark.parametrize(
    ("name", "text", "difference", "points"),
    [
        ("total", TOTAL.replace("=2", "=5"), "it has `points=5`, but the notebook says 2", 10),
        ("more", TOTAL.replace("total", "more"), "it is declared, but is not in the notebook", 9),
    ],
    ids=["points", "new exercise"],
)
def test_a_change_to_marks_is_refused_until_a_sync(synced, name, text, difference, points):
    (synced.root / f"solutions/sums/{name}.py").write_text(text)
    where = f"solutions/sums/{name}.py, cell `{name}`"
    assert refusal(synced) == f"{where}: {difference}. Run `autograder sync`."
    plan_sync(synced, "sums").write()
    assert load_assignment(synced, "sums").max_score == points


@pytest.mark.parametrize(
    ("old", "new"),
    [("Start from 0", "Begin at 0"), ("Totals", "Sums"), ("=2", "=2.0"), ("4, 4, 7", "5, 5")],
)
def test_an_edit_that_needs_no_sync_to_be_marked_rightly_loads(synced, old, new):
    assert old in TOTAL
    (synced.root / "solutions/sums/total.py").write_text(TOTAL.replace(old, new))
    assert load_assignment(synced, "sums").max_score == 7


def test_an_exercise_that_is_left_out_is_not_missed(synced):
    configure(synced.root, "c.Release.omit = {'sums': ['total']}")
    assert load_assignment(Course.at(synced.root), "sums").max_score == 5


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("def (", "SyntaxError: invalid syntax"),
        ("open(__file__ + '.csv')", "No such file or directory: 'solutions/sums/total.py.csv'"),
    ],
)
def test_a_slip_is_placed_from_the_root_of_the_course(synced, line, said):
    (synced.root / "solutions/sums/total.py").write_text(f"{line}\n{TOTAL}")
    assert refusal(synced).endswith(f"{said} (solutions/sums/total.py, line 1)")
