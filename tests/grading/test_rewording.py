"""A regrade that passes over some students gives exactly what a full one does."""

import ast
import random

import pytest

from autograder.course.settings import Course
from autograder.course.wording import Wording
from autograder.judge.grader import Grader
from tests.support import TOTAL, WRONG_TOTAL, Work, slow, tree

MORE = """
# the last mistake
total.mistake("counts", "It counts the numbers.", {"np.sum": "len"})
"""
ANSWERS = {
    "right": {},
    "skips": {"total": WRONG_TOTAL},
    "counts": {"total": "def total(numbers):\n    return len(numbers)"},
    "mends": {"total": f"{WRONG_TOTAL}\ndef total(numbers):\n    return sum(numbers)"},
    "absolute": {"total": "def total(numbers):\n    return sum(abs(numbers))"},
}
# What stands in the solutions, what it becomes, and whom that may affect. None is everyone.
EDITS = [
    ("The loop starts", "Look: the loop starts", {"skips"}),
    ("It counts", "Oh. It counts", {"counts"}),
    ("# the last mistake", "# the mistake that comes last", set()),
    ('"skips-the-first"', '"starts-late"', None),
    ("[-3, 9, 0, 1]", "[3, 9, 0, 1]", None),
    ("sum(numbers[1:])", "sum(numbers[2:])", None),
]


def stored(course):
    return [tree(course / folder) for folder in ("feedback", "autograded")]


@slow
@pytest.mark.parametrize("seed", range(4))
def test_random_edits(course, tiny, autograder, monkeypatch, seed):
    chance, key, graded, grade = (
        random.Random(seed),
        course / "solutions/sums/total.py",
        set(),
        Grader.grade,
    )

    def noting(grader, student, files):
        graded.add(student)
        return grade(grader, student, files)

    monkeypatch.setattr(Grader, "grade", noting)
    key.write_text(TOTAL + MORE)
    for student, answers in ANSWERS.items():
        Work(tiny.assignment, **answers).submit(course, student)
    command = "grade", "sums", "--json", "--jobs", 1
    autograder(*command)
    for old, new, affected in chance.sample(EDITS[:3], 2) + chance.sample(EDITS[3:], 1):
        key.write_text(key.read_text().replace(old, new))
        graded.clear()
        partial = autograder(*command).results, stored(course)
        assert graded - {"the source"} == (set(ANSWERS) if affected is None else affected)
        assert (autograder(*command, "--force").results, stored(course)) == partial


@pytest.mark.parametrize(
    ("declaration", "is_rewording"),
    [
        ('f.mistake("id", "{}")', True),
        ('f.mistake("id", "{}", {{"a": "b"}})', True),
        ('f.mistake("A", "id", "{}")', True),
        ('@f.mistake\ndef id(x):\n    """{}"""\n    return x', True),
        ('f.mistake("A", "{}", MESSAGE)', False),
        ('f.mistake("A", "{}", teaching="words")', False),
        ('f.mistake("{}", "id", "words")', False),
        ('f.mistake("id", "words", {{"a": "{}"}})', False),
        ('f.case("id", "{}")', False),
    ],
)
def test_only_a_mistakes_message_is_wording(course, declaration, is_rewording):
    wordings = []
    for text in ("old", "new"):
        ast.parse(code := declaration.format(text))
        (course / "solutions/sums/total.py").write_text(code)
        wordings.append(Wording.of(Course.at(course), "sums"))
    assert wordings[1].reworded_since(wordings[0]) == ({"id"} if is_rewording else None)
