"""These helpers word messages so that a beginner can read them.

They ship to students. Pages use them too, so they load no NumPy.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

LONGEST = 240
LONGEST_ERROR = 170


def shorten(text: str, longest: int = LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 row" or "3 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Iterable[str], word: str = "and", form: str = "`{}`") -> str:
    """Join one or more names, as in "`a`, `b` and `c`"."""
    *others, last = map(form.format, names)
    return f"{', '.join(others)} {word} {last}" if others else last


def text_and_tables(message: str) -> Iterator[tuple[list[str], list[list[str]]]]:
    """Yield each run of a message's lines, with its cells if the run is a table between bars."""
    for has_bars, run in groupby(message.splitlines(), _is_between_bars):
        lines = list(run)
        if has_bars and len(lines) > 1:
            yield lines, [[cell.strip() for cell in line[1:-1].split("|")] for line in lines]
        else:
            yield lines, []


def _is_between_bars(line: str) -> bool:
    return line.startswith("| ") and line.endswith(" |")


def headline(kind: str, message: str) -> str:
    """Write an error with the opening sentences of a long message. A check's words stay whole."""
    if len(message) > LONGEST_ERROR and not kind.startswith(("Wrong", "AssertionError")):
        message = message.partition(":\narray=")[0]  # scikit-learn prints all the data here
        ends = [end.start() for end in re.finditer(r"(?<=[a-z]\.) (?=[A-Z])|\n|$", message)]
        end = max((end for end in ends if end <= LONGEST_ERROR), default=ends[0])
        message = shorten(message[:end].rstrip())
    return f"{kind}: {message}".removesuffix(": ")
