"""An unchanged submission is not graded again; a change to anything behind its marks is."""

import subprocess
import sys

from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from tests.support import (
    TOTAL,
    WRONG_TOTAL,
    Work,
    configure,
    make_tiny_course,
    slow,
    tiny_cells,
)

HEAVY = "import sys; from autograder.cli import app; app(sys.argv[1:], standalone_mode=False); "
HEAVY += "print({'nbgrader', 'numpy', 'nbformat', 'IPython'} & set(sys.modules))"


@slow
def test_an_unchanged_class_loads_no_heavy_library(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    for arguments in (["--help"], ["grade", "sums"]):
        done = subprocess.run([sys.executable, "-c", HEAVY, *arguments], capture_output=True)
        assert done.stdout.endswith(b"set()\n"), done
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "ann")
    assert autograder("grade", "sums", "--json").results["ann"]["score"] == 5


def test_each_kind_of_change_changes_the_fingerprint(course):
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
        seen |= {fingerprint_of(Course.at(course), "sums") for _ in range(2)}
    assert len(seen) == len(changes)
