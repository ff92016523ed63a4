"""From a student's files to a Result. Every way of grading comes through `Grader.grade`."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.errors import CourseError, Held
from autograder.exercises.assignment import Assignment
from autograder.intake.submission import Submission, read_submission
from autograder.intake.text import printable
from autograder.result import Result, Status
from autograder.sandbox.isolation import isolation_of
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.session import Session
from autograder.sandbox.watchdog import Clock

from . import scoring
from .autograded import autograded_notebook
from .carried_errors import verdicts_with_corrections
from .judging import judge_notebook
from .notebook_run import NotebookRun, as_in_a_kernel, forgivingly
from .part_checks import PartChecks
from .plain_tests import PlainTest

log = logging.getLogger("autograder")
OUR_FAULT = (
    "The grader failed on this submission. That is not your fault and costs you nothing: "
    "your instructor needs to grade it again."
)


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict)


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
        """`settled` means that the files are at fault, so grading them again would not help."""
        return Graded(replace(self._result(student, Status.HELD, reason), settled=settled))

    def _result(self, student: str, status: Status, reason: str | None) -> Result:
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
        result, notebooks = self._result(student, Status.GRADED, None), {}
        result.repairs, result.flags = submission.repairs, submission.flags
        clock = Clock(self.sandbox.limits)
        for notebook in submission.notebooks:
            name = notebook.handout.name
            exercises = [e for e in assignment.exercises if e.notebook == name]
            parts = [part for exercise in exercises for part in exercise.parts]
            with Session(self.sandbox, files, clock) as session:
                run = NotebookRun(notebook, session, forgivingly if parts else as_in_a_kernel)
                judgings = [(PartChecks if e.parts else PlainTest)(e, run) for e in exercises]
                judged = judge_notebook(run, judgings)
                # Under nbgrader, a notebook may read what an earlier one wrote.
                if assignment.is_plain and notebook is not submission.notebooks[-1]:
                    files = files | session.files_left()
            verdicts = verdicts_with_corrections(run, parts, judged)
            marks = [scoring.exercise_result(exercise, run, verdicts) for exercise in exercises]
            written = scoring.written_answers(notebook)
            notebooks[name] = autograded_notebook(run, marks, written)
            result.exercises += marks
            result.written += written
            result.notes += scoring.notes(run, marks)
            result.flags += [flag for judging in judgings for flag in judging.flags()]
            result.flags += scoring.flags(run)
            self.guards = session.guards or self.guards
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
