"""Stock nbgrader and the engine mark the same synthetic classes. The docs list every difference.

DIFFERENTIAL_NOTEBOOKS sets the size of the sample, and DIFFERENTIAL_SEED picks another one.
"""

import json
import os
import shutil
from collections import Counter

import pytest
from nbgrader.api import Gradebook

from tests.differential import idioms
from tests.differential.generate import FIRST_CLASS, assignments
from tests.support import ROOT, run, slow, write_notebook

NOTEBOOKS = int(os.environ.get("DIFFERENTIAL_NOTEBOOKS", FIRST_CLASS))
SEED = int(os.environ.get("DIFFERENTIAL_SEED", 0))
CONFIG = """c = get_config()
c.CourseDirectory.course_id = "plain"
c.Execute.timeout = 15
"""


def documented_rows():
    page = (ROOT / "docs/keep-an-nbgrader-course.md").read_text()
    section = page.partition("## Where marks differ from nbgrader's")[2].partition("\n## ")[0]
    return [line.split(" | ")[0][2:] for line in section.splitlines() if line[:2] == "| "][1:]


def make_course(folder, assignment):
    name = assignment.name
    write_notebook(folder / f"source/{name}/work.ipynb", assignment.cells())
    (folder / f"source/{name}/course_tools.py").write_text(idioms.COURSE_TOOLS)
    (folder / f"source/{name}/data.csv").write_text("x,y\n1,2\n3,5\n")
    (folder / "nbgrader_config.py").write_text(CONFIG)
    run("nbgrader", "generate_assignment", name, cwd=folder)
    handout = json.loads((folder / f"release/{name}/work.ipynb").read_text())["cells"]
    for student in assignment.students:
        cells = assignment.submission(student, handout)
        write_notebook(folder / f"submitted/{student}/{name}/work.ipynb", cells)


def stock_marks(folder, assignment):
    """By student and test. A test that nbgrader did not mark has None."""
    with Gradebook(f"sqlite:///{folder}/gradebook.db", "plain") as gradebook:
        return {
            (submission.student_id, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions(assignment.name)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def our_marks(folder, assignment):
    """By student and test. A test that waits has None, and a held submission has no entries."""
    waits = any(
        expected.ours is None
        for student in assignment.students
        for _, expected in assignment.expected(student)
    )
    done = run(
        "autograder", "grade", assignment.name, "--json", "--jobs", 1, cwd=folder, expect=waits
    )
    return {
        (result["student"], test["id"]): None if test["outcome"] == "waiting" else test["score"]
        for result in map(json.loads, done.stdout.splitlines())
        for test in result["exercises"]
    }


def compare(assignment, stock, ours):
    """Yields each test mark's verdict, and a line that describes it."""
    rows = documented_rows()
    for student in assignment.students:
        for answer, expected in assignment.expected(student):
            key = student, answer.exercise.test
            theirs, mark = stock.get(key), ours.get(key, "no entry")
            # A test that nbgrader did not mark adds nothing to its total.
            agree = mark == (theirs or 0)
            is_foreseen = mark == expected.ours and theirs in (expected.stock or [mark])
            if agree:
                verdict = "the same" if is_foreseen else "the same, but not as foreseen"
            else:
                verdict = expected.row if is_foreseen and expected.row in rows else "unexplained"
            seen = f"nbgrader gave {theirs} and we gave {mark}"
            yield verdict, f"{assignment.name} {key} {answer}: {seen}, against {expected}"


def test_the_generator_reaches_every_documented_row_and_no_other():
    rows = {
        expected.row
        for assignment in assignments(seed=0, notebooks=200)
        for student in assignment.students
        for _, expected in assignment.expected(student)
    }
    assert rows - {None} == set(documented_rows())


@slow
@pytest.mark.lengthy
def test_every_difference_from_nbgrader_is_documented(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # which takes a kernel's file descriptors away
    sample, verdicts = assignments(SEED, NOTEBOOKS), []
    for assignment in sample:
        stock, ours = (tmp_path / assignment.name / side for side in ("stock", "ours"))
        make_course(stock, assignment)
        shutil.copytree(stock, ours)
        answers = [answer for answers in assignment.students.values() for answer in answers]
        dies = any(answer.scratch == idioms.FATAL["ends Python"] for answer in answers)
        run("nbgrader", "autograde", assignment.name, cwd=stock, expect=dies)
        verdicts += compare(assignment, stock_marks(stock, assignment), our_marks(ours, assignment))

    print(f"\n{len(sample)} assignments, {NOTEBOOKS} notebooks, {len(verdicts)} test marks")
    for verdict, count in Counter(verdict for verdict, _ in verdicts).most_common():
        print(f"{count:6}  {verdict}")
    sound = ["the same", *documented_rows()]
    surprises = [line for verdict, line in verdicts if verdict not in sound]
    assert not surprises, "\n".join(surprises)
