"""Small helpers for messages that a beginner can read."""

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
    """Stands for an object that lives in another process; only its type's name is known."""

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name


def shorten(text: str, longest: int = LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def tip_for(error: str) -> str:
    """Advice on an error whose own words mislead a beginner, as a line to add to it."""
    return next((f"\n{tip}" for pattern, tip in TIPS.items() if re.search(pattern, error)), "")
