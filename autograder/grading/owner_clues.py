"""Finds a few words inside a hand-in by which an instructor might tell whose it is."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from autograder.course.settings import Course
from autograder.errors import Held
from autograder.intake.archives import is_zip, zip_members
from autograder.intake.notebooks import read_notebook
from autograder.intake.text import printable
from autograder.limits import Limits
from autograder.records.attempt_files import AttemptFiles

SIGNED = re.compile(r"(?i)^\W*(your |my )?(name|student[\w ]{0,8}|author|id)\W*[:=]|\w@\w+\.")
MOST_LINES, LONGEST_LINE = 2, 80


def lines_handed_out(course: Course, assignment: str) -> set[str]:
    released = (course.folder("release") / assignment).glob("*.ipynb")
    files = {path.name: path.read_bytes() for path in released}
    if not files:
        files = {path.name: path.read_bytes() for path in course.notebooks(assignment)}
    return set(_lines(files, course.limits))


def clue_from(handed: AttemptFiles, handed_out: set[str], limits: Limits) -> str:
    """Quote the lines that look like a signature, or else the first that the student wrote."""
    try:
        files = handed.read()
    except Held as problem:
        return str(problem)
    for name, content in list(files.items()):
        if is_zip(name, content[:4]):
            with suppress(Held):
                most = limits.submission_files, limits.submission_mb
                files |= zip_members(name, io.BytesIO(content), *most)
    own = [line for line in _lines(files, limits) if line not in handed_out]
    chosen = list(filter(SIGNED.search, own)) or own
    return printable(" … ".join(line[:LONGEST_LINE] for line in chosen[:MOST_LINES]))


def _lines(files: Mapping[str, bytes], limits: Limits) -> Iterator[str]:
    for name, content in files.items():
        with suppress(Held):
            for cell in read_notebook(name, content, limits).cells:
                yield from filter(None, map(str.strip, cell.text.splitlines()))
