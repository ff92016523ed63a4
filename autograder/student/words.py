"""Values put into words that a beginner can read."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

LONGEST = 240
MOST_ITEMS = 16
TIPS = {
    r"bitwise_xor|for \^:": "In Python, a power is written `**`. `^` means something else.",
    r"name '[A-Z]' is not defined": "If that letter is your answer, put it in quotes.",
}


class Foreign:
    """Stands for an object that lives in another process; only its type's name is known."""

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name


def kind_of(value: Any) -> str:
    if value is None:
        return "None (is a `return` missing?)"
    if isinstance(value, bool | np.bool_):
        return f"the truth value {value}"
    if isinstance(value, str):
        return f"the text {show(value)}"
    if isinstance(value, int | float | np.number):
        return f"the single number {show(value)}"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, list | tuple | set | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    name = value._type_name if isinstance(value, Foreign) else type(value).__name__
    return f"an object of type {shorten(name)}"


def show(value: Any) -> str:
    """A short form of the value, written as a student would type it."""
    return shorten(_spell(value, depth=0))


def show_call(name: str, arguments: Sequence[Any]) -> str:
    return f"{name}({', '.join(show(argument) for argument in arguments)})"


def shorten(text: str, longest: int = LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def _spell(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray) and value.size > 2 * MOST_ITEMS:
        return f"<array of shape {value.shape}>"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        text = f"{value:.7g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if isinstance(value, int) and value.bit_length() > 200:
        return "<a huge whole number>"
    if isinstance(value, list | tuple):
        if depth > 3:
            return "..."
        items = [_spell(item, depth + 1) for item in value[:MOST_ITEMS]]
        inside = ", ".join(items + ["..."] * (len(value) > MOST_ITEMS))
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if value is None or isinstance(value, str | int | range):
        return repr(value)
    return f"<{kind_of(value)}>"


def tip_for(error: str) -> str:
    """Advice on an error whose own words mislead a beginner, as a line to add to it."""
    return next((f"\n{tip}" for pattern, tip in TIPS.items() if re.search(pattern, error)), "")
