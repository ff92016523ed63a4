"""In these kinds of part, the answer is typed in: a number, a choice, or any other value."""

import numbers
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.result import Outcome
from autograder.student.values import (
    Rules,
    Wrong,
    as_choice,
    as_choices,
    as_typed_number,
    compare,
    is_same,
    show,
    uncomparable,
)
from autograder.student.values.readers import is_percentage

from .known import KnownAnswers, Mistake
from .part_marks import share_of_picks
from .parts import RIGHT, Part, Unexplained, Verdict
from .workspace import Workspace

FOUR_DECIMALS = 0.5e-4
IS_IT_YOURS = "Could this be your slip? It gives the same number. {}"


class Typed(Part):
    """The answer is a value worked out by hand. Its verdict never shows what was expected."""

    can_be_guessed = True

    def __init__(self, name: str, expected: Any, known: KnownAnswers | None, weight: float) -> None:
        super().__init__([name], known, weight)
        self.expected = expected

    @abstractmethod
    def read(self, value: Any) -> Any:
        """Return the value in its standard form, or raise Wrong if it has none."""

    def same(self, got: Any, other: Any) -> bool:
        return bool(got == self.read(other))

    def is_readable(self, value: Any) -> bool:
        try:
            self.read(value)
        except Wrong:
            return False
        return True

    def is_another_guess(self, value: Any, earlier: Sequence[Any]) -> bool:
        got = self.read(value)
        return not any(self.same(got, other) for other in earlier)

    def judge(self, workspace: Workspace) -> Verdict:
        value = workspace.get(self.label)
        if value is ...:
            return self.unanswered()
        try:
            got = self.read(value)
        except Wrong as wrong:
            return Verdict(Outcome.WRONG, str(wrong))
        if any(self.same(got, right) for right in [self.expected, *self.known.alternatives]):
            if isinstance(value, str) and isinstance(got, float):
                return replace(RIGHT, explanation=f"{show(value)} was read as {show(got)}.")
            return RIGHT
        listed = self.mistake_in(got)
        verdict = self.diagnosed(listed, self.problem(value))
        if share := self.share_for(got):
            verdict = replace(verdict, outcome=Outcome.PARTIAL, share=share)
        return verdict if listed else replace(verdict, unexplained=Unexplained(self, got))

    def share_for(self, got: Any) -> float:
        """Return the share of the marks that this answer keeps, though it is not right."""
        return 0.0

    def mistake_in(self, got: Any) -> Mistake | None:
        fitting = [m for m in self.known.mistakes if self.same(got, m.answer)]
        if len({mistake.id for mistake in fitting}) != 1:
            return None
        if isinstance(got, numbers.Number):  # which other working may have given by chance
            return replace(fitting[0], teaching=IS_IT_YOURS.format(fitting[0].teaching.strip()))
        return fitting[0]

    def problem(self, value: Any) -> str:
        return f"`{self.label}` is {show(value)}, which is not right."


