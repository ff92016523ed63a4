"""Pick the one key on whose numbers each notebook is marked.

It is the key that the student typed, unless their numbers fit another of their own keys better.
Choices alone never decide that, or each key would be another guess at them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.exercises.assignment import Exercise
from autograder.exercises.own_numbers import OwnNumbers
from autograder.exercises.parts import Verdict
from autograder.result import Outcome
from autograder.student.key import Key, plain_key

from .judging import BestVerdict, Markable


@dataclass(frozen=True)
class KeyedAnswer:
    """This is an answer whose mark depends on the key."""

    part: OwnNumbers
    points: float
    key: Key
    share: float
    typed: Any  # `...` unless it is a single value

    def may_gain_by(self, student: str) -> bool:
        """Tell, without running the notebook again, whether this number may fit the other key."""
        if self.share == 1 or not self.part.tells_keys_apart:
            return False
        if self.typed is ... or not self.key.student:
            return True
        return self.part.for_key(replace(self.key, student=student)).accepts(self.typed)


def keyed_answers(
    exercises: Sequence[Exercise],
    best: Mapping[Markable, BestVerdict],
    verdicts: Mapping[Markable, Verdict],
) -> list[KeyedAnswer]:
    answers = []
    for exercise in exercises:
        weights = sum(part.weight for part in exercise.parts)
        for part in exercise.parts:
            verdict, points = verdicts[part], exercise.check.points * part.weight / weights
            if not isinstance(part, OwnNumbers) or verdict.outcome == Outcome.UNANSWERED:
                continue
            if verdict.key and verdict.key.term is not None:
                typed = best[part].typed
                answers.append(KeyedAnswer(part, points, verdict.key, verdict.share, typed))
    return answers


def key_to_use(
    answers: Sequence[KeyedAnswer],
    own_keys: Sequence[str],
    answers_under: Callable[[str], Sequence[KeyedAnswer]],
) -> str | None:
    """Return the key to hold the notebook to, or None if it can be marked as it stands.

    `answers_under` runs the notebook again with another key, since code may compute from the key.
    """
    typed = list(dict.fromkeys(answer.key.student for answer in answers))
    chosen = None
    if len(typed) > 1:
        chosen = next(filter(None, typed))
        answers = answers_under(chosen)
    for key in dict.fromkeys(filter(None, map(plain_key, own_keys))):
        if any(key != answer.key.student and answer.may_gain_by(key) for answer in answers):
            others = answers_under(key)
            if _on_numbers(others) > _on_numbers(answers) and _points(others) > _points(answers):
                chosen, answers = key, others
    return chosen


def _points(answers: Sequence[KeyedAnswer]) -> float:
    return round(sum(answer.points * answer.share for answer in answers), 6)


def _on_numbers(answers: Sequence[KeyedAnswer]) -> float:
    return _points([answer for answer in answers if answer.part.tells_keys_apart])
