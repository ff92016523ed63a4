"""Reads a CSV file as spreadsheets and people really save it."""

import codecs
import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.errors import CourseError
from autograder.limits import MEGABYTE

from .text import decode

LARGEST_MB = 100
SEPARATORS = ",;\t|:"
LINES_ABOVE_HEADER = 20
INVISIBLE = " \t\u00a0\u200b\ufeff\x1a"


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


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read a table, whatever its separator.

    `is_header` tells the header from any title above it, and `expected` describes it to the user.
    """
    if path.stat().st_size > LARGEST_MB * MEGABYTE:
        raise CourseError(f"{path.name} is larger than the limit of {LARGEST_MB} MB.")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path.name} is a spreadsheet workbook. Save it as CSV UTF-8.")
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
        lines = ([cell.strip(INVISIBLE) for cell in line] for line in reader)
        try:
            header = next(filter(is_header, islice(lines, LINES_ABOVE_HEADER)), None)
            if header is None or (len(header) == 1 and any(s in header[0] for s in SEPARATORS)):
                continue
            rows = {}
            for row in lines:
                if any(row) and row != header and row != ["```"]:
                    rows[reader.line_num] = row
        except csv.Error as error:
            raise CourseError(f"{path.name}, line {reader.line_num}: {error}.") from None
        while not header[-1]:
            header.pop()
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
            rows[line] = (row + [""] * len(header))[: len(header)]
        return Table(header, rows, separator, content.startswith(codecs.BOM_UTF8))
    raise CourseError(f"{path.name} has no header row with {expected}.")
