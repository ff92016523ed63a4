"""From a student's files to a Result. Every way of grading comes through `Grader.grade`."""

import json
import logging
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from autograder.errors import FOR_STAFF, CourseError, Held
from autograder.exercises.assignment import Assignment, Exercise
from autograder.exercises.parts import Part
from autograder.intake.align import Aligned
from autograder.intake.submission import Submission, read_submission
from autograder.intake.text import printable
from autograder.result import Outcome, Result, Status
from autograder.sandbox.isolation import isolation_of
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.session import Session
from autograder.sandbox.watchdog import Clock
from autograder.validation import checker_of

from . import scoring
from .autograded import autograded_notebook
from .carried_errors import verdicts_with_corrections
from .feedback_run import JudgedRun, feedback_on, without_a_second_run
from .judging import judge_notebook
from .key_choice import KeyedAnswer, key_to_use, keyed_answers
from .key_notes import note_keys
from .model_runs import ModelRuns
from .notebook_run import NotebookRun, as_in_a_kernel, forgivingly
from .numbers_shown import as_shown
from .part_checks import PartChecks
from .plain_tests import PlainTest
from .plain_verdicts import Tried

log = logging.getLogger("autograder")
NOT_RUN: dict[str, Any] = {"outputs": [], "execution_count": None}
OUR_FAULT = (
    "The grader failed on this submission. That is not your fault and costs you nothing. "
    f"{FOR_STAFF} grade it again."
)


@dataclass
class GradedNotebooks:
    result: Result
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict)
    tests: dict[Exercise, Tried] = field(default_factory=dict)  # what came of each plain one
    keyed: dict[str, list[KeyedAnswer]] = field(default_factory=dict)  # by notebook


