"""One attempt to be judged, here, in a worker process or on another machine."""

import json
from typing import TYPE_CHECKING, NamedTuple

from autograder.errors import Held, NotConfined
from autograder.records.attempt_files import AttemptFiles, Damaged
from autograder.records.results import Judgement

if TYPE_CHECKING:
    from autograder.judge.grader import Grader


class Job(NamedTuple):
    student: str
    handed: AttemptFiles
    own_keys: tuple[str, ...] = ()  # to own numbers, which are tried beside the one that is typed


def judge(grader: "Grader", job: Job) -> Judgement:
    """Judge an attempt. All students' code comes through here, and the course's own does not."""
    if grader.sandbox.refusal:
        raise NotConfined(grader.sandbox.refusal)
    try:
        graded = grader.grade(job.student, job.handed.read(), job.own_keys)
    except Held as held:
        graded = grader.hold(job.student, str(held), settled=not isinstance(held, Damaged))
    notebooks = {name: json.dumps(cells).encode() for name, cells in graded.notebooks.items()}
    return Judgement(graded.result, notebooks)
