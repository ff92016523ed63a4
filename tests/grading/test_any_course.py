"""Courses that know nothing of this package."""

import shutil
from pathlib import Path

import nbgrader
import pytest
from nbgrader.api import Gradebook

from tests.support import cell, run, slow, write_notebook

SAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
BOX = "class Box:\n    def size(self): return len(rows)\ndef twice(): return 2 * helper.one()"


@pytest.fixture
def sample(tmp_path, monkeypatch):
    for folder in ("source", "submitted"):
        shutil.copytree(SAMPLE / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_nbgraders_sample_course_gets_its_documented_marks(sample, autograder):
    results = autograder("grade", "ps1", "--json").results
    assert {id: result["score"] for id, result in results.items()} == {
        "bitdiddle": 1.5,
        "hacker": 3,
    }
    with Gradebook(f"sqlite:///{sample}/gradebook.db") as gradebook:
        submission = gradebook.find_submission("ps1", "hacker")
        assert (submission.score, submission.needs_manual_grade) == (3, True)


def first(answer):
    mocked = "from unittest import mock\nwith mock.patch('helper.one', lambda: 5):\n"
    return [
        cell("setup", "import helper\nrows = open('data/rows.txt').read().split()"),
        cell("box", answer, solution=True),
        cell(
            "is_box",
            "assert isinstance(Box(), Box)\n" + HIDDEN.format("assert Box().size() == 3 + 0"),
            points=2,
        ),
        cell("uses_helper", mocked + "    assert twice() == 10", points=1),
        cell("some", "1.5 if twice() == 2 else 0.5", points=2),
    ]


def second(answer):
    return [cell("word", answer, solution=True), cell("is_word", "assert word == 'hi'", points=1)]


@pytest.fixture
def plain(tmp_path, monkeypatch):
    source = tmp_path / "source/lab"
    write_notebook(source / "one.ipynb", first(BOX))
    write_notebook(source / "two.ipynb", second("word = 'hi'"))
    (source / "data").mkdir()
    (source / "data/rows.txt").write_text("a b c")
    (source / "helper.py").write_text("def one(): return 1")
    answers = {
        "right": (BOX, "word = 'hi'"),
        "wrong": (BOX.replace("len(rows)", "4").replace("2 * helper.one()", "2"), "word = 1"),
        "stops": ("1 / 0\n" + BOX, "word = 'hi'"),
        "one_only": (BOX, None),
    }
    for student, (box, word) in answers.items():
        folder = tmp_path / "submitted" / student / "lab"
        cells = first(box)
        cells[2]["source"] = "assert isinstance(Box(), Box)"
        write_notebook(folder / "one.ipynb", cells)
        (folder / "helper.py").write_text("def one(): return 99")
        if word:
            write_notebook(folder / "two.ipynb", second(word))
    monkeypatch.chdir(tmp_path)
    return {"right": 5.5, "wrong": 1.5, "stops": 1, "one_only": 4.5}


def test_plain_tests_run_beside_the_students_own_objects(plain, autograder):
    results = autograder("grade", "lab", "--json").results
    assert {id: result["score"] for id, result in results.items()} == plain
    page = Path("feedback/wrong/lab/one.html").read_text()
    assert "A hidden test failed" in page and "3 + 0" not in page and "twice() == 10" in page


def test_notebooks_that_build_on_state(tmp_path, monkeypatch, autograder):
    stub = "# YOUR CODE HERE\nraise NotImplementedError()"
    complains = "import sys\nif size != 2:\n    print('no', file=sys.stderr)"

    def short(answer, remark):
        return [
            cell("load", "rows = ['head', 'a', 'b']"),
            cell("trim", f"rows = rows[1:]  # {remark}\nopen('rows.txt', 'w').write(rows[0])"),
            cell("size", answer, solution=True),
            cell("is_size", complains, points=1),
            cell("skipped", stub, solution=True),
        ]

    def long(answer):
        reads = cell("reads", "assert open('rows.txt').read() == 'a'", points=2)
        return [*(cell(f"q{n}", answer, solution=True) for n in range(8)), reads]

    write_notebook(tmp_path / "source/lab/1.ipynb", short("size = 2", "mended")[:-1])
    write_notebook(tmp_path / "source/lab/2.ipynb", long("### BEGIN SOLUTION\n### END SOLUTION"))
    for student, answer in [("right", "size = len(rows)"), ("wrong", "size = 5")]:
        write_notebook(tmp_path / f"submitted/{student}/lab/1.ipynb", short(answer, "older"))
        write_notebook(tmp_path / f"submitted/{student}/lab/2.ipynb", long("x = 1"))
    monkeypatch.chdir(tmp_path)
    results = autograder("grade", "lab", "--json", "--jobs", 1).results
    assert {id: result["score"] for id, result in results.items()} == {"right": 3, "wrong": 2}


@slow
def test_stock_nbgrader_gives_those_same_marks(plain, tmp_path):
    run("nbgrader", "generate_assignment", "lab", cwd=tmp_path)
    run("nbgrader", "autograde", "lab", cwd=tmp_path)
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        assert {s.student_id: s.score for s in gradebook.assignment_submissions("lab")} == plain
