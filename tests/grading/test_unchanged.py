"""An unchanged submission is not graded again; a change to anything behind its marks is."""

import subprocess
import sys

from autograder.judge.grader import Grader
from tests.support import (
    WRONG_TOTAL,
    Work,
    configure,
    make_typed_lenient,
    so_far,
)

HEAVY = "import sys; from autograder.cli import app; app(sys.argv[1:], standalone_mode=False); "
HEAVY += "print({'nbgrader', 'numpy', 'nbformat', 'IPython'} & set(sys.modules))"


def test_an_unchanged_class_loads_no_heavy_library(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    for arguments in (["--help"], ["grade", "sums"]):
        done = subprocess.run([sys.executable, "-c", HEAVY, *arguments], capture_output=True)
        assert done.stdout.endswith(b"set()\n"), done
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "ann")
    assert autograder("grade", "sums", "--json").results["ann"]["score"] == 5


def test_under_best_only_a_new_attempt_is_run(course, tiny, autograder, monkeypatch):
    configure(course, "c.Policy.attempt = 'best'")
    graded, grade, printed = [], Grader.grade, []
    monkeypatch.setattr(Grader, "grade", lambda *given: graded.append(given[1]) or grade(*given))
    for answers in ({"mean": ""}, {}, {"total": WRONG_TOTAL}, {"typed": ""}):
        Work(tiny.assignment, **answers).submit(course, "ann")
        printed.append(autograder("grade", "sums").out)
    assert graded.count("ann") == 4
    assert "ann rose from 4 to 7: mean 0 → 3" in printed[1] and "fell" not in printed[3]
    assert "Of 4 attempts" in (page := (course / "feedback/ann/sums/sums.html").read_text())
    assert "Of 3 attempts" not in page


def test_new_checks_regrade_everyone_though_one_was_asked_for(course, tiny, autograder):
    for student in ("ann", "bo"):
        notebook = Work(tiny.assignment, typed="six = 7\nlarger = 'B'").submit(course, student)
    autograder("grade", "sums", "--jobs", 1)
    make_typed_lenient(course)
    printed = autograder("grade", "sums", notebook.parent, "--json", "--jobs", 1)
    assert list(printed.results) == ["bo"] and "ann rose from 6 to 7" in printed.err
    assert so_far(course) == {"ann": 7, "bo": 7}
