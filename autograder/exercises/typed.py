"""The parts whose answers are typed in: a number, or a choice."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from autograder.result import Outcome
from autograder.student.values import Wrong, as_choice, as_number, expect
from autograder.student.words import show

from .known import KnownAnswers
from .parts import RIGHT, Part, Verdict
from .workspace import Workspace

FOUR_DECIMALS = 0.5e-4


class Typed(Part):
    """A value worked out by hand. Its verdict never shows what was expected."""

    can_be_guessed = True

    def __init__(self, name: str, expected: Any, known: KnownAnswers | None, weight: float) -> None:
        super().__init__([name], known, weight)
        self.expected = expected

    @abstractmethod
    def read(self, value: Any) -> Any:
        """The value in its standard form. It raises Wrong when the value has none."""

    def is_another_guess(self, value: Any, earlier: Sequence[Any]) -> bool:
        got = self.read(value)
        return not any(self.same(got, other) for other in earlier)

    def same(self, got: Any, other: Any) -> bool:
        return bool(got == self.read(other))

    def judge(self, workspace: Workspace) -> Verdict:
        value = workspace.get(self.label)
        if value is ...:
            return self.unanswered()
        try:
            got = self.read(value)
        except Wrong as wrong:
            return Verdict(Outcome.WRONG, str(wrong))
        if self.same(got, self.expected):
            return RIGHT
        mistake = next((m for m in self.known.mistakes if self.same(got, m.answer)), None)
        problem = f"`{self.label}` is {show(value)}, which is not right."
        return self.diagnosed(mistake, problem if mistake else problem + self.remark(got))

    def remark(self, got: Any) -> str:
        """What can be said of a wrong answer that is no known mistake."""
        return ""


class Number(Typed):
    def __init__(
        self, name: str, expected: Any, known: KnownAnswers | None = None, *, weight: float = 1
    ) -> None:
        super().__init__(name, expected, known, weight)

    def read(self, value: Any) -> float:
        return as_number(value, self.label)

    def remark(self, got: float) -> str:
        is_percentage = abs(got) > 1 and self.same(got / 100, self.expected)
        return " It looks like a percentage, which is not what is asked for." * is_percentage

    def same(self, got: Any, other: Any) -> bool:
        try:
            expect(got, float(other), tolerance=FOUR_DECIMALS)
        except Wrong:
            return False
        return True


class Choice(Typed):
    def __init__(
        self,
        name: str,
        expected: str,
        options: Sequence[str],
        known: KnownAnswers | None = None,
        *,
        weight: float = 1,
    ) -> None:
        if expected not in options:
            raise ValueError(f"the right answer to {name} is not one of its options")
        super().__init__(name, expected, known, weight)
        self.options = options

    def read(self, value: Any) -> str:
        return as_choice(value, self.label, self.options)
