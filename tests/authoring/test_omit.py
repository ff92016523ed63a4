"""`c.Release.omit` and `own_numbers`, on a small course and on each lesson."""

import re
import shutil

import pytest

from autograder.authoring.release import sound_grader
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.loading.source import load_assignment
from autograder.loading.synthetic import synthetic_student
from autograder.notebook.handout import Role
from tests.support import ROOT, Work, configure, scores, slow


def without(course, *ids):
    configure(course, f"c.Release.omit = {{'sums': {list(ids)}}}")
    return Course.at(course)


def text_of(assignment):
    return "\n".join(slot.text for slot in assignment.handouts[0].slots)


def test_an_exercise_goes_with_its_prompt_and_its_points(course):
    assignment = load_assignment(without(course, "mean", "why"), "sums")
    assert ([e.id for e in assignment.exercises], assignment.max_score) == (["total", "typed"], 4)
    text = text_of(assignment).replace('check.leave_out("mean", "why")', "")
    assert "mean" not in text.lower()


def test_a_function_that_later_answers_call_is_provided(course):
    with sound_grader(without(course, "total"), "sums") as grader:
        result = grader.grade("ann", Work(grader.assignment).files).result
        assert "return np.sum(numbers)" in text_of(grader.assignment)
    assert scores(result) == {"mean": 3, "typed": 2}


def test_a_mistyped_name_is_refused(course):
    with pytest.raises(CourseError, match=r"`maen`, which is no exercise of sums.*mean"):
        load_assignment(without(course, "maen"), "sums")


@pytest.fixture
def lessons(tmp_path):
    for folder in ("source", "solutions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    return tmp_path


@slow
@pytest.mark.parametrize(
    ("lesson", "proofs", "points"),
    [("digits", ["derivation", "constant_rule"], 8), ("patients", ["best_constant"], 5)],
)
def test_a_lesson_without_its_proofs_never_mentions_one(lessons, lesson, proofs, points):
    whole = load_assignment(Course.at(lessons), lesson)
    configure(lessons, f"c.Release.omit = { {lesson: proofs} }")
    with sound_grader(Course.at(lessons), lesson) as grader:
        assert grader.assignment.max_score == whole.max_score - points
        prose = [s.text for s in grader.assignment.handouts[0].slots if s.role == Role.PROSE]
    assert not re.findall(r"(?i).*\b(?:proofs?|prove)\b.*", "\n".join(prose))


@slow
@pytest.mark.parametrize("lesson", ["digits", "patients", "verdict", "forecast"])
def test_a_lesson_is_sound_with_own_numbers(lessons, lesson):
    configure(lessons, "c.Release.own_numbers = True")
    with sound_grader(Course.at(lessons), lesson) as grader:
        assert "{{" not in " ".join(
            slot.text for slot in grader.assignment.handouts[0].slots if slot.role == Role.PROSE
        )
        result = grader.grade("ann", synthetic_student(grader.assignment, 2)).result
    assert result.keys == ["synthetic-02"]
