"""From a student's files to a Result. Every way of grading comes through `Grader.grade`."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import CourseError, Held
from autograder.exercises.assignment import Assignment
from autograder.intake.submission import Submission, read_submission
from autograder.intake.text import printable
from autograder.result import Result
from autograder.sandbox.isolation import isolation_of
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.watchdog import Clock

from . import scoring
from .autograded import autograded_notebook
from .carried_errors import charge_mistakes_once
from .notebook_run import Marking

log = logging.getLogger("autograder")
OUR_FAULT = (
    "The grader failed on this submission. That is not your fault and costs you nothing: "
    "your instructor needs to grade it again."
)


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict)
    settled: bool = True  # whether grading it again would give the same


class Grader:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment, self.sandbox = assignment, sandbox
        self.guards: list[str] = []

    def grade(self, student: str, files: Mapping[str, bytes]) -> Graded:
        assignment = self.assignment
        try:
            try:
                submission = read_submission(
                    files, assignment.handouts, assignment.others, self.sandbox.limits
                )
            except Held as held:
                return self.hold(student, str(held), settled=True)
            return self._mark(student, submission)
        except Held as held:
            return self.hold(student, str(held))
        except CourseError:
            raise
        except Exception as error:
            log.exception("The grader failed on the submission of %r.", student)
            graded = self.hold(student, OUR_FAULT)
            graded.result.flags.append(f"The grader or a check raised {type(error).__name__}.")
            return graded

    def hold(self, student: str, reason: str, settled: bool = False) -> Graded:
        return Graded(self._result(student, "held", reason), settled=settled)

    def _result(self, student: str, status: str, reason: str | None) -> Result:
        result = Result(
            student, self.assignment.name, status, reason, None, self.assignment.max_score
        )
        result.isolation = isolation_of(self.guards)
        return result

    def _mark(self, student: str, submission: Submission) -> Graded:
        assignment = self.assignment
        files = {
            name: content
            for name, content in submission.files.items()
            if name in assignment.editable_files
            or not (name in assignment.files or name.startswith("autograder/"))
        }
        result, notebooks = self._result(student, "graded", None), {}
        result.repairs, result.flags = submission.repairs, submission.flags
        clock = Clock(self.sandbox.limits)
        for notebook in submission.notebooks:
            name = notebook.handout.name
            exercises = [e for e in assignment.exercises if e.notebook == name]
            # Under nbgrader, a notebook may read what an earlier one wrote.
            keep_files = assignment.is_plain and notebook is not submission.notebooks[-1]
            marking = Marking(notebook, exercises, self.sandbox, files, clock, keep_files)
            files |= marking.files_left
            charge_mistakes_once(marking)
            marks = [scoring.exercise_result(exercise, marking) for exercise in exercises]
            written = scoring.written_answers(notebook)
            notebooks[name] = autograded_notebook(marking, marks, written)
            result.exercises += marks
            result.written += written
            result.notes += scoring.notes(marking, marks)
            result.flags += scoring.flags(marking)
            self.guards = marking.session.guards or self.guards
        result.score = round(sum(exercise.score for exercise in result.exercises), 4)
        result.isolation = isolation_of(self.guards)
        result = Result.from_json(_printable(result.to_json()) | {"student": student})
        return Graded(result, _printable(notebooks))


def _printable(record: Any) -> Any:
    """A student's code can print, raise or return any character, and it all has to be stored."""
    if isinstance(record, dict):
        return {key: _printable(value) for key, value in record.items()}
    if isinstance(record, list):
        return [_printable(value) for value in record]
    return printable(record) if isinstance(record, str) else record
