"""Reads the sheets of an .xlsx workbook as text, as a spreadsheet would show it."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime
from typing import Any

from autograder.errors import CourseError
from autograder.limits import MEGABYTE

LARGEST_UNPACKED_MB = 20
MOST_CELLS = 2_000_000  # with the empty ones, which take no room in the file
EXACT_DIGITS = 15  # a spreadsheet turns any further digits into zeros


def read_sheets(name: str, content: bytes) -> dict[str, list[list[str]]]:
    """Return the rows of each visible sheet, by its title."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > LARGEST_UNPACKED_MB * MEGABYTE:
            raise _too_large(name)
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not concern us
            return _sheets(name, content)
    except CourseError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise CourseError(
            f"{name} is neither CSV nor an .xlsx workbook that can be opened. Save it as CSV UTF-8."
        ) from None


def _sheets(name: str, content: bytes) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    sheets: dict[str, list[list[str]]] = {}
    cells = 0
    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs state the size wrongly
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows():
                cells += max(len(row), 10)
                if cells > MOST_CELLS:
                    raise _too_large(name)
                rows.append([_as_text(cell) for cell in row])
    return sheets


def _too_large(name: str) -> CourseError:
    return CourseError(f"{name} is too large a workbook. Save the one sheet as CSV UTF-8.")


def _as_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        has_time = value.time() != datetime.min.time() or "h" in cell.number_format.lower()
        return value.isoformat(" ", "seconds") if has_time else value.date().isoformat()
    if type(value) in (int, float) and value % 1 == 0:
        if value >= 10**EXACT_DIGITS:
            return f"{value:.5E}"
        is_padded = re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(cell.number_format) if is_padded else 0)
    return str(value)
