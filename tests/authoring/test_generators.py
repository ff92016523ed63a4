"""Students are marked on the numbers that they were shown, whatever becomes of the generator."""

import io
import json
import re
import shutil
import zipfile

import pytest

from autograder.authoring.release import sound_grader, write_release
from autograder.course.files import write_whole
from autograder.course.generators import (
    adopt_released_generator,
    earlier_generators,
    generator_digest,
    keep_generator,
)
from autograder.course.portable import portable_course
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.exports.gradescope.bundle import gradescope_zip
from autograder.grading.startup import open_grader
from autograder.loading.source import load_assignment
from autograder.student import draws
from tests.support import ROOT, Work, configure, exercise, run, slow

STORED = ROOT / "tests/stored/0.2.0/course"
SOURCE = "source/sums/sums_numbers.py"
FIRST = (STORED / SOURCE).read_bytes()
SECOND = FIRST.replace(b"61, 120", b"261, 320").replace(b"red=30", b"red=40")
THIRD = FIRST.replace(b"61, 120", b"561, 620").replace(b"red=30", b"red=50")
# These were released before a question came to need what they lack.
MISFITS = {
    "they have no `green`": FIRST.replace(b"green", b"blue"),
    "they have no `baskets`": FIRST.replace(b"baskets", b"crates"),
    "ZeroDivisionError": FIRST.replace(b"chance.randint(5, 24)", b"1 // 0"),
    "no longer runs": b"import sums_helper_that_is_gone\n" + FIRST,
}
BY_CALLING = (
    "import sums_numbers\nmine = sums_numbers.baskets.mine()\nin_all = mine.red + mine.green"
)


def released_by_0_2(folder):
    for name in ("source", "solutions", "release"):
        shutil.copytree(STORED / name, folder / name)
    shutil.copy(STORED / "nbgrader_config.py", folder)
    return Course.at(folder)


def answer_shown_by(generator):
    names = {}
    exec(generator, names)
    numbers = names["baskets"].of(draws.Key("ann", "2026-autumn"))
    return f"in_all = {numbers.red + numbers.green}"


def filled_in(notebook, **texts):
    notebook, texts = json.loads(notebook), {"student_key": 'STUDENT = "ann"'} | texts
    for cell in notebook["cells"]:
        cell["source"] = texts.get(cell["id"], cell["source"])
    return {"sums.ipynb": json.dumps(notebook).encode()}


def apples(grader, files):
    result = grader.grade("ann", files).result
    assert not result.held, result.reason
    return exercise(result, "apples").score


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """A course that released FIRST under 0.2.0 and then SECOND, and whose source holds THIRD."""
    course = released_by_0_2(tmp_path_factory.mktemp("edited"))
    # With this, the template has the generator imported before any child starts.
    notebook = course.notebooks("sums")[0]
    notebook.write_text(
        notebook.read_text().replace("import check", "import check; import sums_numbers")
    )
    (course.root / SOURCE).write_bytes(SECOND)
    with sound_grader(course, "sums") as grader:
        write_release(course, grader)
    (course.root / SOURCE).write_bytes(THIRD)
    for generator in MISFITS.values():
        keep_generator(course, "sums", generator)
    return course


@pytest.fixture(scope="module")
def notebooks(edited):
    return {
        FIRST: (STORED / "release/sums/sums.ipynb").read_text(),
        SECOND: (edited.root / "release/sums/sums.ipynb").read_text(),
        THIRD: Work(load_assignment(edited, "sums"), blank=True).content.decode(),
    }


@pytest.fixture(scope="module")
def grader(edited, tmp_path_factory):
    """It has only the files that a cluster or Gradescope gets."""
    folder = tmp_path_factory.mktemp("portable")
    for name, content in portable_course(edited, "sums").items():
        write_whole(folder / name, content)
    with open_grader(Course.at(folder), "sums") as grader:
        yield grader


def test_each_release_is_marked_on_its_own_numbers_and_on_no_other(grader, notebooks):
    scores = [
        [apples(grader, filled_in(notebook, apples=answer_shown_by(each))) for each in notebooks]
        for notebook in notebooks.values()
    ]
    assert scores == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]


def test_the_students_code_calls_the_generator_that_they_were_given(grader, notebooks):
    assert [apples(grader, filled_in(n, apples=BY_CALLING)) for n in notebooks.values()] == [
        2,
        2,
        2,
    ]