class Grader:
    def __init__(self, assignment: Assignment, sandbox: Sandbox, explains: bool = True) -> None:
        self.assignment, self.sandbox, self._explains = assignment, sandbox, explains
        self.guards: list[str] = []
        self.model = ModelRuns({})  # until the source has been graded

    def for_marks_alone(self) -> "Grader":
        """Make a grader that gives the same marks sooner, since it does not explain them."""
        grader = Grader(self.assignment, self.sandbox, explains=False)
        grader.model = self.model
        return grader

    def grade(
        self, student: str, files: Mapping[str, bytes], own_keys: Sequence[str] = ()
    ) -> GradedNotebooks:
        try:
            return self.grade_or_raise(student, files, own_keys)
        except CourseError:
            raise
        except Exception as error:
            log.exception("The grader failed on the submission of %r.", student)
            flags = [f"The grader or a check raised {type(error).__name__}."]
            return GradedNotebooks(replace(self.hold(student, OUR_FAULT).result, flags=flags))

    def grade_or_raise(
        self, student: str, files: Mapping[str, bytes], own_keys: Sequence[str] = ()
    ) -> GradedNotebooks:
        """Let a check's own error through, for a caller who can tell its author."""
        assignment = self.assignment
        try:
            submission = read_submission(
                files,
                assignment.handouts,
                assignment.others,
                self.sandbox.limits,
                assignment.files,
                assignment.editable_files,
            )
        except Held as held:
            return self.hold(student, str(held), settled=True)
        try:
            graded = self._mark(student, submission)
            has_own_numbers = any(graded.keyed.values())
            if has_own_numbers:
                return self._on_the_best_keys(student, submission, graded, own_keys)
            return graded
        except Held as held:
            return self.hold(student, str(held))

    def hold(self, student: str, reason: str, settled: bool = False) -> GradedNotebooks:
        """Give no mark. `settled` says that the files are at fault, so a retry would not help."""
        return GradedNotebooks(replace(self._result(student, Status.HELD, reason), settled=settled))

    def _result(self, student: str, status: Status, reason: str | None) -> Result:
        name, points = self.assignment.name, self.assignment.max_score
        isolation = isolation_of(self.guards)
        return Result(student, name, status, reason, None, points, isolation=isolation)

    def _on_the_best_keys(
        self, student: str, submission: Submission, graded: GradedNotebooks, own_keys: Sequence[str]
    ) -> GradedNotebooks:
        """Mark again if a notebook's answers fit another of the student's keys than the typed one.

        `graded` is the marking on the keys as they were typed, and it nearly always stands.
        """

        @cache  # so that the key which wins is not run a second time
        def marked_on(*keys: tuple[str, str]) -> GradedNotebooks:
            return self._mark(student, _with_keys(submission, dict(keys)))

        def answers_under(notebook: str, key: str) -> list[KeyedAnswer]:
            return marked_on((notebook, key)).keyed[notebook]

        better_keys = {}
        for notebook, answers in graded.keyed.items():
            if key := key_to_use(answers, own_keys, partial(answers_under, notebook)):
                better_keys[notebook] = key
        if better_keys:
            graded = marked_on(*better_keys.items())
        # A key that becomes known later could still win back marks, so note which were tried.
        if any(answer.share < 1 for answers in graded.keyed.values() for answer in answers):
            graded.result = replace(graded.result, own_keys=list(own_keys))
        return graded

    def _mark(self, student: str, submission: Submission) -> GradedNotebooks:
        assignment = self.assignment
        files = {
            name: content
            for name, content in submission.files.items()
            if name in assignment.editable_files
            or not (name in assignment.files or name.startswith("autograder/"))
        }
        # A notebook may read or run itself and its neighbours. These copies hold no hidden test.
        files |= {f"{n.handout.name}.ipynb": _as_handed_in(n) for n in submission.notebooks}
        result, notebooks = self._result(student, Status.GRADED, None), {}
        result.repairs.extend(submission.repairs)
        result.flags.extend(submission.flags)
        clock, tests = Clock(self.sandbox.limits), dict[Exercise, Tried]()
        keyed = {}
        feedback_clock = Clock(self.sandbox.limits)  # so that explaining costs no time of theirs
        for notebook in submission.notebooks:
            name = notebook.handout.name
            shown = as_shown(assignment, notebook)
            judge = partial(self._judge, notebook, files | shown.files, shown.stale_modules)
            is_last = notebook is submission.notebooks[-1]
            # Under nbgrader, a notebook may read what an earlier one wrote.
            left = files if assignment.is_plain and not is_last else None
            marking = judge(clock, shown.exercises, set(), files_left=left)
            if self._explains:
                feedback = feedback_on(marking, partial(judge, feedback_clock))
            else:
                feedback = without_a_second_run(marking)
            run, judgings = marking.run, marking.judgings
            tests |= {each.exercise: each.tried for each in judgings if isinstance(each, PlainTest)}
            written = scoring.written_answers(run)
            notebooks[name] = autograded_notebook(run, feedback.exercises, written)
            result.exercises.extend(feedback.exercises)
            result.written.extend(written)
            result.notes.extend(feedback.notes)
            keyed[name] = keyed_answers(
                shown.exercises, marking.before_corrections, marking.verdicts
            )
            result.flags.extend(flag for judging in judgings for flag in judging.flags())
            result.flags.extend(scoring.flags(run))
            note_keys(result, marking.verdicts.values(), notebook)
        is_waiting = any(exercise.outcome == Outcome.WAITING for exercise in result.exercises)
        result = replace(
            scoring.with_distinct_titles(result),
            score=None if is_waiting else result.earned,
            untouched=all(notebook.is_blank for notebook in submission.notebooks),
            isolation=isolation_of(self.guards),
        )
        record = _printable(checker_of(Result).dump_python(result)) | {"student": student}
        result = checker_of(Result).validate_python(record)
        return GradedNotebooks(result, _printable(notebooks), tests, keyed)

    def _judge(
        self,
        notebook: Aligned,
        files: Mapping[str, bytes],
        stale_modules: Sequence[str],
        clock: Clock,
        exercises: Sequence[Exercise],
        known_wrong: Set[Part],
        files_left: dict[str, bytes] | None = None,
    ) -> JudgedRun:
        """Run the notebook in a fresh child. What it writes is added to `files_left`, if given."""
        parts = [part for exercise in exercises for part in exercise.parts]
        with Session(self.sandbox, files, clock) as session:
            run = NotebookRun(notebook, session, forgivingly if parts else as_in_a_kernel)
            run.forget_modules(stale_modules)
            judgings = [
                PartChecks(e, run) if e.parts else PlainTest(e, run, self.model) for e in exercises
            ]
            judged = judge_notebook(run, judgings)
            if files_left is not None:
                files_left.update(session.files_left())
        self.guards = session.guards or self.guards
        verdicts = verdicts_with_corrections(run, parts, judged, known_wrong)
        return JudgedRun(run, judgings, judged, verdicts)


def _with_keys(submission: Submission, keys: Mapping[str, str]) -> Submission:
    """Return the submission with these keys, by notebook, in place of the typed ones."""
    notebooks = [replace(each, key=keys.get(each.handout.name)) for each in submission.notebooks]
    return replace(submission, notebooks=notebooks)


def _as_handed_in(notebook: Aligned) -> bytes:
    cells = []
    for step in notebook.steps:
        is_code = step.kind in ("code", "skipped")
        metadata = step.slot.cell["metadata"] if step.slot else {}
        cell = {"cell_type": "code" if is_code else "markdown", "source": step.text}
        cells.append(cell | {"metadata": metadata} | (NOT_RUN if is_code else {}))
    document = {"cells": cells, "metadata": notebook.handout.metadata}
    return json.dumps(document | {"nbformat": 4, "nbformat_minor": 4}).encode()


def _printable(record: Any) -> Any:
    """Make a record fit to store, whatever characters a student's code printed or raised."""
    if isinstance(record, dict):
        return {key: _printable(value) for key, value in record.items()}
    if isinstance(record, list):
        return [_printable(value) for value in record]
    return printable(record) if isinstance(record, str) else record
