"""Idioms of real nbgrader courses: a mark needs evidence, and a marker sees what was shown."""

import base64
import io
import json

import pytest
from PIL import Image

from autograder.course.settings import Course
from autograder.grading.startup import open_grader
from autograder.result import Outcome
from tests.support import Work, cell, exported, mark_by_hand, scores, slow, write_notebook

RIGHT, WRONG = "def double(n): return 2 * n", "def double(n): return n + 1"
SETUP = """import logging, subprocess, sys, unittest, warnings
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, SVG, Markdown, display
import helper
def verify(passed): passed or print("no", file=sys.stderr)"""
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
TESTS = {
    "value": "2 if double(2) == 4 else 0",
    "numpy_value": "2 * np.float64(double(2) == 4)",
    "truth": "double(2) == 4",
    "logs": "if double(2) != 4: logging.error('no')",
    "provided": "verify(double(2) == 4)",
    "imported": "helper.verify(double(2) == 4)",
    "warns": "if double(2) != 4: warnings.warn('no')",
    "program": "if double(2) != 4: subprocess.run('echo no >&2', shell=True)",
    "deletes": HIDDEN.format(
        "kept = double\ndel double\ntry: assert kept(2) == 4\nfinally: double = kept"
    ),
}


def answer(id, code, **settings):
    return cell(id, f"### BEGIN SOLUTION\n{code}\n### END SOLUTION", solution=True, **settings)


def make(folder, cells, name="sums"):
    write_notebook(folder / f"source/sums/{name}.ipynb", cells)
    helper = "import sys\ndef verify(passed): passed or sys.stderr.write('no')"
    (folder / "source/sums/helper.py").write_text(helper)
    return folder


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    cells = [cell("setup", SETUP), cell("slow", "double = 1 / 0", tags=["skip-execution"])]
    cells += [answer("double", RIGHT), *(cell(id, test, points=2) for id, test in TESTS.items())]
    cells += [answer("shown", "pass", points=1), cell("told", "Yes.", "markdown", 1, solution=True)]
    with open_grader(Course.at(make(tmp_path_factory.mktemp("plain"), cells)), "sums") as grader:
        yield grader


def graded(grader, **answers):
    return grader.grade("s", Work(grader.assignment, **answers).files)


NOISE = {
    "nothing": "pass",
    "30,000 lines": "print('a long line of output\\n' * 30_000)",
    "its own stderr": "print('50%', file=sys.stderr); logging.warning('slow')",
    "a warning": "warnings.warn('careful'); np.log(0)",
    "its own program": "subprocess.run('echo busy >&2', shell=True)",
}


@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize(("result", "score"), [("2 * n", 2), ("n + 1", 0)])
def test_only_the_answer_decides_whatever_it_prints(grader, noise, result, score):
    code = f"def double(n):\n    {NOISE[noise]}\n    return {result}"
    assert scores(graded(grader, double=code).result) == dict.fromkeys(TESTS, score)


def test_the_source_itself_earns_full_marks(grader):
    cells = [slot.cell | {"source": slot.model} for slot in grader.assignment.handouts[0].slots]
    result = grader.grade("s", {"sums.ipynb": json.dumps({"cells": cells}).encode()}).result
    assert (result.score, result.notes) == (result.max_score, [])


def test_a_skipped_cell_is_not_run_but_a_test_cannot_be_skipped(grader):
    work = Work(grader.assignment).add("del double", after="double")
    work.cells[work.index("double") + 1]["metadata"] = {"tags": ["skip-execution"]}
    assert grader.grade("s", work.files).result.score == 18
    work = Work(grader.assignment, double=WRONG)
    work["value"]["metadata"]["tags"] = ["skip-execution"]
    assert grader.grade("s", work.files).result.score == 0


