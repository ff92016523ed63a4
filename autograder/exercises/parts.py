"""A part of an exercise, its verdict, and the parts whose answers are typed values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.sandbox.outcomes import Raised, Stopped
from autograder.student.values import Wrong, as_choice, as_number, expect
from autograder.student.words import show, tip_for

from .known import KnownAnswers, Mistake
from .workspace import Workspace

FOUR_DECIMALS = 0.5e-4


@dataclass(frozen=True)
class Verdict:
    outcome: str
    message: str = ""
    mistake: str | None = None
    share: float = 0.0
    figure: str = ""  # HTML of our own making, such as a typeset proof
    behaviour: str = ""


RIGHT = Verdict("right", share=1.0)


def stopped_verdict(failure: Raised | Stopped) -> Verdict:
    if isinstance(failure, Raised):
        return Verdict("error", f"Your code stopped with {failure}{tip_for(str(failure))}")
    return Verdict("timeout" if failure.timeout else "error", str(failure))


class Part(ABC):
    """One thing that earns marks: a function, a number, a choice or an example."""

    def __init__(self, names: Sequence[str], known: KnownAnswers | None, weight: float) -> None:
        if not weight > 0:
            raise ValueError(f"the weight of {', '.join(names)} must be above zero")
        self.names = tuple(names)
        self.known = known or KnownAnswers()
        self.weight = weight

    @property
    def label(self) -> str:
        return ", ".join(self.names)

    @abstractmethod
    def judge(self, workspace: Workspace) -> Verdict: ...

    def unanswered(self) -> Verdict:
        listed = " and ".join(f"`{name}`" for name in self.names)
        return Verdict("unanswered", f"There is no answer for {listed} yet.")

    def named(self, wrong: Wrong) -> Mistake | None:
        return next((m for m in self.known.mistakes if m.id == wrong.mistake), None)

    @staticmethod
    def diagnosed(mistake: Mistake | None, evidence: str, outcome: str = "wrong") -> Verdict:
        if mistake is None:
            return Verdict(outcome, evidence)
        repeats = evidence.strip() == mistake.teaching
        message = mistake.teaching if repeats else f"{mistake.teaching}\n{evidence}"
        return Verdict(outcome, message, mistake.id)


class Typed(Part):
    """A value worked out by hand. Its verdict never shows what was expected."""

    def __init__(self, name: str, expected: Any, known: KnownAnswers | None, weight: float) -> None:
        super().__init__([name], known, weight)
        self.expected = expected

    @abstractmethod
    def read(self, value: Any) -> Any:
        """The value in its standard form; Wrong when it has none."""

    def same(self, got: Any, other: Any) -> bool:
        return bool(got == self.read(other))

    def judge(self, workspace: Workspace) -> Verdict:
        value = workspace.get(self.label)
        if value is ...:
            return self.unanswered()
        try:
            got = self.read(value)
        except Wrong as wrong:
            return Verdict("wrong", str(wrong))
        if self.same(got, self.expected):
            return RIGHT
        mistake = next((m for m in self.known.mistakes if self.same(got, m.answer)), None)
        problem = f"`{self.label}` is {show(value)}, which is not right."
        if isinstance(self, Number) and 0 < self.expected < 1 < got <= 100 and not mistake:
            problem += " A share lies between 0 and 1; it is not a percentage."
        return self.diagnosed(mistake, problem)


class Number(Typed):
    def __init__(
        self, name: str, expected: Any, known: KnownAnswers | None = None, *, weight: float = 1
    ) -> None:
        super().__init__(name, expected, known, weight)

    def read(self, value: Any) -> float:
        return as_number(value, self.label)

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


class Example(Part):
    """Values of the student's own choosing, judged by their properties."""

    def __init__(
        self,
        names: Sequence[str],
        verify: Callable[..., None],
        known: KnownAnswers | None = None,
        *,
        weight: float = 1,
    ) -> None:
        super().__init__([names] if isinstance(names, str) else names, known, weight)
        self.verify = verify

    def judge(self, workspace: Workspace) -> Verdict:
        values = [workspace.get(name) for name in self.names]
        if any(value is ... for value in values):
            return self.unanswered()
        try:
            self.verify(*values)
        except Wrong as wrong:
            return self.diagnosed(self.named(wrong), str(wrong))
        return RIGHT
