import csv
from datetime import UTC, datetime

import pytest

from autograder.copying.pairs import STRONG, similar_pairs
from autograder.course.settings import Course
from autograder.records.facts import Records
from autograder.records.roster import roster
from tests.support import (
    ROOT,
    WRONG_TOTAL,
    Work,
    configure,
    edit_exercise,
    mark_by_hand,
    run,
    slow,
    tree,
)


def test_grade_then_export(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann")
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "bo")
    Work(tiny.assignment).submit(course, "cy").write_text("")

    results = autograder("grade", "sums", "--json", "--jobs", 2, expect=1).results
    mark_by_hand(course, "ann", 2)
    autograder("export", "sums", "--to", "csv", expect=1)

    assert {s: (r["status"], r["score"], r["max_score"]) for s, r in results.items()} == {
        "ann": ("graded", 7, 7),
        "bo": ("graded", 5, 7),
        "cy": ("held", None, 7),
    }
    total = results["bo"]["exercises"][0]
    assert (total["id"], total["outcome"], total["mistake"]) == (
        "total",
        "wrong",
        "skips-the-first",
    )
    assert "empty file" in (course / "feedback/cy/sums/sums.html").read_text()
    rows = csv.DictReader((course / "exports/sums-csv.csv").read_text().splitlines())
    assert [
        (r["student"], r["status"], r["score"], r["total"], r["mean"], r["why"]) for r in rows
    ] == [
        ("ann", "graded", "7.0", "9.0", "3.0", "2.0"),
        ("bo", "graded", "5.0", "", "3.0", ""),
        ("cy", "held", "", "", "", ""),
    ]


def test_a_dry_run_stores_nothing(course, tiny, autograder, tmp_path):
    loose = Work(tiny.assignment).save(tmp_path / "s01.ipynb")
    before = tree(tmp_path)
    assert autograder("grade", "sums", loose, "--json", "--dry-run").results["s01"]["score"] == 7
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "sum"], "Did you mean sums?"),
        (["grade", "sums"], "There are no submissions"),
        (["grade", "sums", "nowhere.ipynb"], "no file or folder nowhere.ipynb"),
        (["export", "sums"], "no results yet"),
        (["init", "."], "not empty"),
    ],
)
def test_a_command_that_cannot_run_says_why(course, autograder, arguments, cause):
    assert cause in autograder(*arguments, expect=2).err


def test_outside_a_course(tmp_path, monkeypatch, autograder):
    monkeypatch.chdir(tmp_path)
    assert "is not a course" in autograder("release", expect=2).err


@slow
def test_the_demo_shows_a_term_and_points_to_files_that_exist(tmp_path):
    printed = run("autograder", "demo", cwd=tmp_path).stdout
    assert "9 graded" in printed and "1 held" in printed
    assert printed.endswith("cd demo-course && autograder desk\n")
    paths = [word for word in printed.split() if word.startswith("demo-course/")]
    assert paths and all((tmp_path / path).is_file() for path in paths)

    course, now = Course.at(tmp_path / "demo-course"), datetime.now(UTC)
    term = {name: Records(course, name) for name in ("digits", "patients", "verdict")}
    assert [records.policy.due.time > now for records in term.values()] == [False, False, True]
    digits, patients, verdict = ({s.student: s for s in r.standings()} for r in term.values())
    assert [id for id, standing in digits.items() if standing.waits] == ["synthetic-10"]
    assert [id for id, standing in digits.items() if standing.penalty] == ["synthetic-02"]
    assert roster(course).keys() - patients.keys() == {"synthetic-05"}
    assert {bool(standing.waits) for standing in patients.values()} == {True, False}
    assert all(standing.attempt.time < now.isoformat() for standing in verdict.values())
    pairs = [(name, pair) for name in term for pair in similar_pairs(course, name)]
    strong = [(name, *pair.students) for name, pair in pairs if pair.score >= STRONG]
    assert strong == [("patients", "synthetic-04", "synthetic-07")]


def test_imports_flow_one_way():
    assert "0 broken" in run("lint-imports", "--no-cache", cwd=ROOT).stdout


def test_what_the_course_prints_stays_out_of_the_data(course, tiny, autograder):
    configure(course, "print('From the config.')")
    edit_exercise(course, "typed", "typed.choice(", "print('From a check.')\ntyped.choice(")
    Work(tiny.assignment).submit(course, "ann")
    graded = autograder("grade", "sums", "--json")
    assert list(graded.results) == ["ann"] and "From the config." in graded.err
    assert autograder("export", "sums", "--output", "-", expect=1).out.startswith("student,")
