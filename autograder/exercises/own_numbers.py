"""Judges a part whose right answer depends on the student's key."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from autograder.errors import FOR_STAFF, Held
from autograder.result import Outcome, Pending
from autograder.student.key import STUDENT, Key

from .known import KnownAnswers
from .parts import Part, Verdict
from .typed import Choice, Typed
from .workspace import Workspace

PUBLISHED = "published-answer"
PUBLISHED_TEACHING = (
    "That is the answer for the lesson's published figures. Your notebook shows figures of your "
    "own, so work it out from those."
)
MISFIT = (
    "This notebook's numbers come from an earlier release, and no longer fit the question about "
    "`{label}`. That is not your fault and costs you nothing. " + FOR_STAFF + " make the question "
    "work with those numbers ({problem}), and grade again."
)
BLANK_KEY = (
    "`STUDENT` is blank, so it is not known which numbers `{label}` was worked out from, and your "
    "instructor decides this mark. Or fill it in as it was then, and hand the notebook in again."
)
Drawn = tuple[Part, list[str]]  # and the ways in which its numbers spoil the lesson


class OwnNumbers(Part):
    """The key is read from the notebook, so a student is marked on the numbers that they saw."""

    also_reads = (STUDENT,)

    def __init__(
        self,
        published: Part,
        draw: Callable[[Key], Drawn],
        declare_on: Callable[[ModuleType], "OwnNumbers"] | None = None,
    ) -> None:
        """`declare_on` makes the same part on another generator, if it uses one."""
        super().__init__(published.names, published.known, published.weight)
        self.published, self._draw, self.declare_on = published, draw, declare_on
        self.can_be_guessed = published.can_be_guessed

    @property
    def tells_keys_apart(self) -> bool:
        """Tell whether a right answer shows whose numbers were used. A pick is too easily hit."""
        expected = self.published.expected if isinstance(self.published, Typed) else None
        return not (
            isinstance(self.published, Choice) or isinstance(expected, str | bool | np.bool_)
        )

    def prepare(self) -> None:
        self.published.prepare()

    def for_key(self, key: Key) -> Part:
        return self.published if key.term is None else self._draw(key)[0]

    def lesson_lost(self, key: Key) -> list[str]:
        return self._draw(key)[1]

    def judge(self, workspace: Workspace) -> Verdict:
        key = Key.read(workspace.get)
        if key.term is not None and not key.student:
            value = workspace.get(self.label)
            if value is not ... and self.is_readable(value):
                words = BLANK_KEY.format(label=self.label)
                return Verdict(Outcome.WAITING, words, key=key, pending=Pending.BLANK_KEY)
        return replace(self.for_key(key).judge(workspace), key=key)

    def bindings(self, answer: Any) -> dict[str, Any]:
        return self.published.bindings(answer)

    def form_check(self, write: Callable[[Any], str]) -> str:
        return self.published.form_check(write)

    def is_readable(self, value: Any) -> bool:
        return self.published.is_readable(value)

    def is_another_guess(self, value: Any, earlier: Sequence[Any]) -> bool:
        return self.published.is_another_guess(value, earlier)


def is_drawn(part: Part) -> bool:
    """Say whether the part's right answer comes from the assignment's generator."""
    return isinstance(part, OwnNumbers) and part.declare_on is not None


def redrawn(part: Part, generator: ModuleType | None) -> Part:
    """Return the part on an earlier generator's numbers. Where they do not fit, Held is raised."""
    if not isinstance(part, OwnNumbers) or part.declare_on is None:
        return part
    if generator is None:
        raise Held(MISFIT.format(label=part.label, problem="their generator no longer runs"))
    with _held_on_a_misfit(part):
        earlier = part.declare_on(generator)
        earlier.prepare()

    def draw(key: Key) -> Drawn:
        with _held_on_a_misfit(part):
            return earlier.for_key(key), earlier.lesson_lost(key)

    return OwnNumbers(earlier.published, draw)


@contextmanager
def _held_on_a_misfit(part: Part) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Students read this, and the error's own words could give away an answer.
        problem = type(error).__name__
        if isinstance(error, AttributeError) and error.name:
            problem = f"they have no `{error.name}`"
        raise Held(MISFIT.format(label=part.label, problem=problem)) from None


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
        own = Choice(
            choice.label,
            moved(choice.expected),
            choice.options,
            known,
            part_marks=choice.part_marks,
        )
        own.option_texts = {letters[letter]: text for letter, text in choice.option_texts.items()}
        return own, []

    part = OwnNumbers(choice, draw)
    part.shuffled = choice.options
    return part


def know_published(part: Part, answer: Any) -> None:
    """Make the published answer a known mistake, unless it is right, a slip or a wrong pick."""
    if isinstance(part, Choice):
        return
    verdict = part.judge_ours(answer)
    if not verdict.is_right and all(verdict.mistake != m.id for m in part.known.mistakes):
        part.known.typed_mistake(answer, PUBLISHED, PUBLISHED_TEACHING)
