"""What a student downloads, and whose numbers are in it."""

import io
import json
import zipfile

import jwt
import pytest

from autograder.authoring.release import one_file, release_zip
from autograder.course.snapshot import draft_of_checks
from tests.lti.support import SchoolVisitor, ids_of, text_at
from tests.support import cell, configure, copy_assignment, slow, tiny_cells, write_notebook

pytestmark = slow
NUMBERS = """from autograder.student import own_numbers

@own_numbers(count=3)
def bag(chance):
    return {"count": chance.randint(4, 99)}
"""


@pytest.fixture(scope="module")
def numbered(school):
    """The course gains `bags`, which has own numbers, and `pair`, which has two notebooks."""
    root = school.root
    question = cell("question", "A bag holds {{bag.count}} numbers.", "markdown")
    cells = tiny_cells()
    copy_assignment(root, "bags", cells=[*cells[:2], question, *cells[2:]])
    (root / "source/bags/bags_numbers.py").write_text(NUMBERS)
    for name in ("one", "two"):
        plain = [cell("title", f"# Part {name}", "markdown"), cell(name, "assert 1", points=1)]
        write_notebook(root / f"source/pair/{name}.ipynb", plain)
    configure(root, "c.Release.own_numbers = True")
    return school


def launched(school, user, assignment, **claims):
    visitor = SchoolVisitor(school, school.moodle, user)
    form = visitor.signed_launch(school.new_link(assignment=assignment))
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | claims
    visitor.land(form | {"id_token": school.moodle.sign(claims)}).raise_for_status()
    return visitor


def download(visitor, route):
    return visitor.get(f"{visitor.page.url}{route}")


def key_in(content):
    (found,) = (c for c in json.loads(content)["cells"] if c["id"] == "student_key")
    return "".join(found["source"])


def key_of(visitor):
    """It is the same in both downloads."""
    archive = zipfile.ZipFile(io.BytesIO(download(visitor, "handout").content))
    key = key_in(download(visitor, "notebook").content)
    assert key == key_in(archive.read("bags/bags.ipynb"))
    return key


def test_without_own_numbers_everyone_gets_the_release(numbered, graders):
    ann = launched(numbered, "ann", "sums", email="ann@example.edu")
    assert ann.page.text.index("Download sums.ipynb") < ann.page.text.index("Download sums.zip")
    notebook = download(ann, "notebook")
    assert notebook.headers["Content-Disposition"] == "attachment; filename=sums.ipynb"
    assignment = graders.of(draft_of_checks(numbered.service.course(), "sums")).assignment
    assert notebook.content == one_file(assignment)
    assert download(ann, "handout").content == release_zip(assignment)


def test_the_key_is_the_email_and_is_taken_for_the_students_own(numbered):
    ann = launched(numbered, "ann", "bags", email="Ann.O'Neil@example.edu")
    assert key_of(ann) == 'STUDENT = "Ann.O\'Neil@example.edu"'
    ann.feedback(ann.upload(download(ann, "notebook").content, "bags.ipynb"))
    state = numbered.service.state
    (upload,) = [u for id in state.students.names() for u in state.uploads.of_student(id, "bags")]
    result = state.uploads.result_of(upload.id)
    assert (result["status"], result["flags"], result["repairs"]) == ("graded", [], [])


@pytest.mark.parametrize("email", [None, "", 7, "a@b\nimport os", "a@" + "b" * 300])
def test_without_a_usable_email_the_key_is_the_id(numbered, email):
    bob = launched(numbered, "bob", "bags", email=email)
    id = ids_of(numbered, "bob")[-1]
    assert key_of(bob) == f'STUDENT = "{id}"'


def test_an_email_that_the_roster_gives_to_another_id_is_not_used(numbered):
    (numbered.root / "roster.csv").write_text("id,email\ns01,cy@example.edu\n")
    assert key_of(launched(numbered, "cy", "bags", email="cy@example.edu")).startswith(
        'STUDENT = "cy-'
    )


def test_an_instructor_gets_a_blank_key(numbered):
    assert "@" not in key_of(launched(numbered, "instructor", "bags", email="me@example.edu"))


def test_an_assignment_that_needs_the_zip_offers_only_that(numbered):
    ann = launched(numbered, "ann", "pair")
    numbered.drain()
    assert "Download pair.zip" in text_at(ann) and "pair.ipynb" not in text_at(ann)
    assert download(ann, "notebook").headers["Content-Type"] == "application/zip"
