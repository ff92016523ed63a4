"""Students are marked by a snapshot of the checks, which they cannot read."""

import sys
from pathlib import Path

import pytest

from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.errors import CourseError
from autograder.records.facts import Records
from autograder.sandbox.session import Code, Session
from autograder.sandbox.watchdog import Clock
from tests.support import (
    TOTAL,
    Work,
    configure,
    edit_exercise,
    make_tiny_course,
    needs_landlock,
    tiny_cells,
)

READS_DATA = """from pathlib import Path
ROOT = Path(__file__).parents[2]
total.case([int((ROOT / name).read_text()) for name in ("data/n.txt", "source/other/n.txt")])
total.example("""


def test_each_kind_of_change_changes_the_edition(course):
    changes = [
        lambda: None,
        lambda: (course / "solutions/sums/total.py").write_text(TOTAL + "# mended\n"),
        lambda: (course / "source/sums/data.csv").write_text("1"),
        lambda: configure(course, "c.Limits.exercise_seconds = 5"),
        lambda: make_tiny_course(course, cells=tiny_cells()[:5]),
    ]
    seen = set()
    for change in changes:
        change()
        seen |= {draft_of_checks(Course.at(course), "sums").edition for _ in range(2)}
    assert len(seen) == len(changes)


@needs_landlock
def test_a_check_reads_the_rest_of_the_course_and_a_student_reads_none_of_it(
    course, tiny, autograder, graders
):
    for folder in (course / "data", course / "source/other"):
        folder.mkdir()
        (folder / "n.txt").write_text("4321")
    edit_exercise(course, "total", "total.example(", READS_DATA)
    Work(tiny.assignment).submit(course, "ann")
    Work(tiny.assignment, total="def total(x): return sum(x) * (4321 not in x)").submit(
        course, "bo"
    )

    results = autograder("grade", "sums", "--json", "--jobs", 1).results

    assert (results["ann"]["score"], results["bo"]["score"]) == (7, 5)
    checks = Records(Course.at(course), "sums").checks()
    grader = graders.of(checks)
    unpacked = Path(sys.modules["solutions"].__file__).parents[1]
    assert not unpacked.is_relative_to(course)
    declared = "solutions/sums/total.py"
    for secret in (unpacked / declared, unpacked / "data/n.txt", checks.files[declared]):
        assert secret.read_text()
        with Session(grader.sandbox, {}, Clock(Course.at(course).limits)) as session:
            assert "PermissionError" in repr(session.run(Code(f"open({str(secret)!r})")).errors)


def test_a_damaged_file_of_the_published_checks_is_refused_and_then_mended(
    course, tiny, autograder
):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    checks, name = Records(Course.at(course), "sums").checks(), "solutions/sums/total.py"
    checks.files[name].write_text("")
    with pytest.raises(CourseError, match="Run `autograder grade sums`"):
        checks.read(name)
    autograder("grade", "sums")
    assert checks.read(name).decode() == TOTAL
