"""These tests import `solutions` directly, and that imports some of the lessons' helpers."""

import importlib

import pytest

from autograder.course.settings import Course
from autograder.loading.importing import importing_from
from autograder.student.key import Key
from tests.support import ROOT

HELPERS = {
    "digits": ["digits_numbers"],
    "factory": ["factory_lesson"],
    "patients": ["patients_numbers"],
    "verdict": ["verdict_lesson", "verdict_numbers"],
}
for lesson, helpers in HELPERS.items():
    with importing_from(Course.at(ROOT), lesson):
        for helper in helpers:
            importlib.import_module(helper)


@pytest.fixture
def published(digits, verdict):
    """Gives the typed answers of an exercise, as they are while own numbers are off."""

    def answers(assignment, id):
        exercises = {"digits": digits, "verdict": verdict}[assignment].assignment.exercises
        (exercise,) = [exercise for exercise in exercises if exercise.id == id]
        return {part.label: part.for_key(Key("", None)).expected for part in exercise.parts}

    return answers
