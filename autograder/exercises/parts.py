"""This module defines what every kind of part has in common, and the verdict that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.ladder import Ladder
from autograder.result import Outcome, Pending
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.student.key import Key
from autograder.student.values import Wrong, is_same

from .known import KnownAnswers, Mistake
from .workspace import Namespace, Workspace


@dataclass(frozen=True)
class Progress:
    """This names the groups of cases that an answer passes, and those that it still fails."""

    passed: tuple[str, ...]
    failed: tuple[str, ...]

    def __str__(self) -> str:
        passed = " and for ".join(self.passed)
        failed = " and ".join(f'"{group}"' for group in self.failed)
        return (
            f"You have the marks for {passed}, but not yet for the tests named {failed}. "
            "A name says what is tried, not what went wrong."
        )


@dataclass(frozen=True, eq=False)
class Unexplained:
    """This is a wrong answer that is none of its author's mistakes, kept for the diagnosis."""

    part: "Part"
    gave: Any  # a typed value, a function's result for each case, or a cell's variables


@dataclass(frozen=True)
class Slips:
    """These variables from above differed from ours when a cell was judged."""

    names: tuple[str, ...]
    are_forgiven: bool  # or else the cell lost marks, and no other cause is known


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    explanation: str = ""
    mistake: str | None = None
    share: float = 0.0
    figure: str = ""  # HTML of our own making, such as a typeset proof
    behaviour: str = ""
    other_form: bool = False  # right, but with results of other types than the reference's
    key: Key | None = None  # whose numbers it was judged on, if they differ between students
    pending: Pending | None = None  # why it is waiting; `share` is then what is certain
    progress: Progress | None = None  # set when only some groups of cases pass
    notes: tuple[str, ...] = ()  # on how the answer was read
    correction: str = ""  # says which corrected functions it was judged with
    unexplained: Unexplained | None = None
    lost: tuple[str, ...] = ()  # the variables of a cell that earned nothing
    slips: Slips | None = None  # until `Part.with_blame` has put them into words
    ladder: Ladder | None = None  # of a challenge

    @property
    def message(self) -> str:
        """Return all that the student is told."""
        # The names of the groups are a clue, which a named cause makes needless.
        progress = str(self.progress) if self.progress and not self.mistake else ""
        return "\n".join(filter(None, [self.explanation, progress, *self.notes, self.correction]))

    @property
    def is_right(self) -> bool:
        return self.share == 1


RIGHT = Verdict(Outcome.RIGHT, share=1.0)


def stopped_verdict(failure: Raised | Stopped) -> Verdict:
    if isinstance(failure, Raised):
        return Verdict(Outcome.ERROR, f"Your code stopped with {failure}")
    return Verdict(Outcome.TIMEOUT if failure.timeout else Outcome.ERROR, str(failure))


class Part(ABC):
    """A part is one thing that earns marks. A new kind needs only `judge`.

    The engine never asks which kind a part is. It goes by the attributes and methods here.
    """

    # Where the answer is code: the right code. It is then mutated by the audit, searched for in
    # what students get, and lent to later exercises in place of a wrong answer.
    reference: Callable[..., Any] | None = None
    is_open_ended = False  # if so, its reference is not mutated, and it gets no corrected function
    can_be_guessed = False  # if so, only one of the values that a notebook gives it counts
    also_reads: tuple[str, ...] = ()  # names on which the verdict depends, besides the answer
    shuffled: Sequence[str] = ()  # the options, if each student sees them in an order of their own
    memory_mb: float | None = None  # that its answer may use, in place of the course's limit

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

    def prepare(self) -> None:  # noqa: B027
        """Do what is needed once, before any student is judged. An exception stops the run."""

    def for_key(self, key: Key) -> "Part":
        """Return the part as it is for the student with this key."""
        return self

    def lesson_lost(self, key: Key) -> list[str]:
        """List how this key's numbers spoil the exercise, by its author's own test."""
        return []

    def bindings(self, answer: Any) -> dict[str, Any]:
        """Return the names that a notebook would define to give this known answer."""
        return {self.label: answer}

    def accepts(self, answer: Any) -> bool:
        return self.judge_ours(answer).is_right

    def judge_ours(self, answer: Any) -> Verdict:
        """Judge an answer of our own, which may run in this process."""
        return self.judge(Namespace(self.bindings(answer)))

    @property
    def keeps_cases_back(self) -> bool:
        """Tell whether `judge` gives the answer inputs that its student must never learn."""
        return False

    @property
    def shows_a_case(self) -> bool:
        return True

    def for_feedback(self, marked: Verdict) -> "Part":
        """Return the part without the cases that it keeps back, to explain the verdict `marked`."""
        return self

    def stand_in(self) -> Callable[..., Any] | None:
        """Return what later exercises call in place of a wrong answer to this part."""
        return self.reference

    def with_blame(self, verdict: Verdict, lost: Collection[str]) -> Verdict:
        """Explain the verdict's slips, now that it is known which names above have lost marks."""
        return verdict

    def after_corrected_fit(self) -> "Part | None":
        """Return a version of this part whose model is lent what the reference's `fit` learns.

        A mistake in `fit` then costs only once. Only a class with other methods has such a version.
        """
        return None

    def form_check(self, write: Callable[[Any], str]) -> str:
        """Write a line for the self-check of a typed answer. `write` turns a value into code."""
        return ""

    def is_readable(self, value: Any) -> bool:
        """Tell whether the value has the form of an answer. Every right one must have it."""
        return True

    def is_another_guess(self, value: Any, earlier: Sequence[Any]) -> bool:
        return not any(is_same(value, other) for other in earlier)

    def unanswered(self) -> Verdict:
        listed = " and ".join(f"`{name}`" for name in self.names)
        return Verdict(Outcome.UNANSWERED, f"There is no answer for {listed} yet.")

    def named(self, wrong: Wrong) -> Mistake | None:
        return next((m for m in self.known.mistakes if m.id == wrong.mistake), None)

    def known_mistake_in(self, verdict: Verdict) -> Mistake | None:
        """Return the author's mistake that the verdict names. A general one may have its id."""
        named = (mistake for mistake in self.known.mistakes if mistake.id == verdict.mistake)
        return next((m for m in named if m.teaching.strip() in verdict.explanation), None)

    @staticmethod
    def diagnosed(
        mistake: Mistake | None, evidence: str, outcome: Outcome = Outcome.WRONG
    ) -> Verdict:
        if mistake is None:
            return Verdict(outcome, evidence)
        rest = evidence.strip().removesuffix(mistake.teaching).strip()  # it may say the same
        message = f"{mistake.teaching}\n{rest}".strip()
        if outcome == Outcome.ERROR:  # the error is certain, and its cause is only inferred
            message = f"{rest}\n{mistake.teaching}".strip()
        return Verdict(outcome, message, mistake.id)