def test_the_published_answer_is_that_of_the_students_generator(grader, notebooks):
    result = grader.grade("ann", filled_in(notebooks[SECOND], apples="in_all = 46")).result
    assert exercise(result, "apples").mistake == "published-answer"


def test_naming_another_generator_is_no_edit_of_the_students(grader, notebooks):
    result = grader.grade("ann", filled_in(notebooks[SECOND])).result
    assert (result.untouched, result.repairs) == (True, [])


def test_the_name_survives_an_editor_that_drops_labels_and_changes_quotes(grader, notebooks):
    files = filled_in(notebooks[SECOND], apples=answer_shown_by(SECOND))
    notebook = json.loads(files["sums.ipynb"])
    notebook["cells"] = [
        {"cell_type": c["cell_type"], "source": "".join(c["source"]).replace('"', "'")}
        for c in notebook["cells"]
    ]
    assert apples(grader, {"sums.ipynb": json.dumps(notebook).encode()}) == 2


@pytest.mark.parametrize(
    ("reason", "generator"),
    [*MISFITS.items(), ("published/sums/numbers/", FIRST + b"# never kept\n")],
    ids=[*MISFITS, "unknown"],
)
def test_a_generator_that_is_unknown_or_does_not_fit_holds(grader, notebooks, reason, generator):
    notebook = notebooks[SECOND].replace(generator_digest(SECOND), generator_digest(generator))
    result = grader.grade("ann", filled_in(notebook, apples="in_all = 100")).result
    assert (result.held, result.score, result.settled) == (True, None, False)
    assert reason in result.reason


def test_a_notebook_that_lost_its_term_is_not_marked_on_a_guess(grader, notebooks):
    files = filled_in(notebooks[SECOND], apples=answer_shown_by(SECOND), student_key_term="")
    assert "`NUMBERS_TERM` is missing" in grader.grade("ann", files).result.reason


def test_published_figures_are_marked_as_they_were_shown(grader, tmp_path):
    course = released_by_0_2(tmp_path)
    configure(tmp_path, "c.Release.own_numbers = False")
    for generator, right, wrong in (FIRST, 36, 56), (SECOND, 46, 56), (THIRD, 56, 36):
        (course.root / SOURCE).write_bytes(generator)
        released = load_assignment(Course.at(tmp_path), "sums")
        works = [Work(released, apples=f"in_all = {typed}") for typed in (right, wrong)]
        assert [apples(grader, work.files) for work in works] == [2, 0]


def test_gradescope_gets_the_earlier_generators(edited):
    bundle = zipfile.ZipFile(io.BytesIO(gradescope_zip(edited, "sums")))
    kept = {bundle.read(name) for name in bundle.namelist() if name.startswith("course/published/")}
    assert kept == {FIRST, SECOND, *MISFITS.values()}


@pytest.mark.parametrize("source", [FIRST, SECOND], ids=["unchanged", "edited"])
def test_keeping_a_generator_leaves_the_fingerprint_as_it_is(tmp_path, source):
    course = released_by_0_2(tmp_path)
    (tmp_path / SOURCE).write_bytes(source)
    before = draft_of_checks(course, "sums").edition
    adopt_released_generator(course, "sums")
    assert (tmp_path / "published/sums/numbers/first.py").read_bytes() == FIRST
    keep_generator(course, "sums", source)
    assert draft_of_checks(course, "sums").edition == before


def test_without_an_old_release_the_oldest_kept_generator_is_the_first(tmp_path):
    course = released_by_0_2(tmp_path)
    shutil.rmtree(tmp_path / "release")
    for generator in (THIRD, SECOND):
        keep_generator(course, "sums", generator)
    assert load_assignment(course, "sums").generators.first.content == THIRD


@slow
def test_nbgrader_keeps_the_old_generator_and_the_new_one(tmp_path):
    course = released_by_0_2(tmp_path)
    (tmp_path / SOURCE).write_bytes(SECOND)
    run("nbgrader", "generate_assignment", "sums", "--force", cwd=tmp_path)
    (tmp_path / SOURCE).write_bytes(THIRD)

    named = re.search(r"GENERATOR\W+(\w+)", (tmp_path / "release/sums/sums.ipynb").read_text())[1]
    kept = {path.stem: path.read_bytes() for path in earlier_generators(course, "sums").values()}
    assert kept == {"first": FIRST, named: SECOND}
