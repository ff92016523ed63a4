"""Decide when an exercise is judged as its notebook runs, and which of its verdicts is kept.

There are two ways of judging: `PartChecks` for our hidden cells, and `PlainTest` for nbgrader's.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Part, Verdict
from autograder.intake.align import Step
from autograder.result import Outcome

from .notebook_run import NotebookRun

MOST_RERUNS = 4
Markable = Part | Exercise  # a plain test has no parts, and is marked as a whole


@dataclass
class BestVerdict:
    verdict: Verdict
    # How many cells had run when it was first judged, when it got this verdict, and last.
    first_at: int
    best_at: int
    last_at: int
    typed: Any = ...  # the one value that counts, if the part could be guessed and has one


class Judging(ABC):
    """This judges one exercise, perhaps several times, and keeps its best verdict."""

    def __init__(self, exercise: Exercise, run: NotebookRun) -> None:
        self.exercise, self.run = exercise, run
        self._place = run.notebook.handout.slots.index(exercise.check)
        self.best_verdicts: dict[Markable, BestVerdict] = {}

    @abstractmethod
    def judge(self) -> None:
        """Judge whatever has not been judged yet, or may have been mended since."""

    def after(self, step: Step) -> None:
        if step.slot is self.exercise.check:
            self.judge()

    def wants_cells_rerun(self) -> bool:
        return False

    def flags(self) -> list[str]:
        return []

    def forget_the_right_answer(self) -> None:
        """End a child that may have seen this exercise's right answer. Call it before judging.

        A later cell is run on the right answers above it, and the student's code could keep those.
        """
        self.run.session.forget_answers_at(self._place)

    def keep(self, markable: Markable, verdict: Verdict) -> None:
        now = len(self.run.executed)
        best = self.best_verdicts.setdefault(markable, BestVerdict(verdict, now, now, now))
        best.last_at = now
        if _rank(verdict) > _rank(best.verdict):
            best.verdict, best.best_at = verdict, now


def judge_notebook(run: NotebookRun, judgings: Sequence[Judging]) -> dict[Markable, BestVerdict]:
    for step in run.steps():
        for judging in judgings:
            judging.after(step)
    for rerun in range(MOST_RERUNS + 1):
        for judging in judgings:
            judging.judge()
        is_wanted = rerun < MOST_RERUNS and any(each.wants_cells_rerun() for each in judgings)
        early = run.ran_too_early() if is_wanted else []
        if not early:
            break
        for step in early:
            run.run(step)
    return {key: best for judging in judgings for key, best in judging.best_verdicts.items()}


def _rank(verdict: Verdict) -> tuple[bool, bool, float, int]:
    """Rank a verdict by its marks. One that waits for a person may yet beat any but a right one.

    At equal marks, a real attempt says more than a missing one.
    """
    attempt = {Outcome.UNANSWERED: 0, Outcome.ERROR: 1}.get(verdict.outcome, 2)
    return verdict.is_right, verdict.pending is not None, verdict.share, attempt
