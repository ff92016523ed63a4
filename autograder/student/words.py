"""These helpers word messages so that a beginner can read them."""

import re

LONGEST = 240
TIPS = {
    r"bitwise_xor|for \^:": "In Python, a power is written `**`. `^` means something else.",
    r"name '[A-Z]' is not defined": "If that letter is your answer, put it in quotes.",
    r"ndarray' object has no attribute '(count|index|append|remove)'": (
        "That is a method of lists, and this is a NumPy array. `list(...)` turns it into a list."
    ),
    r"invalid index to scalar|of unsized object|'numpy\.\w+\d+' (object is not it|has no len)": (
        "A single number stands where a list or an array of them is needed."
    ),
}


class Foreign:
    """This stands for an object that lives in another process. Only its type's name is known."""

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name


def shorten(text: str, longest: int = LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 row" or "3 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def tip_for(error: str) -> str:
    """Give a line of advice to add to an error whose own words would mislead a beginner."""
    return next((f"\n{tip}" for pattern, tip in TIPS.items() if re.search(pattern, error)), "")
