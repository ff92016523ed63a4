"""A part whose answer is a proof. Only its text leaves the student's process."""

from collections.abc import Callable
from typing import Any

from autograder.result import Outcome
from autograder.student.proofs import Theorem
from autograder.student.values import Wrong, kind_of

from .known import KnownAnswers
from .parts import Part, Verdict
from .workspace import Workspace


class Proof(Part):
    """A known mistake's id is the checker's name for the first problem, such as `leap`."""

    def __init__(
        self, name: str, theorem: Theorem, known: KnownAnswers | None = None, *, weight: float = 1
    ) -> None:
        super().__init__([name], known, weight)
        self.theorem = theorem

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
        review = self.theorem.review(proof)
        if review.share == 1:
            return Verdict(Outcome.RIGHT, "\n".join(review.lines), share=1, figure=review.figure[0])
        mistake = self.named(Wrong("", review.kind))
        message = "\n".join([mistake.teaching, *review.lines] if mistake else review.lines)
        outcome = Outcome.PARTIAL if review.share else Outcome.WRONG
        return Verdict(outcome, message, review.kind, review.share, review.figure[0])
