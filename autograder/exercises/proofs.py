"""In this kind of part, the answer is a proof. Only its text leaves the student's process."""

from collections.abc import Callable
from typing import Any

from autograder.errors import Held
from autograder.result import Outcome, Pending
from autograder.student.proofs.theorem import Review, Theorem
from autograder.student.values import kind_of

from .known import KnownAnswers
from .parts import Part, Verdict
from .workspace import Workspace


class Proof(Part):
    """The theorem's checker marks the proof.

    A known mistake's id is the checker's name for the first problem, such as `leap`.
    """

    def __init__(
        self, name: str, theorem: Theorem, known: KnownAnswers | None = None, *, weight: float = 1
    ) -> None:
        super().__init__([name], known, weight)
        self.theorem = theorem
        self._steps: dict[str, object] = {}  # where each known mistake first goes wrong

    def form_check(self, write: Callable[[Any], str]) -> str:
        return f"return {write(self.theorem)}.check({self.label})"

    def judge(self, workspace: Workspace) -> Verdict:
        proof = workspace.get(self.label)
        if proof is ... or (isinstance(proof, str) and not proof.strip()):
            return self.unanswered()
        if not isinstance(proof, str):
            return Verdict(
                Outcome.WRONG, f"A proof is text in quotes, but this is {kind_of(proof)}."
            )
        try:
            review = self.theorem.review(proof)
            teaching = [] if review.at_best == 1 else self._teaching(review)
        except TimeoutError as error:
            raise Held(f"{error} This is not your fault, and it will be tried again.") from error
        outcome = Outcome.PARTIAL if review.share else Outcome.WRONG
        if review.waits:
            outcome = Outcome.WAITING
        return Verdict(
            Outcome.RIGHT if review.share == 1 else outcome,
            "\n".join([*teaching, *review.lines]),
            review.kind or None,
            review.share,
            review.figure[0],
            pending=Pending.UNPROVED_STEP if review.waits else None,
        )

    def _teaching(self, review: Review) -> list[str]:
        """Return the teaching of a known mistake that goes wrong at the same step as this proof.

        Its words are about its own wrong step, and would mislead about another.
        """
        for mistake in (m for m in self.known.mistakes if m.id == review.kind):
            if mistake.answer not in self._steps:
                self._steps[mistake.answer] = self.theorem.review(mistake.answer).step
            if self._steps[mistake.answer] == review.step:
                return [mistake.teaching]
        return []
