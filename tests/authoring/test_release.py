import json
import zipfile

import nbformat
import pytest

from autograder.authoring.release import released_files
from autograder.authoring.secret_search import leaks, secret_lines
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.loading.source import load_assignment
from tests.support import ROOT, make_tiny_course, released, tiny_cells

COURSE = Course.at(ROOT)


@pytest.fixture
def assignment(lesson):
    return lesson.assignment


def test_the_committed_release_is_current_and_valid(assignment):
    name = assignment.name
    notebook = f"{name}.ipynb"
    current = released_files(assignment)[notebook]
    assert (ROOT / "release" / name / notebook).read_bytes() == current, "run: autograder release"
    nbformat.validate(json.loads(current))
    source = json.loads((ROOT / "source" / name / notebook).read_text())
    assert not any(cell.get("outputs") for cell in source["cells"])


def test_the_release_holds_no_secret_though_the_source_does(assignment):
    name = assignment.name
    secrets = secret_lines(COURSE, assignment)
    assert set(secrets.values()) == {"hidden test", "mark scheme", "model answer", "reference"}
    assert not list(leaks(secrets, released_files(assignment)))
    source = ROOT / "source" / name / f"{name}.ipynb"
    assert list(leaks(secrets, {source.name: source.read_bytes()}))


def test_releasing_again_changes_nothing_but_removes_what_is_stale(course):
    released(course)
    first = (course / "release/sums.zip").read_bytes()
    (course / "release/sums/old_answers.py").touch()
    released(course)
    assert (course / "release/sums.zip").read_bytes() == first
    assert not (course / "release/sums/old_answers.py").exists()
    names = zipfile.ZipFile(course / "release/sums.zip").namelist()
    assert "sums/autograder/student/selfchecks.py" in names
    own = [name for name in names if not name.startswith("sums/autograder/")]
    kit = {name.split("/")[2] for name in names if name not in own}
    assert kit == {"__init__.py", "student", "ladder", "words.py"}
    assert sorted(own) == ["sums/sums.ipynb", "sums/sums_checks.py"]
    cells = {
        c["id"]: c["source"] for c in nbformat.read(course / "release/sums/sums.ipynb", 4).cells
    }
    assert cells["typed"] == "six = ...\nlarger = ..."
    assert cells["ask"] == "When does a mean mislead?"


def edited(id, *replacements):
    cells = tiny_cells()
    cell = next(cell for cell in cells if cell["id"] == id)
    for old, new in replacements:
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)
    return cells


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("total_check", "HIDDEN TESTS", "HIDDEN TEST"),
        ("total_check", "BEGIN HIDDEN TESTS", "BEGIN HIDEN TESTS"),
        ("total_check", "BEGIN HIDDEN TESTS", "begin hidden tests"),
        ("total_check", " HIDDEN TESTS", "_HIDDEN_TESTS"),
        ("total_check", "### BEGIN HIDDEN TESTS", ""),
        ("total_check", "### END HIDDEN TESTS", ""),
        ("total_check", "HIDDEN TESTS", "SECRETS"),
        ("total", "SOLUTION", "SOLUTON"),
        ("total", "BEGIN SOLUTION", "START SOLUTION"),
        ("ask", "MARK SCHEME", "MARKING SCHEME"),
        ("ask", "MARK SCHEME", "MARKSCHEME"),
    ],
)
def test_a_mistyped_marker_is_refused_with_its_cell(tmp_path, id, old, new):
    make_tiny_course(tmp_path, cells=edited(id, (old, new)))
    with pytest.raises(CourseError, match=f"cell `{id}`"):
        load_assignment(Course.at(tmp_path), "sums")


def test_ordinary_headings_are_not_taken_for_markers(tmp_path):
    prose = "Add numbers up.\n## Hidden tests\n## The solution\n## End of section\n# Begin here"
    make_tiny_course(tmp_path, cells=edited("intro", ("Add numbers up.", prose)))
    assert load_assignment(Course.at(tmp_path), "sums").max_score == 7


def test_a_refused_release_writes_nothing(course, autograder):
    make_tiny_course(course, cells=edited("mean_check", ("HIDDEN TESTS", "HIDDEN TEST")))
    assert "Run `autograder sync`" in autograder("release", expect=2).err  # which mends the marker
    assert not (course / "release").exists()


def test_a_handed_out_file_may_not_import_the_answers(course):
    (course / "source/sums/helper.py").write_text("from solutions import sums\n")
    with pytest.raises(CourseError, match="helper.py is handed to students"):
        load_assignment(Course.at(course), "sums")


def test_only_a_lesson_with_a_proof_gets_the_checker_and_z3(assignment):
    has_proofs = assignment.name in ("digits", "patients")
    files = released_files(assignment)
    assert any("student/proofs/" in name for name in files) == has_proofs
    assert files["requirements.txt"].count(b"z3-solver>=") == has_proofs


@pytest.mark.parametrize(
    ("helper", "listed", "needed"),
    [
        ("from autograder.student.proofs import Theorem", None, "numpy\nz3-solver>=4.15.4\n"),
        ("from autograder.student import Note, proofs", "scipy", "scipy\nz3-solver>=4.15.4\n"),
        ("import autograder.student.proofs", "Z3_solver==5.5\n", "Z3_solver==5.5\n"),
        ("from autograder.student import Note\n# no proofs here", "scipy", "scipy"),
    ],
)
def test_a_helper_that_imports_the_checker_gets_it(course, helper, listed, needed):
    (course / "source/sums/worked.py").write_text(helper)
    if listed:
        (course / "source/sums/requirements.txt").write_text(listed)
    files = released_files(load_assignment(Course.at(course), "sums"))
    assert files["requirements.txt"].decode() == needed
    assert ("autograder/student/proofs/theorem.py" in files) == ("z3" in needed.lower())


def test_a_lesson_says_how_to_type_and_locks_no_cell_that_it_says_to_change(assignment):
    slots = assignment.handouts[0].slots
    assert any("YOUR ANSWER HERE and press **Enter**" in slot.text for slot in slots)
    to_change = [slot.cell for slot in slots if "still=True" in slot.text]
    assert len(to_change) == 2 * (assignment.name == "patients")
    assert all(cell["metadata"].get("editable", True) for cell in to_change)
