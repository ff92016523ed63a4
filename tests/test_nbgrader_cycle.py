"""nbgrader's own commands, from generate_assignment to export, on this engine."""

import csv
import json
import logging

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.course.settings import Course
from tests.support import ROOT, WRONG_TOTAL, Work, configure, mark_by_hand, run, slow


def exchange_settings(folder):
    (folder / "exchange").mkdir(mode=0o777)
    return f"c.Exchange.root = '{folder}/exchange'\nc.Exchange.cache = '{folder}/cache'\n"


@slow
def test_formgraders_buttons_give_the_same_marks_as_our_command(course, tiny, autograder):
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(config=config, root=str(course)), config=config)
    api.log_level = logging.INFO
    assert api.generate_assignment("sums")["success"]
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "ann")
    Work(tiny.assignment).submit(course, "bo").write_text('{"cells": [')

    assert api.autograde("sums", "ann")["success"]
    held = api.autograde("sums", "bo")

    assert not held["success"] and "cut off" in held["log"]
    with api.gradebook as gradebook:
        assert gradebook.find_submission("sums", "ann").score == 5
    ours = autograder("grade", "sums", "--json", "--dry-run", expect=1).results
    assert (ours["ann"]["score"], ours["bo"]["score"]) == (5, None)
    assert api.generate_feedback("sums", "ann")["success"]
    assert "starts at the second number" in (course / "feedback/ann/sums/sums.html").read_text()


@slow
def test_the_whole_cycle_on_the_command_line(tmp_path, digits, monkeypatch, autograder):
    course, home = tmp_path / "course", tmp_path / "student"
    autograder("init", course)
    home.mkdir()
    settings = exchange_settings(tmp_path)
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    student = f"c = get_config()\nc.CourseDirectory.course_id = 'baselines'\n{settings}"
    (home / "nbgrader_config.py").write_text(student)

    run("nbgrader", "generate_assignment", "digits", cwd=course)
    released = "release/digits/digits.ipynb"
    assert json.loads((course / released).read_text()) == json.loads((ROOT / released).read_text())
    run("nbgrader", "release_assignment", "digits", cwd=course)
    run("nbgrader", "fetch_assignment", "digits", cwd=home)
    assert "Success" not in run("nbgrader", "validate", "digits/digits.ipynb", cwd=home).stdout
    Work(digits.assignment).save(home / "digits/digits.ipynb")
    assert "Success" in run("nbgrader", "validate", "digits/digits.ipynb", cwd=home).stdout
    Work(digits.assignment, scale="def scale_pixels(X):\n    return X / 255").save(
        home / "digits/digits.ipynb"
    )
    run("nbgrader", "submit", "digits", cwd=home)
    run("nbgrader", "collect", "digits", cwd=course)
    run("nbgrader", "autograde", "digits", cwd=course)
    (name,) = [path.name for path in (course / "submitted").iterdir()]
    with Gradebook(f"sqlite:///{course}/gradebook.db", "baselines") as gradebook:
        for written in gradebook.find_submission_notebook("digits", "digits", name).grades:
            if written.needs_manual_grade:
                written.manual_score = 0
        gradebook.find_grade("written_task", "digits", "digits", name).manual_score = 1.5
        gradebook.find_comment("written_task", "digits", "digits", name).manual_comment = "Neat."
        gradebook.db.commit()
    run("nbgrader", "generate_feedback", "digits", cwd=course)
    run("nbgrader", "release_feedback", "digits", cwd=course)
    run("nbgrader", "fetch_feedback", "digits", cwd=home)
    run("nbgrader", "export", cwd=course)

    (page,) = home.glob("digits/feedback/*/digits.html")
    assert "Neat." in page.read_text() and "255" in page.read_text()
    (row,) = csv.DictReader((course / "grades.csv").read_text().splitlines())
    monkeypatch.chdir(course)
    ours = autograder("grade", "digits", "--json", "--dry-run").results[name]
    assert ours["score"] == ours["max_score"] - 3
    assert float(row["score"]) == pytest.approx(ours["score"] + 1.5)


def test_feedback_from_our_command_goes_back_through_the_exchange(
    course, tiny, autograder, tmp_path
):
    configure(course, exchange_settings(tmp_path))
    for student in ("ann", "held"):
        notebook = Work(tiny.assignment).submit(course, student)
        notebook.with_name("timestamp.txt").write_text("2027-01-15 12:00:00.000000 UTC")
        notebook.with_name("submission_secret.txt").write_text(student)
    notebook.write_text("{")
    autograder("grade", "sums", expect=1)
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(config=config, root=str(course)), config=config)
    assert api.release_feedback("sums")["success"]
    pages = [page.read_text() for page in tmp_path.glob("exchange/tiny/feedback/*.html")]
    assert sorted("could not be marked" in page for page in pages) == [False, True]


@slow
def test_nbgraders_export_gives_no_score_for_held_or_unmarked_work(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann, o'neil")
    Work(tiny.assignment).submit(course, "bo").write_text("%PDF-1.7")
    Work(tiny.assignment).submit(course, "unmarked")
    autograder("grade", "sums", expect=1)
    mark_by_hand(course, "ann, o'neil", 1)

    run("nbgrader", "export", cwd=course)

    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: row["score"] for row in rows} == {
        "ann, o'neil": "8.0",
        "bo": "",
        "unmarked": "",
    }


@slow
def test_nbgrader_autograde_makes_the_same_repairs(course, tiny):
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(config=config, root=str(course)), config=config)
    api.generate_assignment("sums")
    messy = Work(tiny.assignment).add("import warnings; warnings.warn('old')", after="setup")
    messy.cells.insert(4, messy["total"])
    messy.cells.remove(messy["mean_check"])
    messy.submit(course, "ann").write_bytes(messy.content.decode().encode("utf-16"))
    blank = Work(tiny.assignment, blank=True).submit(course, "bo")
    Work(tiny.assignment).save(blank.with_name("sums (1).ipynb"))
    for student in ("ann", "bo"):
        assert api.autograde("sums", student)["success"]
        with api.gradebook as gradebook:
            assert gradebook.find_submission("sums", student).score == 7


@slow
def test_nbgraders_export_honours_an_extension(course, tiny):
    configure(course, "c.Policy.written_answers = False")
    configure(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    configure(course, 'c.Policy.extensions = {"sums": {"ann": "2027-01-18 23:59 UTC"}}')
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(config=config, root=str(course)), config=config)
    api.generate_assignment("sums")
    with api.gradebook as gradebook:
        gradebook.update_or_create_assignment("sums", duedate="2027-01-15 23:59:00 UTC")
    for student in ("ann", "bo"):
        notebook = Work(tiny.assignment).submit(course, student)
        notebook.with_name("timestamp.txt").write_text("2027-01-16 10:00:00 UTC")
        assert api.autograde("sums", student)["success"]

    run("nbgrader", "export", cwd=course)

    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: float(row["score"]) for row in rows} == {"ann": 7, "bo": 0}


def test_formgraders_autograde_regrades_work_from_a_folder(course, tiny, autograder, tmp_path):
    autograder("grade", "sums", Work(tiny.assignment).save(tmp_path / "ann.ipynb"))
    (course / "autograded/ann/sums/sums.ipynb").unlink()
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(root=str(course), config=config), config=config)
    assert api.autograde("sums", "ann")["success"]
    assert (course / "autograded/ann/sums/sums.ipynb").exists()
