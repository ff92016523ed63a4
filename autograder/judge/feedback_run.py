"""Run a notebook a second time, on only the cases that may be shown, to explain its marks.

Code that has seen a kept-back case can put it into any later error, value, figure or warning. So
nothing that the marking child made may reach the student, and nothing here changes a mark.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from autograder.errors import Held
from autograder.exercises.already_judged import AlreadyJudged
from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Part, Verdict
from autograder.exercises.told import quotes_the_student, told
from autograder.notebook.statements import variables_of
from autograder.result import ExerciseResult, Outcome

from . import scoring
from .causes import with_causes
from .judging import BestVerdict, Judging, Markable
from .notebook_run import NotebookRun

log = logging.getLogger("autograder")


@dataclass(frozen=True)
class JudgedRun:
    """This is one run of a notebook, with the verdicts on its exercises."""

    run: NotebookRun
    judgings: Sequence[Judging]
    before_corrections: Mapping[Markable, BestVerdict]
    verdicts: Mapping[Markable, Verdict]

    @property
    def exercises(self) -> list[Exercise]:
        return [judging.exercise for judging in self.judgings]

    @property
    def parts(self) -> list[Part]:
        return [part for exercise in self.exercises for part in exercise.parts]

    def with_causes(self) -> dict[Markable, Verdict]:
        return with_causes(self.run, self.parts, self.before_corrections, self.verdicts)


@dataclass(frozen=True)
class Feedback:
    """This is all that a student may read of a notebook's run."""

    exercises: list[ExerciseResult]
    notes: list[str]


# It judges these exercises in fresh children. The parts in the set are known to be wrong.
RunAgain = Callable[[Sequence[Exercise], Set[Part]], JudgedRun]


def feedback_on(marking: JudgedRun, run_again: RunAgain) -> Feedback:
    if not any(part.keeps_cases_back for part in marking.parts):
        return _feedback(marking.exercises, marking.run, marking.with_causes())
    unsafe = _feedback(marking.exercises, marking.run, marking.verdicts)
    if not _has_something_to_show(marking, unsafe):
        return without_a_second_run(marking)
    views = {part: part.for_feedback(marking.verdicts[part]) for part in marking.parts}
    if not unsafe.notes:  # a warning is shown only if it comes again, and any answer may give it
        views |= {part: AlreadyJudged(part, marking.verdicts[part]) for part in _spared(marking)}
    exercises = [
        replace(exercise, parts=[views[part] for part in exercise.parts])
        if exercise.parts
        else exercise
        for exercise in marking.exercises
    ]
    wrong = {view for part, view in views.items() if not marking.verdicts[part].is_right}
    try:
        second = run_again(exercises, wrong)
    except Held as held:  # the marks are known, so they need not wait
        log.warning("A notebook has its marks, but no details in its feedback: %s", held)
        return without_a_second_run(marking)
    shown = second.with_causes()
    verdicts = {
        key: told(_part(key), marked, shown[views[key] if isinstance(key, Part) else key])
        for key, marked in marking.verdicts.items()
    }
    return _feedback(marking.exercises, second.run, verdicts)


def _spared(marking: JudgedRun) -> Iterator[Part]:
    """Yield the right answers that need not be called again, since nothing shown rests on them."""
    verdicts, behind = marking.verdicts, marking.run.dependencies.of
    to_explain = [
        part
        for part in marking.parts
        if not verdicts[part].is_right or quotes_the_student(part, verdicts[part])
    ]
    needed = behind(name for part in to_explain for name in part.names)
    variables = {name for done in marking.run.executed for name in variables_of(done.code.source)}
    for part in marking.parts:
        may_keep_state = variables & behind(part.names)
        if not (needed & set(part.names) or may_keep_state or part.can_be_guessed):
            yield part


def _has_something_to_show(marking: JudgedRun, unsafe: Feedback) -> bool:
    return (
        any(quotes_the_student(_part(key), each) for key, each in marking.verdicts.items())
        or any(each.output and each.outcome != Outcome.RIGHT for each in unsafe.exercises)
        or bool(unsafe.notes)
    )


def without_a_second_run(marking: JudgedRun) -> Feedback:
    verdicts = {key: told(_part(key), marked, None) for key, marked in marking.verdicts.items()}
    exercises = _feedback(marking.exercises, marking.run, verdicts).exercises
    return Feedback([replace(exercise, output="") for exercise in exercises], notes=[])


def _feedback(
    exercises: Sequence[Exercise], run: NotebookRun, verdicts: Mapping[Markable, Verdict]
) -> Feedback:
    results = [scoring.exercise_result(exercise, run, verdicts) for exercise in exercises]
    return Feedback(results, scoring.notes(run, results))


def _part(key: Markable) -> Part | None:
    return key if isinstance(key, Part) else None
