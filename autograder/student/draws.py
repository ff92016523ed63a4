"""A student's own numbers. Their key seeds each draw, in the notebook and in the grader alike."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace
from typing import Any

from IPython.display import Markdown, display

from .key import Key
from .notes import Note
from .selfchecks import notebook_names

FIELD = re.compile(r"\{\{(\w+)\.(\w+)(?::([^{}]*))?\}\}")
SHUFFLE = re.compile(r"^\{\{shuffle (\w+)\}\} *\n+((?:[-*] .*\n?(?: +\S.*\n?)*)*)", re.MULTILINE)
OPTION = re.compile(r"^([-*] \W*)(\w)(\W.*(?:\n +\S.*)*)", re.MULTILINE)
LETTER = "{{letter}}"  # stands in a question's code, where a published letter would mislead
_seen: list["Key"] = []


@dataclass(frozen=True, eq=False)
class Numbers:
    draw: Callable[[random.Random], Mapping[str, Any]]
    published: Mapping[str, Any]

    def of(self, key: Key) -> SimpleNamespace:
        if key.term is None:
            return SimpleNamespace(**self.published)
        return SimpleNamespace(**self.draw(key.chance(self.draw.__name__)))

    def mine(self) -> SimpleNamespace:
        return self.of(_my_key())


def own_numbers(**published: Any) -> Callable[[Callable[..., Any]], Numbers]:
    """Decorates a function that draws an exercise's figures from a `random.Random`, as a dict.

    The keywords are the figures that everyone gets while own numbers are off.
    """
    return lambda draw: Numbers(draw, published)


def my_letters(choice: str, options: Sequence[str]) -> dict[str, str]:
    return _my_key().letters(choice, options)


def filled(question: str, key: Key, module: ModuleType | None) -> str:
    def field(match: re.Match[str]) -> str:
        return format(getattr(getattr(module, match[1]).of(key), match[2]), match[3] or "")

    def options(match: re.Match[str]) -> str:
        items = OPTION.findall(match[2])
        letters = key.letters(match[1], [letter for _, letter, _ in items])
        shown = {letters[letter]: text for _, letter, text in items}
        return OPTION.sub(lambda item: item[1] + item[2] + shown[item[2]], match[2])

    return SHUFFLE.sub(options, FIELD.sub(field, question))


def without_letters(question: str) -> tuple[str, str]:
    """Return the question with the letters of its shuffled options taken out, and those letters."""
    letters: list[str] = []

    def option(item: re.Match[str]) -> str:
        letters.append(item[2])
        return item[1] + LETTER + item[3]

    return SHUFFLE.sub(lambda found: OPTION.sub(option, found[0]), question), "".join(letters)


def show_question(
    lines: Sequence[str], module: ModuleType | None = None, letters: str = ""
) -> None:
    question = "\n".join(lines)
    for letter in letters:
        question = question.replace(LETTER, letter, 1)
    key = _my_key()
    if key.term is None or not key.student:
        advice = "Fill in `STUDENT` near the top, and run that cell and the one below it."
        display(Note("waiting", "This question needs your key", [advice, "Then run this again."]))
    else:
        _warn_of_a_change(key)
        display(Markdown(filled(question, key, module)))


def confirm_key() -> None:
    if not (key := _my_key()).student:
        advice = "Type your student id or email between the quotes above, and run both cells again."
        display(Note("waiting", "Your key is still blank", [advice]))
    else:
        _warn_of_a_change(key)
        display(Note("passed", f"Your numbers are those of `{key.student}`"))


def _warn_of_a_change(key: Key) -> None:
    if _seen and _seen[-1] != key:
        advice = "Run each question's cell again, and redo the answers that you have typed in."
        display(
            Note(
                "hint",
                f"Your key was `{_seen[-1].student}`, so your numbers have changed",
                [advice],
            )
        )
    _seen[:] = [key]


def _my_key() -> Key:
    return Key.read(notebook_names().get)
