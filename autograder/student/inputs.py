"""Says which input an answer was tried on. A small table is set out as a table."""

from collections.abc import Sequence
from typing import Any

from autograder.words import shorten

from .values import kind_for, show
from .values.frames import Frame, Series, has_default_index

MOST_ROWS, MOST_COLUMNS, MOST_TABLES = 20, 8, 3


def tried_on(call: str, inputs: Sequence[Any]) -> str:
    """Write "Tried `f(table)`." for a described call, with each small table below it."""
    tables = [value for value in inputs if _is_small_table(value) and show(value) in call]
    tables = tables[:MOST_TABLES]
    nouns = ["table" if table.ndim == 2 else "series" for table in tables]
    below = []
    for place, (noun, table) in enumerate(zip(nouns, tables, strict=True)):
        name = f"{noun}_{nouns[: place + 1].count(noun)}" if nouns.count(noun) > 1 else noun
        call = call.replace(show(table), name, 1)
        below += [f"`{name}` is:", *_rows(table)]
    return "\n".join([f"Tried {call}.", *below])


def _is_small_table(value: Any) -> bool:
    if isinstance(kind_for(value), Series):
        return 0 < len(value) <= MOST_ROWS and not has_default_index(value.index)
    is_frame = isinstance(kind_for(value), Frame)
    return is_frame and 0 < len(value) <= MOST_ROWS and 0 < value.shape[1] <= MOST_COLUMNS


def _rows(table: Any) -> list[str]:
    """Write the rows between bars, which reads as plain text and which a page makes a table of."""
    if table.ndim == 1:
        table = table.to_frame("value" if table.name is None else table.name)
    columns = [[table.index.name or "", *table.index]]
    columns += [[name, *column] for name, column in table.items()]
    cells = [[_cell(name, True), *map(_cell, values)] for name, *values in columns]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in cells]
    return [f"| {' | '.join(row)} |" for row in zip(*padded, strict=True)]


def _cell(value: Any, is_heading: bool = False) -> str:
    # Text keeps its quotes where it could be taken for a number or a date, or hides a space.
    is_word = isinstance(value, str) and value.isprintable() and value == value.strip()
    is_bare = is_word and (is_heading or value[:1].isalpha())
    return shorten(value if is_bare else show(value), 40).replace("|", "¦")
