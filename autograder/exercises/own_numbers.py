"""A part whose right answer depends on the student's key."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from autograder.student.draws import STUDENT, Key

from .known import KnownAnswers
from .parts import Part, Verdict
from .typed import Choice
from .workspace import Workspace

PUBLISHED = "published-answer"
PUBLISHED_TEACHING = (
    "That is the answer for the lesson's published figures. Your notebook shows figures of your "
    "own, so work it out from those."
)
Drawn = tuple[Part, list[str]]  # and the ways in which its numbers spoil the lesson


class OwnNumbers(Part):
    """The key is read from the notebook, so a student is marked on the numbers that they saw."""

    also_reads = (STUDENT,)

    def __init__(self, published: Part, draw: Callable[[Key], Drawn]) -> None:
        super().__init__(published.names, published.known, published.weight)
        self.published, self._draw = published, draw
        self.can_be_guessed = published.can_be_guessed

    def prepare(self) -> None:
        self.published.prepare()

    def for_key(self, key: Key) -> Part:
        return self.published if key.term is None else self._draw(key)[0]

    def lesson_lost(self, key: Key) -> list[str]:
        return self._draw(key)[1]

    def judge(self, workspace: Workspace) -> Verdict:
        key = Key.read(workspace.get)
        return replace(self.for_key(key).judge(workspace), key=key)

    def bindings(self, answer: Any) -> dict[str, Any]:
        return self.published.bindings(answer)

    def form_check(self, write: Callable[[Any], str]) -> str:
        return self.published.form_check(write)

    def is_another_guess(self, value: Any, earlier: Sequence[Any]) -> bool:
        return self.published.is_another_guess(value, earlier)


def shuffled(choice: Choice) -> OwnNumbers:
    def draw(key: Key) -> Drawn:
        letters = key.letters(choice.label, choice.options)

        def moved(answer: Any) -> Any:
            if not choice.is_several:
                return letters[choice.read(answer)]
            picks = sorted(letters[pick] for pick in choice.read(answer))
            return ", ".join(picks) if isinstance(answer, str) else picks

        known = KnownAnswers()
        known.mistakes = [replace(m, answer=moved(m.answer)) for m in choice.known.mistakes]
        known.alternatives = [moved(answer) for answer in choice.known.alternatives]
        return Choice(choice.label, moved(choice.expected), choice.options, known), []

    part = OwnNumbers(choice, draw)
    part.shuffled = choice.options
    return part


def know_published(part: Part, answer: Any) -> None:
    """Unless it is right for this key too, or might just as well be a slip or a wrong pick."""
    if isinstance(part, Choice):
        return
    verdict = part.judge_ours(answer)
    if not verdict.is_right and all(verdict.mistake != m.id for m in part.known.mistakes):
        part.known.typed_mistake(answer, PUBLISHED, PUBLISHED_TEACHING)
