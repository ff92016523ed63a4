from dataclasses import replace

import pytest

from autograder.authoring.soundness import failed_self_checks, self_check_of
from autograder.loading.synthetic import notebook_files


@pytest.mark.parametrize(
    "message", ["first: line\nIn your notes", "long " * 400 + "end"], ids=["short", "long"]
)
def test_a_failed_self_check_comes_back_with_its_id_and_message(tiny, message):
    exercise = tiny.assignment.exercises[0]
    cell = exercise.check.cell | {"source": f"raise AssertionError({message!r})"}
    failing = replace(exercise, check=replace(exercise.check, cell=cell))
    texts = {exercise.answer: exercise.answer.model + self_check_of(failing)}
    result = tiny.grade("source", notebook_files(tiny.assignment, texts)).result
    ((id, told),) = failed_self_checks(result)
    assert (id, told[:800]) == (exercise.id, message[:800])
    assert message.startswith(told)
