"""An assignment's title is the first heading of its notebook."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from .files import signature
from .settings import Course

HEADING = re.compile(r"^# +(.*\w.*)$", re.MULTILINE)
CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
LONGEST = 80


def title_of(course: Course, assignment: str) -> str:
    """Return the title, or the id if the assignment has no heading or has several notebooks."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        (notebook,) = (course.folder("source") / assignment).glob("[!.]*.ipynb")
        return _first_heading(notebook, signature(notebook)) or assignment
    return assignment


def titles_of(course: Course, assignments: Iterable[str]) -> dict[str, str]:
    """Return each assignment's title. Those that share a title are told apart by their ids."""
    titles = {name: title_of(course, name) for name in assignments}
    uses = Counter(map(short_title, titles.values()))
    return {
        name: title if uses[short_title(title)] == 1 else f"{name}: {title}"
        for name, title in titles.items()
    }


def short_title(title: str) -> str:
    """Return what stands before a colon, which fits the head of a column."""
    return title.partition(": ")[0]


@lru_cache(maxsize=256)
def _first_heading(notebook: Path, _signature: object) -> str | None:
    for cell in json.loads(notebook.read_bytes())["cells"]:
        prose = CODE.sub("", "".join(cell["source"])) if cell["cell_type"] == "markdown" else ""
        if found := HEADING.search(prose):
            return re.sub(r"[*`]|<[^>]*>", "", found[1]).strip(" #")[:LONGEST]
    return None
