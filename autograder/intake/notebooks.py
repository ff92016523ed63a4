"""Reads a handed-in file as a notebook, taking only what grading needs from it.

nbformat's validator is not used: Colab, Deepnote and JupyterLite all write files that it rejects.
"""

import json
import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from autograder.errors import Held
from autograder.limits import MEGABYTE, Limits
from autograder.notebook.handout import SKIP_TAG
from autograder.notebook.set_up_cell import added_to, folder_in, is_set_up, without_files

from .text import decode, printable

SIGNATURES = {b"%PDF": "a PDF", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture"}
SUFFIXES = {
    ".py": "a Python script",
    ".pdf": "a PDF",
    ".zip": "a zip with no notebook in it",
    ".docx": "a Word document",
    ".html": "a web page (HTML)",
    **dict.fromkeys((".rar", ".7z", ".gz", ".tgz", ".tar"), "an archive that is not a zip"),
}
PASTED_PICTURE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{200,}")
PICTURE_URL = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
UNREADABLE = "\N{REPLACEMENT CHARACTER}"
ADDED_TO_SET_UP = "What was added to the set-up cell was kept as a cell of its own."


class NotANotebook(Held):
    """The file is some other kind of thing."""


@dataclass(frozen=True)
class Cell:
    kind: str
    text: str
    id: str | None = None
    grade_id: str | None = None
    was_given: bool = False  # a check or provided code, by its own label
    is_skipped: bool = False  # by its tag
    pictures: tuple[tuple[str, str], ...] = ()  # what stands for each in the text, and its data URL


@dataclass(frozen=True)
class Notebook:
    path: str
    cells: list[Cell]
    repairs: list[str]
    unpacks_into: str | None = None  # the folder in which a one-file notebook works


def read_notebook(path: str, content: bytes, limits: Limits) -> Notebook:
    start = decode(content[:4096]).lstrip("\ufeff \t\r\n")
    name = PurePosixPath(path).name.lower()
    if not start.startswith("{"):
        if '"cell_type": ' in start and ".ipynb" in name:
            raise Held(f"{path} has other text before the notebook. Save or download it again.")
        # Under a notebook's name, it may be all that is left of the student's work.
        problem = Held if name.endswith(".ipynb") else NotANotebook
        raise problem(f"{path} is {_kind_of(path, content, start)}, not a notebook.")
    problem = Held if ".ipynb" in name or '"cells"' in start else NotANotebook
    if len(content) > limits.notebook_mb * MEGABYTE:
        raise problem(
            f"{path} is larger than the limit of {limits.notebook_mb:g} MB. "
            "Clear its outputs (Edit > Clear Outputs of All Cells), and save it."
        )
    text = decode(content)
    too_deep = problem(
        f"{path} is nested more than {limits.nesting} levels deep. Clear its outputs, and save it."
    )
    try:
        document = json.loads(text.strip("\ufeff\0\x1a \t\r\n"), strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        where = f" near line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise problem(f"{path} is cut off or damaged{where}. Save or download it again.") from None
    cells = _cells_of(document)
    if cells is None:
        raise NotANotebook(f"{path} is a JSON file with no cells, not a notebook.")
    if len(cells) > limits.cells:
        raise Held(f"{path} has {len(cells):,} cells; the limit is {limits.cells:,}. Remove some.")
    if _deeper_than(document, limits.nesting):
        raise too_deep
    read = [_read_cell(path, number, cell, limits) for number, cell in enumerate(cells, start=1)]
    repairs = []
    if text.count(UNREADABLE) > content.count(UNREADABLE.encode()):
        repairs.append(f"{path} has bytes that are not Unicode, which were read as {UNREADABLE}.")
    return _without_set_up(path, read, repairs)


def _without_set_up(path: str, cells: list[Cell], repairs: list[str]) -> Notebook:
    """Drop a one-file notebook's set-up cell, since the grader has the course's own files."""
    kept, folder = [], None
    for cell in cells:
        if not is_set_up(cell.text):
            kept.append(cell)
            continue
        folder = folder or folder_in(cell.text)
        if own := added_to(cell.text):
            kept.append(replace(cell, text=own))
            repairs = [*repairs, ADDED_TO_SET_UP]
    return Notebook(path, kept, list(dict.fromkeys(repairs)), folder)


def _kind_of(path: str, content: bytes, start: str) -> str:
    if not start:
        return "an empty file"
    for signature, kind in SIGNATURES.items():
        if content.startswith(signature):
            return kind
    if re.match(r"<(!doctype|html|head|body)", start, re.IGNORECASE):
        return SUFFIXES[".html"]
    return SUFFIXES.get(PurePosixPath(path).suffix.lower(), "some other kind of file")


def _cells_of(document: dict[str, Any]) -> list[Any] | None:
    match document:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            return cells
    return None


def _deeper_than(document: Any, limit: float) -> bool:
    level = [document]
    for _ in range(int(limit)):
        items: list[Any] = []
        for outer in level:
            items.extend(outer.values() if isinstance(outer, dict) else outer)
        level = [item for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


def _read_cell(path: str, number: int, cell: Any, limits: Limits) -> Cell:
    source = (cell.get("source") or cell.get("input") or "") if isinstance(cell, dict) else None
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str):
        raise Held(f"Cell {number} of {path} is damaged. Open the notebook, and save it again.")
    kind = "code" if cell.get("cell_type", "code") == "code" else "markdown"
    pictures = _pictures(source, _field(cell, "attachments", dict) or {}) if kind != "code" else ()
    if is_set_up(source):
        source = without_files(source)  # they do not count toward the limit
    if kind != "code":
        source = PASTED_PICTURE.sub("...", source)
    if len(source) > limits.cell_characters:
        raise Held(
            f"Cell {number} of {path} has more than {limits.cell_characters:,} characters. "
            "Shorten it."
        )
    metadata = _field(cell, "metadata", dict) or {}
    settings = _field(metadata, "nbgrader", dict) or {}
    return Cell(
        kind,
        printable(source).replace("\r\n", "\n").replace("\r", "\n"),
        _field(cell, "id", str) or _field(metadata, "id", str),
        printable(_field(settings, "grade_id", str) or "") or None,
        bool(settings.get("grade") or settings.get("locked")) and not settings.get("solution"),
        SKIP_TAG in (_field(metadata, "tags", list) or []),
        pictures,
    )


def _pictures(source: str, attachments: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    found = [(";base64,", match[0]) for match in PICTURE_URL.finditer(source)]
    for name, bundle in attachments.items():
        if not isinstance(bundle, dict):
            continue
        for kind, data in bundle.items():
            pieces = data if isinstance(data, list) else [data]
            url = f"data:{kind};base64," + "".join(map(str, pieces))
            url = "".join(url.split())
            if PICTURE_URL.fullmatch(url):
                for spelled in (name, quote(printable(name))):
                    found.append((f"attachment:{spelled}", url))
    return tuple(found)


def _field(record: dict[str, Any], name: str, kind: type) -> Any:
    return record[name] if isinstance(record.get(name), kind) else None
