"""Reads a table, in CSV or .xlsx, as spreadsheets and people really save it."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.errors import CourseError
from autograder.limits import MEGABYTE

from .text import decode
from .workbooks import read_sheets

LARGEST_MB = 100
SEPARATORS = ",;\t|:"
LINES_ABOVE_HEADER = 20
INVISIBLE = " \t\u00a0\u200b\ufeff\x1a"

IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: dict[int, list[str]]  # by line number; each as long as the header
    separator: str
    has_bom: bool = False

    def as_utf8(self, text: str) -> bytes:
        """Encode a filled-in copy of this table, with a BOM if the table came with UTF-8's."""
        return text.encode("utf-8-sig" if self.has_bom else "utf-8")


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_table(path: Path, is_header: IsHeader, expected: str) -> Table:
    """Read a table, whatever its separator.

    `is_header` tells the header from any title above it, and `expected` describes it to the user.
    """
    if path.stat().st_size > LARGEST_MB * MEGABYTE:
        raise CourseError(f"{path.name} is larger than the limit of {LARGEST_MB} MB.")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        table = _from_workbook(path, content, is_header)
    else:
        table = _from_csv(path, content, is_header)
    if table is None:
        raise CourseError(f"{path.name} has no header row with {expected}.")
    return table


def _from_workbook(path: Path, content: bytes, is_header: IsHeader) -> Table | None:
    tables = {}
    for title, sheet in read_sheets(path.name, content).items():
        header, rows = _header_and_rows(enumerate(sheet, start=1), is_header)
        if header:
            fitted = {line: _fitted(row, header) for line, row in rows.items()}
            tables[title] = Table(header, fitted, ",")
    if len(tables) > 1:
        raise CourseError(
            f"{path.name} has several sheets that fit: {'; '.join(tables)}. "
            "Save the one that you mean as a file of its own."
        )
    return next(iter(tables.values()), None)


def _header_and_rows(
    lines: Iterator[tuple[int, list[str]]], is_header: IsHeader
) -> tuple[list[str], dict[int, list[str]]]:
    tidy = ((number, [cell.strip(INVISIBLE) for cell in line]) for number, line in lines)
    header = next((row for _, row in islice(tidy, LINES_ABOVE_HEADER) if is_header(row)), [])
    if not header:
        return [], {}
    rows = {line: row for line, row in tidy if any(row) and row not in (header, ["```"])}
    while not header[-1]:
        header.pop()
    return header, rows


def _fitted(row: list[str], header: list[str]) -> list[str]:
    return (row + [""] * len(header))[: len(header)]


def _from_csv(path: Path, content: bytes, is_header: IsHeader) -> Table | None:
    try:
        text = decode(content, "strict")
    except UnicodeDecodeError as error:
        line = len(re.split(r"\r\n?|\n", decode(error.object[: error.start])))
        raise CourseError(
            f"{path.name}, line {line}: the text is not Unicode, so its letters cannot be read "
            "with certainty. Open the file in a spreadsheet, and save it as CSV UTF-8."
        ) from None
    for separator in SEPARATORS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            header, rows = _header_and_rows(((reader.line_num, row) for row in reader), is_header)
        except csv.Error as error:
            raise CourseError(f"{path.name}, line {reader.line_num}: {error}.") from None
        if not header or (len(header) == 1 and any(s in header[0] for s in SEPARATORS)):
            continue
        for line, row in rows.items():
            if any(row[len(header) :]):
                raise CourseError(
                    f"{path.name}, line {line}: there are more values than headings. "
                    f"Put quotes around a value that holds {separator!r}."
                )
            # After a quote that is never closed, one cell swallows whole lines.
            separators = [cell.count(separator) for cell in row[:2] if "\n" in cell]
            if len(header) > 1 and any(count >= len(header) - 1 for count in separators):
                raise CourseError(f"{path.name}, before line {line}: a quote is never closed.")
            rows[line] = _fitted(row, header)
        return Table(header, rows, separator, content.startswith(codecs.BOM_UTF8))
    return None