def for_the_marker(graded, id):
    cells = graded.notebooks["sums"]["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == id)


SCATTER = "plt.figure(None, (10, 8), 200); plt.scatter(*np.random.rand(2, 9000), c=range(9000));"


@slow
@pytest.mark.parametrize("before", ["", "%config InlineBackend.figure_format = 'svg'\n"])
def test_a_large_figure_is_scaled_down_even_after_a_flood_of_output(grader, before):
    flood = f"{RIGHT.partition(':')[0]}:\n    print('x' * 10**6)\n    return 2 * n"
    (shown,) = for_the_marker(graded(grader, double=flood, shown=before + SCATTER), "shown")[
        "outputs"
    ]
    ((kind, data),) = shown["data"].items()
    assert kind.startswith("image/") and len(data) < 400_000
    assert Image.open(io.BytesIO(base64.b64decode(data))).width > 500


@pytest.mark.parametrize(
    ("code", "seen"),
    [
        ("Markdown('**bold** <script>x()</script> [a](javascript:x())')", "<strong>bold</strong>"),
        (
            "HTML('<table><tr><td onclick=\"x()\">7</td></tr></table><script>x()</script>')",
            "<td>7</td>",
        ),
        ("display(SVG('<svg><script>x()</script></svg>'))", 'src="data:image/svg+xml;base64,'),
    ],
)
def test_rich_output_is_shown_and_inert(grader, code, seen):
    (shown,) = for_the_marker(graded(grader, shown=code), "shown")["outputs"]
    (html,) = shown["data"].values()
    assert seen in html and not any(live in html for live in ("<script", "onclick", "href"))


def test_a_pasted_picture_is_shown_and_a_new_one_is_a_new_answer(grader):
    digests = set()
    for data in ("AAAA" * 99, "BBBB" * 99):
        inline = Work(grader.assignment, told=f"![](data:image/png;base64,{data})")
        attached = Work(grader.assignment, told="See ![it](attachment:my%20plot.png)")
        attached["told"]["attachments"] = {"my plot.png": {"image/png": data, "text/html": "<b>"}}
        for work in (inline, attached):
            result = grader.grade("s", work.files)
            assert (
                for_the_marker(result, "told")["source"].count(
                    f'src="data:image/png;base64,{data}"'
                )
                == 1
            )
            digests.add(result.result.written[-1].digest)
    assert len(digests) == 4


def hand_in(folder, student, cells, name="sums"):
    write_notebook(folder / f"submitted/{student}/sums/{name}.ipynb", cells)


@slow
def test_a_notebook_can_run_its_neighbour_and_the_config_can_import_one(
    tmp_path, monkeypatch, autograder
):
    second = [cell("load", "%run one.ipynb"), cell("uses", "assert double(3) == 6", points=1)]
    for name, cells in [("one", [answer("double", RIGHT)]), ("two", second)]:
        make(tmp_path, cells, name)
        hand_in(tmp_path, "ann", cells, name)
    hand_in(tmp_path, "bo", [answer("double", WRONG)], "one")
    hand_in(tmp_path, "bo", second, "two")
    (tmp_path / "our_course_id.py").write_text("ID = 'beside'")
    config = "import our_course_id\nget_config().CourseDirectory.course_id = our_course_id.ID"
    (tmp_path / "nbgrader_config.py").write_text(config)
    monkeypatch.chdir(tmp_path)
    results = autograder("grade", "sums", "--json", "--jobs", 1).results
    assert [result["score"] for result in results.values()] == [1, 0]


def test_old_metadata_is_told_once_how_to_update(tmp_path, monkeypatch, autograder):
    cells = [answer("double", RIGHT), cell("test", "assert double(1) == 2", points=1)]
    for each in cells:
        each["metadata"]["nbgrader"]["schema_version"] = 1
    hand_in(make(tmp_path, cells), "ann", cells)
    monkeypatch.chdir(tmp_path)
    assert autograder("grade", "sums", expect=2).err.count("`nbgrader update .`") == 1


@slow
@pytest.mark.parametrize(
    "stale", ["assert np.float(double(1)) == 2", "assert repr(np.int64(double(1))) == '2'"]
)
def test_a_stale_test_holds_back_only_the_totals_that_need_it(
    tmp_path, monkeypatch, autograder, stale
):
    def cells(code, test=stale):
        tests = [cell("sound", "assert double(2) == 4", points=1), cell("stale", test, points=2)]
        return [cell("setup", "import numpy as np"), answer("double", code), *tests]

    make(tmp_path, cells(RIGHT))
    for student, code in [
        ("ann", RIGHT),
        ("bo", RIGHT),
        ("cy", "def double(n): raise NotImplementedError"),
    ]:
        hand_in(tmp_path, student, cells(code))
    monkeypatch.chdir(tmp_path)

    printed = autograder("grade", "sums", "--json", "--jobs", 1, expect=1)
    mark_by_hand(tmp_path, "bo", 2, cell="stale")

    ann = printed.results["ann"]
    assert "cell `stale`" in printed.err and ann["score"] is None
    assert [(e["outcome"], e["score"]) for e in ann["exercises"]] == [
        ("right", 1),
        (Outcome.WAITING, 0),
    ]
    rows = exported(autograder)
    assert (rows["ann"]["sound"], rows["ann"]["stale"], rows["ann"]["total"]) == ("1.0", "", "")
    assert rows["bo"]["total"] == "3.0"
    assert (
        "broken test `stale`"
        in autograder("export", "sums", "--to", "brightspace", "--out-of", 7, expect=1).err
    )
    assert "That is not a zero" in (tmp_path / "feedback/ann/sums/sums.html").read_text()

    make(tmp_path, cells(RIGHT, "assert double(1) == 2"))
    results = autograder("grade", "sums", "--json", "--jobs", 1).results
    assert [result["score"] for result in results.values()] == [3, 3, 0]


def test_a_course_without_model_answers_has_no_stale_test(tmp_path, monkeypatch, autograder):
    def cells(code):
        tests = [
            cell("runs", "double(2);", points=1),
            cell("test", "assert double(2) == 4", points=2),
        ]
        return [cell("double", f"def double(n):\n    {code}", solution=True), *tests]

    make(tmp_path, cells("### BEGIN SOLUTION\n    pass\n    ### END SOLUTION"))
    hand_in(tmp_path, "ann", cells("return 5"))
    monkeypatch.chdir(tmp_path)
    assert autograder("grade", "sums", "--json").results["ann"]["score"] == 1


def test_a_deleted_test_that_reads_the_cell_above_still_finds_the_answer_there(tmp_path):
    cells = [answer("double", RIGHT), cell("above", "assert 'def double' in _i", points=2)]
    with open_grader(Course.at(make(tmp_path, cells)), "sums") as grader:
        work = Work(grader.assignment).add("print('a try')", "above")
        del work.cells[work.index("above")]
        assert scores(grader.grade("s", work.files).result) == {"above": 2}
