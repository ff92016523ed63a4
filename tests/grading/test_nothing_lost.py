"""Regrading, faults of ours, a locked gradebook and a killed run."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from nbgrader.api import Gradebook

from autograder.copies import update
from autograder.course import files
from autograder.course.settings import Course
from autograder.gradebook import connection as gradebook
from autograder.grading.run import Options, grade_paths
from autograder.judge.grader import Grader
from autograder.records.removal import remove_student
from tests.support import (
    BREAKS_THE_CHECK,
    TOTAL,
    UNCONFINED,
    WRONG_TOTAL,
    Work,
    declaration,
    edit_exercise,
    exported,
    mark_by_hand,
    slow,
    tree,
    write_a_faulty_check,
)


def stored_marks(course):
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as book:
        return {
            (grade.student.id, grade.name): (grade.auto_score, grade.manual_score)
            for submission in book.find_assignment("sums").submissions
            for grade in submission.notebooks[0].grades
        }


def test_a_mended_check_regrades_and_keeps_manual_marks(course, tiny, autograder):
    Work(tiny.assignment).add("seven = 7").submit(course, "ann")
    originals = tree(course / "submitted")
    autograder("grade", "sums")
    mark_by_hand(course, "ann", 2.5, "Well put.")
    declaration(course, "mean").unlink()
    extra = 'exercise("Extra", points=4, id="extra").number("seven", 7)\ntyped = exercise('
    edit_exercise(course, "typed", "typed = exercise(", extra)

    result = autograder("grade", "sums", "--json").results["ann"]

    assert (result["score"], result["max_score"]) == (8, 8)
    assert stored_marks(course) == {
        ("ann", "total_check"): (2, None),
        ("ann", "typed_check"): (2, None),
        ("ann", "extra_check"): (4, None),
        ("ann", "why"): (None, 2.5),
    }
    assert "Well put." in (course / "feedback/ann/sums/sums.html").read_text()
    assert tree(course / "submitted") == originals


def test_a_failed_regrade_keeps_the_last_good_result_but_not_as_its_mark(course, tiny, autograder):
    notebook = Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    notebook.write_bytes(notebook.read_bytes()[:500])
    for force in ([], ["--force"]):
        result = autograder("grade", "sums", "--json", *force, expect=1).results["ann"]
        assert (result["score"], result["last_good"]["score"]) == (None, 7)
    row = exported(autograder)["ann"]
    assert (row["score"], row["total"], row["last_good_score"]) == ("", "", "7.0")
    assert "not this submission's mark" in (course / "feedback/ann/sums/sums.html").read_text()


@pytest.mark.parametrize(
    "key", [None, "import nowhere", TOTAL.replace("np.sum(numbers)", "2 * np.sum(numbers)")]
)
def test_broken_solutions_stop_the_run(course, tiny, autograder, key):
    Work(tiny.assignment).submit(course, "ann")
    if key:
        (course / "solutions/sums/total.py").write_text(key)
    else:
        shutil.rmtree(course / "solutions")
    printed = autograder("grade", "sums", "--json", expect=2)
    assert "total_check" in printed.err and not printed.out
    assert not (course / "gradebook.db").exists() and not list(course.glob("results/*/*.json"))


def test_a_check_that_breaks_on_one_answer_holds_that_student(course, tiny, autograder):
    write_a_faulty_check(course)
    Work(tiny.assignment, total=BREAKS_THE_CHECK).submit(course, "ann")
    Work(tiny.assignment).submit(course, "bo")
    results = autograder("grade", "sums", "--json", expect=1).results
    assert (results["ann"]["score"], results["bo"]["score"]) == (None, 7)
    assert "not your fault" in results["ann"]["reason"]


def test_a_failure_of_ours_under_force_keeps_the_good_result(course, tiny, autograder, monkeypatch):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    failed = []

    def fail(grader, student, *_):
        failed.append(student)
        return grader.hold(student, "The disk was full.", settled=False)

    monkeypatch.setattr(Grader, "grade", fail)
    assert autograder("grade", "sums", "--force", "--json").results["ann"]["score"] == 7
    assert failed == ["ann"] and stored_marks(course)["ann", "total_check"] == (2, None)


def test_a_locked_gradebook_is_waited_for(course, tiny, autograder, monkeypatch):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    with closing(sqlite3.connect(course / "gradebook.db", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(gradebook, "QUIET_WAIT", 0)
        monkeypatch.setattr(gradebook, "PATIENCE", 0)
        assert "locked" in autograder("grade", "sums", expect=2).err
        monkeypatch.setattr(gradebook, "PATIENCE", 60)
        monkeypatch.setattr(gradebook.log, "warning", lambda _: other.execute("COMMIT"))
        assert autograder("grade", "sums", "--json").results["ann"]["score"] == 7


class Killed(BaseException):
    pass


@slow
def test_a_run_cut_short_at_any_write_ends_as_an_unbroken_one(course, tiny, graders, monkeypatch):
    """Each run gets one write further than the last, until one finishes."""

    Work(tiny.assignment).submit(course, "ann")
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "bo")
    left = [0]

    def counted(write):
        def until_killed(*arguments):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return write(*arguments)

        return until_killed

    def grade(folder, writes):
        left[0] = writes
        grade_paths(Course.at(folder), "sums", [], None, graders, Options(jobs=1))
        outputs = [tree(folder / name) for name in ("results", "feedback", "autograded")]
        kept = {p.relative_to(folder): c for o in outputs for p, c in o.items() if p.name[0] != "."}
        return stored_marks(folder), kept

    for name in ("replace", "rename"):
        monkeypatch.setattr(files.Path, name, counted(getattr(files.Path, name)))
    monkeypatch.setattr(update, "write_scores", counted(update.write_scores))
    unbroken = grade(shutil.copytree(course, course.with_name("whole")), 1000)
    for writes in range(1000 - left[0]):
        folder = shutil.copytree(course, course.with_name(f"cut-{writes}"))
        with pytest.raises(Killed):
            grade(folder, writes)
        assert grade(folder, 1000) == unbroken, writes
    assert writes > 10


@slow
def test_a_really_killed_run_resumes(course, tiny, autograder):
    for number in range(6):
        work = Work(tiny.assignment, total=WRONG_TOTAL) if number % 2 else Work(tiny.assignment)
        work.add("import time; time.sleep(0.5)").submit(course, f"s{number:02}")
    command = [
        sys.executable,
        "-m",
        "autograder",
        "grade",
        "sums",
        "--json",
        "--jobs",
        "2",
    ] + UNCONFINED
    with subprocess.Popen(command) as first:
        while first.poll() is None and not any(course.glob("results/sums/judged/*/*.zip")):
            time.sleep(0.02)
        first.kill()
    judged = len(list(course.glob("results/sums/judged/*/*.zip")))
    assert 0 < judged < 6 and not (course / "feedback").exists()
    assert f"to judge: {6 - judged}" in autograder("grade", "sums").err
    totals = [
        auto
        for (_, cell), (auto, _) in sorted(stored_marks(course).items())
        if cell == "total_check"
    ]
    assert totals == [2, 0] * 3


def test_students_removed_in_the_middle_of_a_run_stay_removed(course, tiny, graders):
    for student in ("ann", "bo", "cy"):
        Work(tiny.assignment).submit(course, student)

    def removing_two(judgements, count):
        for judgement in judgements:
            if judgement.result.student == "ann":  # who has been judged, while cy has not
                remove_student(Course.at(course), "ann")
                remove_student(Course.at(course), "cy")
            yield judgement

    options = Options(jobs=1, progress=removing_two)
    regraded = grade_paths(Course.at(course), "sums", [], None, graders, options)
    assert [standing.student for standing in regraded.standings] == ["bo"]
    kept = {path.stem for path in (course / "results" / "sums").iterdir()}
    assert kept & {"ann", "bo", "cy"} == {"bo"}
