"""Input past a limit is refused clearly, and input within the limits is no burden."""

import ast
import json
import stat
import zipfile

import pytest

from autograder.errors import Held
from autograder.intake.submission import read_submission
from autograder.limits import MEGABYTE, Limits
from autograder.records.results import as_record
from tests.intake.test_files import FULL_MARKS, graded, reason, zipped
from tests.support import Work, scores, slow


@pytest.fixture
def work(tiny):
    return Work(tiny.assignment)


def read(tiny, files, **limits):
    return read_submission(files, tiny.assignment.handouts, {}, Limits(**limits), {}, ())


def test_notebook_size(tiny, work):
    work["setup"]["outputs"] = ["x" * MEGABYTE]
    assert read(tiny, work.files, notebook_mb=1.1).notebooks
    with pytest.raises(Held, match="limit of 1 MB. Clear its outputs"):
        read(tiny, work.files, notebook_mb=1)


def test_number_of_cells(tiny, work):
    assert read(tiny, work.files, cells=13).notebooks
    with pytest.raises(Held, match="has 13 cells; the limit is 12"):
        read(tiny, work.files, cells=12)


@pytest.mark.parametrize("kind", ["code", "markdown"])
def test_length_of_a_cell(tiny, work, kind):
    work.add("#" * 200_001, kind=kind)
    assert "Cell 14 of sums.ipynb has more than 200,000 characters" in reason(tiny, work.files)


def test_a_pasted_picture_is_not_too_long_and_hides_no_text(tiny, work):
    work["why"]["source"] = f"![](data:image/png;base64,{'A' * 300_000}) Outliers."
    assert graded(tiny, work.files).written[0].text.endswith("Outliers.")


def test_length_of_all_the_cells(tiny, work):
    for _ in range(11):
        work.add("#" * 200_000)
    assert "more than 2,000,000 characters in all" in reason(tiny, work.files)


@pytest.mark.parametrize("depth", [101, 100_000])
def test_nesting(tiny, work, depth):
    content = work.content[:-1] + b', "deep": ' + b"[" * depth + b"]" * depth + b"}"
    assert "nested more than 100 levels" in reason(tiny, {work.name: content})


def test_files_in_a_zip(tiny, work):
    files = work.files | {f"{number}.txt": "" for number in range(2000)}
    assert "2,001 files; the limit is 2,000" in reason(tiny, {"a.zip": zipped(files)})


def test_size_of_a_zip_and_of_all_the_zips(tiny, work):
    big = zipped({"data": bytes(2 * MEGABYTE)})
    with pytest.raises(Held, match="a.zip unpacks to more than the limit of 1 MB"):
        read(tiny, {"a.zip": big}, submission_mb=1)
    with pytest.raises(Held, match="b.zip unpacks to more than"):
        read(tiny, {"a.zip": big, "b.zip": big}, submission_mb=3)


def test_zips_within_zips(tiny, work):
    files = work.files
    for _ in range(4):
        files = {"a.zip": zipped(files)}
    assert "inside too many other zips" in reason(tiny, files)


@pytest.mark.parametrize("name", ["../x.py", "/x.py", "a\\..\\..\\x.py", "C:\\x.py"])
def test_a_member_that_points_outside(tiny, work, name):
    assert "points outside" in reason(tiny, {"a.zip": zipped(work.files | {name: ""})})


def test_a_member_that_is_a_link(tiny, work):
    link = zipfile.ZipInfo("data.csv")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "is a link" in reason(tiny, {"a.zip": zipped(work.files | {link: "other.csv"})})


def test_file_names_that_no_folder_can_hold_cost_nothing(tiny, work):
    files = {"x" * 300: "", "a": "", "a/b": "", "é" * 200: "", "d/" * 3000 + "e": ""}
    assert scores(graded(tiny, {"a.zip": zipped(work.files | files)})) == FULL_MARKS


@slow
def test_many_cells_are_each_parsed_only_once(tiny, work, monkeypatch):
    work["typed"]["source"] = "six = link0\nlarger = 'B'"
    for number in range(600):
        work.add(f"link{number} = link{number + 1}")
    parsed, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda source: parsed.append(source) or parse(source))
    result = graded(tiny, work.files)
    monkeypatch.undo()
    assert scores(result)["typed"] == 1
    assert 600 <= len(parsed) < 700


@slow
def test_a_notebook_that_keeps_ending_python_is_held(tiny, work):
    for _ in range(100):
        work.add("import os\nos._exit(0)")
    assert "More than 25 cells ended Python" in reason(tiny, work.files)


def test_surrogates_and_nuls_reach_no_result(tiny, work):
    odd = "\ud800\0"
    work["why"]["source"] = f"Out{odd}liers."
    work["mean"]["source"] = f"# {odd}\ndef mean(_):\n    raise ValueError({odd!a})"
    work.add(f"import warnings\nprint({odd!a})\nwarnings.warn({odd!a})\nraise OSError({odd!a})")
    content = json.dumps(work.notebook).encode()
    marked = tiny.grade("ann", {f"sums{odd}.ipynb": content, f"data{odd}": b""})
    assert scores(marked.result) == FULL_MARKS | {"mean": 0}
    held = graded(tiny, {f"sums{odd}.ipynb": b""})
    records = [as_record(marked.result), marked.notebooks, as_record(held)]
    assert b"\\u0000" not in json.dumps(records, ensure_ascii=False).encode()