class Number(Typed):
    def __init__(
        self,
        name: str,
        expected: Any,
        known: KnownAnswers | None = None,
        *,
        weight: float = 1,
        tolerance: float | None = None,
        between: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(name, expected, known, weight)
        self.tolerance, self.between = tolerance, between

    def read(self, value: Any) -> float:
        number = float(as_typed_number(value, self.label))
        # Where a percentage is what is asked for, "95%" means 95.
        in_percent = is_percentage(value) and abs(float(self.expected)) > 1
        return 100 * number if in_percent and not self.same(number, self.expected) else number

    def same(self, got: Any, other: Any) -> bool:
        other = self.read(other) if isinstance(other, str) else float(other)
        tolerance = self.tolerance
        if tolerance is None:
            # To four decimals a tiny number is 0, so there two figures have to be right instead.
            tolerance = abs(other) / 20 if 1e-12 < abs(other) <= FOUR_DECIMALS else FOUR_DECIMALS
        return is_same(got, other, Rules(tolerance))

    def form_check(self, write: Callable[[Any], str]) -> str:
        between = f", between={self.between}" if self.between else ""
        # The author's own self-check then gets the number that the grader reads.
        return f"{self.label} = {write(as_typed_number)}({self.label}, {self.label!r}{between})"


class Choice(Typed):
    """The student picks an option. If `expected` is a list, full marks need exactly those."""

    def __init__(
        self,
        name: str,
        expected: str | Collection[str],
        options: Sequence[str],
        known: KnownAnswers | None = None,
        *,
        weight: float = 1,
        part_marks: bool = False,
    ) -> None:
        self.is_several = not isinstance(expected, str)
        if part_marks and not self.is_several:
            raise ValueError(f"{name} has one right option, so it cannot have part marks")
        if not set(expected if self.is_several else [expected]) <= set(options):
            raise ValueError(f"the right answer to {name} is not one of its options")
        super().__init__(name, expected, known, weight)
        self.options, self.part_marks = list(options), part_marks
        self.option_texts: Mapping[str, str] = {}  # by letter, as the prompt words them

    def prepare(self) -> None:
        for answer in [*self.known.alternatives, *(m.answer for m in self.known.mistakes)]:
            self.read(answer)

    def read(self, value: Any) -> Any:
        reader = as_choices if self.is_several else as_choice
        return reader(value, self.label, self.options)

    def bindings(self, answer: Any) -> dict[str, Any]:
        return {self.label: sorted(self._picks(answer)) if self.is_several else answer}

    def mistake_in(self, got: Any) -> Mistake | None:
        if not self.is_several:
            return super().mistake_in(got)
        right = self.read(self.expected)
        slips = {m: self._picks(m.answer) ^ right for m in self.known.mistakes}
        found = [mistake for mistake, slip in slips.items() if slip <= got ^ right]
        if found:
            return max(found, key=lambda mistake: len(slips[mistake]))
        if got < right:
            return Mistake("too-few", "What you picked is right, but it is not all.", got)
        return Mistake("too-many", "You picked an option that does not belong.", got)

    def share_for(self, got: Any) -> float:
        if not self.part_marks:
            return 0.0
        rights = [self.expected, *self.known.alternatives]
        return max(share_of_picks(got, self.read(right), self.options) for right in rights)

    def problem(self, value: Any) -> str:
        got = self.read(value)
        picks = [option for option in self.options if option in (got if self.is_several else [got])]
        shown = show(picks if self.is_several else got)
        how = "partly right" if self.share_for(got) else "not right"
        texts = [f"{pick}. {text}" for pick in picks if (text := self.option_texts.get(pick))]
        ending = " You picked:" if texts else ""
        return "\n".join([f"`{self.label}` is {shown}, which is {how}.{ending}", *texts])

    def _picks(self, answer: Any) -> frozenset[str]:
        """Return the options that a known answer picks.

        A single option stands for the answer that is wrong about just that one.
        """
        is_one = isinstance(answer, str)
        return self.read(answer) ^ self.read(self.expected) if is_one else self.read(answer)

    def form_check(self, write: Callable[[Any], str]) -> str:
        reader = write(as_choices if self.is_several else as_choice)
        return f"{reader}({self.label}, {self.label!r}, {self.options})"


class Value(Typed):
    """The answer is a variable with any kind of data, such as a table that the student computed."""

    def __init__(
        self, name: str, expected: Any, known: KnownAnswers, weight: float, rules: Rules
    ) -> None:
        if thing := uncomparable(expected):
            raise TypeError(f"`{name}` holds {thing}, which cannot be compared")
        super().__init__(name, expected, known, weight)
        self.rules = rules
        self.can_be_guessed = isinstance(expected, numbers.Number | str | np.generic)

    def is_readable(self, value: Any) -> bool:
        if isinstance(value, str | np.ndarray):
            return np.size(value) == 1
        return value is not None and (not isinstance(value, Sized) or len(value) == 1)

    def read(self, value: Any) -> Any:
        return value

    def same(self, got: Any, other: Any) -> bool:
        return is_same(got, other, self.rules)

    def problem(self, value: Any) -> str:
        try:
            compare(value, self.expected, self.label, self.rules)
        except Wrong as wrong:
            return str(wrong)
        return super().problem(value)
