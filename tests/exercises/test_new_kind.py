"""A kind of part that the engine has never heard of is released, graded and audited."""

from autograder.course.settings import Course
from autograder.loading.source import load_assignment
from tests.hand_written import (
    hand_written_cells,
    make_hand_written_course,
)
from tests.support import Work, cell, slow

KIND = """
from autograder.checks import KnownAnswers
from autograder.exercises.parts import RIGHT, Part
from autograder.student import Wrong

class Anagram(Part):
    can_be_guessed = True

    def __init__(self, name, letters, known):
        super().__init__([name], known, weight=1)
        self.letters = sorted(letters)

    def judge(self, workspace):
        word = workspace.get(self.label)
        if word is ...:
            return self.unanswered()
        if isinstance(word, str) and sorted(word) == self.letters:
            return RIGHT
        return self.diagnosed(self.named(Wrong("", "other-letters")), "That is no anagram.")

KNOWN = KnownAnswers()
KNOWN.typed_right("enlist")
KNOWN.typed_mistake("list", "other-letters", "Use each letter once.")
"""
HIDDEN = """### BEGIN HIDDEN TESTS
from autograder.checks import grade
from solutions.anagrams import KNOWN, Anagram
grade(Anagram("word", "listen", KNOWN))
### END HIDDEN TESTS"""


@slow
def test_it_needs_one_new_file(course, autograder):
    answer = cell("word", '### BEGIN SOLUTION\nword = "silent"\n### END SOLUTION', solution=True)
    make_hand_written_course(
        course, cells=[*hand_written_cells()[:2], answer, cell("check", HIDDEN, points=2)]
    )
    (course / "solutions/anagrams.py").write_text(KIND)
    assert "1 known mistakes, 1 other right answers" in autograder("audit").out

    assignment = load_assignment(Course.at(course), "sums")
    Work(assignment, word="word = 'tinsel'").add("word = 'other'").submit(course, "ann")
    Work(assignment, word="word = 'lens'").submit(course, "bo")
    ann, bo = autograder("grade", "sums", "--json").results.values()

    assert (ann["score"], bo["score"], bo["exercises"][0]["mistake"]) == (2, 0, "other-letters")
    assert "One answer counts: 'tinsel'" in ann["exercises"][0]["message"]
