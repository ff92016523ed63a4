"""Checks the checks, by grading notebooks whose right marks are known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.course.settings import Course
from autograder.exercises.assignment import Assignment, Exercise
from autograder.exercises.known import Mistake
from autograder.exercises.parts import Part
from autograder.grading.local import all_cores, run_jobs
from autograder.judge.grader import Grader
from autograder.loading.synthetic import answer_texts, notebook_files
from autograder.records.totals import Standing
from autograder.reports.feedback import feedback_page
from autograder.result import Outcome, Result

from .leaks import leaks, secret_lines
from .mutants import try_mutants
from .release import released_files
from .soundness import worthless_results

SELF_CHECK = "the self-check of"


@dataclass
class Audit:
    mistakes: int = 0
    alternatives: int = 0
    mutants: int = 0
    equivalent_mutants: int = 0
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    """A notebook that is right except, perhaps, for one part."""

    exercise: Exercise
    part: Part
    answer: Any
    mistake: Mistake | None

    @property
    def name(self) -> str:
        if self.mistake:
            return f"{self.exercise.id}: the mistake `{self.mistake.id}` of `{self.part.label}`"
        called = getattr(self.answer, "__name__", None) or repr(self.answer)[:40]
        return f"{self.exercise.id}: the right answer `{called}` to `{self.part.label}`"


def audit(course: Course, grader: Grader) -> Audit:
    """The source has already scored full marks, or there would be no grader."""
    assignment = grader.assignment
    trials = list(_trials(assignment))
    found = Audit(mistakes=sum(bool(trial.mistake) for trial in trials))
    found.alternatives = len(trials) - found.mistakes
    secrets = secret_lines(course, assignment)
    found.problems += leaks(secrets, released_files(assignment))
    for name, result in worthless_results(grader):
        if result.held:
            found.problems.append(f"A check breaks on {name}: {' '.join(result.flags)}")
        found.problems += [f"{e.id}: {name} earns marks" for e in result.exercises if e.score]
        page = feedback_page(Standing(result)).encode()
        found.problems += leaks(secrets, {"feedback.html": page})
    found.problems += _self_checks_on_the_source(grader)
    # By number: a trial holds functions, which cannot be sent to a job.
    for problems in run_jobs(grader, _run_trial, range(len(trials)), all_cores()):
        found.problems += problems
    for part in (part for exercise in assignment.exercises for part in exercise.parts):
        report = try_mutants(part)
        found.mutants += report.tried
        found.equivalent_mutants += report.equivalent
        found.problems += report.problems
    return found


def _trials(assignment: Assignment) -> Iterator[Trial]:
    for exercise in assignment.exercises:
        for part in exercise.parts:
            yield from (Trial(exercise, part, m.answer, m) for m in part.known.mistakes)
            yield from (Trial(exercise, part, answer, None) for answer in part.known.alternatives)


def _self_checks_on_the_source(grader: Grader) -> list[str]:
    assignment = grader.assignment
    texts = {
        e.answer: e.answer.model + _self_check(e)
        for e in assignment.exercises
        if e.answer and e.parts
    }
    result = grader.grade("source", notebook_files(assignment, texts)).result
    return [f"A model answer fails its self-check: {note}" for note in _unexpected(result)]


def _self_check(exercise: Exercise) -> str:
    """The check cell's visible code, set to raise as under `nbgrader validate`, and to be heard."""
    code = f"import os; os.environ['NBGRADER_VALIDATING'] = '1'\n{exercise.check.text}"
    report = f"raise RuntimeError(f'{SELF_CHECK} {exercise.id}: {{error}}')"
    return f"\ntry: exec({code!r})\nexcept Exception as error: {report}"


def _unexpected(result: Result) -> list[str]:
    found = [note.partition(SELF_CHECK)[2] for note in result.notes if SELF_CHECK in note]
    return [note.partition("\nIn your")[0].strip() for note in found]


def _run_trial(grader: Grader, number: int) -> list[str]:
    assignment = grader.assignment
    trial = list(_trials(assignment))[number]
    texts = answer_texts(assignment, {trial.part: trial.answer})
    if trial.exercise.answer and not trial.mistake:
        texts[trial.exercise.answer] += _self_check(trial.exercise)
    result = grader.grade("trial", notebook_files(assignment, texts)).result
    if result.held:
        return [f"{trial.name} is held: {result.reason}"]
    problems = [f"{trial.name} fails its self-check: {note}" for note in _unexpected(result)]
    for exercise, marks in zip(assignment.exercises, result.exercises, strict=True):
        for part, mark in zip(exercise.parts, marks.parts, strict=False):
            if part is not trial.part or not trial.mistake:
                if mark.outcome != Outcome.RIGHT:
                    problems.append(
                        f"{trial.name} loses the marks of `{part.label}`: {mark.message}"
                    )
            elif mark.outcome == Outcome.RIGHT:
                problems.append(f"{trial.name} earns full marks; add a case that it fails")
            elif mark.mistake != trial.mistake.id:
                taken_for = f"`{mark.mistake}`" if mark.mistake else f"no known one: {mark.message}"
                problems.append(f"{trial.name} is taken for {taken_for}")
    return problems
