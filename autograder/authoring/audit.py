"""Checks the checks, by grading notebooks whose right marks are known."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from autograder.course.settings import Course
from autograder.exercises.assignment import Assignment, Exercise
from autograder.exercises.known import Mistake
from autograder.exercises.parts import Part
from autograder.grading.local import most_jobs, run_jobs
from autograder.judge.grader import Grader
from autograder.loading.problems import Problems
from autograder.loading.synthetic import answer_texts, notebook_files
from autograder.notebook.key_cells import MODEL_KEY
from autograder.reports.feedback import feedback_page
from autograder.result import Outcome
from autograder.rules.standing import Standing
from autograder.student.key import Key

from .chains import chained_answers
from .challenge_audit import lucky_bars
from .lookup_table import beaten_by_a_table
from .mutants import try_mutants
from .one_file import NeedsTheZip
from .own_numbers_audit import audit_keys
from .release import one_file, released_files
from .secret_search import leaks, secret_lines
from .shortcuts import shortcuts
from .soundness import (
    failed_self_checks,
    rejected_model_answers,
    self_check_of,
    unsound_checks,
    worthless_results,
)


@dataclass
class Audit:
    mistakes: int = 0
    alternatives: int = 0
    chains: int = 0
    keys: int = 0
    mutants: int = 0
    equivalent_mutants: int = 0
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # which do not fail the audit


@dataclass(frozen=True)
class Trial:
    """A trial is a notebook that is right except, perhaps, for one part."""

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
    """Try every check. The source has already scored full marks, or there would be no grader."""
    assignment = grader.assignment
    trials = list(_trials(assignment))
    found = Audit(mistakes=sum(bool(trial.mistake) for trial in trials))
    found.alternatives = len(trials) - found.mistakes
    secrets = secret_lines(course, assignment)
    leaked = list(leaks(secrets, released_files(assignment)))
    with suppress(NeedsTheZip):
        leaked += leaks(secrets, {f"{assignment.name}.ipynb": one_file(assignment)})
    found.problems += dict.fromkeys(leaked)
    broken = Problems(course.root)
    worthless = list(worthless_results(grader, broken))
    found.problems += broken
    for name, result in worthless:
        if result.held:
            found.problems.append(f"A notebook with {name} is held: {result.reason}")
        page = feedback_page(Standing(result)).encode()
        found.problems += leaks(secrets, {"feedback.html": page})
    slips = [*unsound_checks(grader, worthless), *rejected_model_answers(grader)]
    found.problems += [f"{where}: {slip}" for where, slip in slips]
    found.problems += beaten_by_a_table(assignment)
    found.problems += lucky_bars(assignment)
    jobs = most_jobs(course.limits, assignment)
    # A job is sent a trial's number, because the trial holds functions, which cannot be sent.
    for problems in run_jobs(grader, _run_trial, range(len(trials)), jobs):
        found.problems += problems
    chains = range(len(list(chained_answers(assignment))))
    for problems in run_jobs(grader, _run_chain, chains, jobs):
        found.problems += problems
    found.chains = len(chains)
    for message, is_forbidden in shortcuts(assignment):
        if is_forbidden:
            found.problems.append(message)
        else:
            found.warnings.append(message)
    found.keys, problems = audit_keys(grader)
    found.problems += problems
    for part in assignment.parts:
        report = try_mutants(part, _siblings(assignment, part))
        found.mutants += report.tried
        found.equivalent_mutants += report.equivalent
        found.problems += report.problems
    return found


def _siblings(assignment: Assignment, part: Part) -> list[Part]:
    """Find the other parts that judge the same answer, on cases of their own."""
    return [other for other in assignment.parts if other is not part and other.names == part.names]


def _trials(assignment: Assignment) -> Iterator[Trial]:
    for exercise in assignment.exercises:
        for part in exercise.parts:
            known = part.for_key(Key(MODEL_KEY, assignment.term)).known
            yield from (Trial(exercise, part, m.answer, m) for m in known.mistakes)
            yield from (Trial(exercise, part, answer, None) for answer in known.alternatives)


def _run_chain(grader: Grader, number: int) -> list[str]:
    chain = next(islice(chained_answers(grader.assignment), number, None))
    result = grader.grade("chain", notebook_files(grader.assignment, chain.texts())).result
    lost = [part for e in result.exercises for part in e.parts if part.outcome != Outcome.RIGHT]
    problems = [f"{chain.name} loses the marks of `{part.name}`: {part.message}" for part in lost]
    return [f"{chain.name} is held: {result.reason}"] if result.held else problems


def _run_trial(grader: Grader, number: int) -> list[str]:
    assignment = grader.assignment
    trial = list(_trials(assignment))[number]
    texts = answer_texts(assignment, {trial.part: trial.answer})
    if trial.exercise.answer and not trial.mistake:
        texts[trial.exercise.answer] += self_check_of(trial.exercise)
    result = grader.grade("trial", notebook_files(assignment, texts)).result
    if result.held:
        return [f"{trial.name} is held: {result.reason}"]
    problems = [
        f"{trial.name} fails its self-check: {id}: {message}"
        for id, message in failed_self_checks(result)
    ]
    for exercise, marks in zip(assignment.exercises, result.exercises, strict=True):
        for part, mark in zip(exercise.parts, marks.parts, strict=False):
            if trial.mistake and part in _siblings(assignment, trial.part):
                continue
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
