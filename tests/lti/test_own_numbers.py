"""Students are marked on the numbers that they downloaded, whatever becomes of the generator."""

import json
import shutil

import pytest

from autograder.student.key import Key
from tests.lti.support import id_of, open_school, publish, text_at
from tests.support import ROOT, configure, exercise, slow, standings

pytestmark = slow
STORED = ROOT / "tests/stored/0.2.0/course"
GENERATOR = "source/sums/sums_numbers.py"
FIRST = (STORED / GENERATOR).read_text()
SECOND = FIRST.replace("61, 120", "261, 320")


@pytest.fixture
def school(tmp_path, graders):
    with open_school(tmp_path, graders) as school:
        for name in ("source", "solutions"):
            shutil.rmtree(tmp_path / name)
            shutil.copytree(STORED / name, tmp_path / name)
        own_numbers = "c.Release.own_numbers = True\nc.Release.term = 'spring'\n"
        configure(tmp_path, own_numbers)
        yield school


def hand_in(student, notebook, generator):
    """Answer for the numbers of that generator, and return the exercise's score."""
    id, names = id_of(student.school, student.user), {}
    exec(generator, names)
    numbers = names["baskets"].of(Key(id, "spring"))
    texts = {
        "student_key": f'STUDENT = "{id}"',
        "apples": f"in_all = {numbers.red + numbers.green}",
    }
    notebook = json.loads(notebook)
    for cell in notebook["cells"]:
        cell["source"] = texts.get(cell["id"], cell["source"])
    student.feedback(student.upload(json.dumps(notebook).encode()))
    return apples_of(student)


def apples_of(student):
    standing = standings(student.school.root)[id_of(student.school, student.user)]
    return exercise(standing.result, "apples").score


def download(visitor, path="notebook"):
    return visitor.get(visitor.page.url + path).content


def test_the_generator_is_edited_after_students_have_downloaded(school):
    link = school.new_link()
    ann, bo, cy = (school.visit(user, link) for user in ("ann", "bo", "cy"))
    before = download(ann)
    (school.root / GENERATOR).write_text(SECOND)
    school.drain()
    during = download(bo)
    assert hand_in(ann, before, FIRST) == 2

    publish(school, link)

    assert (hand_in(bo, during, FIRST), apples_of(ann)) == (2, 2)
    after = download(cy)
    assert (hand_in(cy, after, FIRST), hand_in(cy, after, SECOND)) == (0, 2)
    assert "No regrade" in text_at(school.visit("instructor", link), "regrade")


def test_the_generator_is_edited_after_staff_have_taken_the_handout(school):
    link = school.new_link()
    handed_out = download(school.visit("instructor", link), "what-students-get")
    (school.root / GENERATOR).write_text(SECOND)
    assert hand_in(school.visit("ann", link), handed_out, FIRST) == 2
