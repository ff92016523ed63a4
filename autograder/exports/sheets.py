"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that starts like a formula, which a spreadsheet would run."""
    # A lone dash is no formula, and is how Moodle writes "no date".
    is_formula = (
        isinstance(value, str) and value != "-" and value.lstrip(" ").startswith(FORMULA_STARTS)
    )
    return f"'{value}" if is_formula else value


def csv_text(rows: Iterable[Iterable[Any]], separator: str = ",", quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        [as_text(value) for value in row] for row in rows
    )
    return text.getvalue()
