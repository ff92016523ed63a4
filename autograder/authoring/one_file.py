"""Packs a whole assignment into one notebook, whose first cell holds all its other files."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.course.zips import zipped
from autograder.exercises.assignment import Assignment
from autograder.intake.text import decode
from autograder.limits import MEGABYTE
from autograder.notebook.handout import Handout, Slot
from autograder.notebook.set_up_cell import SCRIPT, set_up_text

from . import set_up_script

MOST_MB = 2  # of zipped files. An editor saves them again with every change to the notebook.
KIT_PYTHON, KIT_NEEDS = (3, 11), "numpy"
# Whoever has the notebook open has one of these, or something in its place.
EDITORS = {"ipykernel", "jupyter", "jupyterlab", "nbclassic", "nbgrader", "notebook"}
PICTURE = re.compile(r"""(?:!\[[^\]\n]*\]\(\s*<?|\bsrc=["']?)(?:\./)?([^\s"'>)]+)""")
COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter


class NeedsTheZip(Exception):
    """The assignment cannot be one file. The message completes "because ..."."""


def one_file_notebook(
    assignment: Assignment, files: Mapping[str, bytes], texts: Mapping[Slot, str]
) -> dict[str, Any]:
    """Pack the assignment into one notebook.

    `files` are those that stand beside the notebook in the zip.
    """
    if len(assignment.handouts) > 1:
        raise NeedsTheZip(f"it has {len(assignment.handouts)} notebooks")
    (handout,) = assignment.handouts
    for picture in _pictures_in(handout):
        if picture in files:
            raise NeedsTheZip(f"its text shows the file {picture}, which has to be beside it")
    notebook = handout.notebook(texts)
    if not files:
        return notebook
    folder = re.sub(r"[^\w.-]", "_", assignment.name) + "-files"
    cell: dict[str, Any] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": COLLAPSED | {"deletable": False, "editable": False},
        "outputs": [],
        "source": set_up_text(_packed(assignment, files), folder),
    }
    if notebook["nbformat_minor"] >= 5:
        cell["id"] = "one-file-set-up"
    return notebook | {"cells": [cell, *notebook["cells"]]}


def _packed(assignment: Assignment, files: Mapping[str, bytes]) -> bytes:
    wanted = _requirements(files.get("requirements.txt", b""))
    if not assignment.is_plain and KIT_NEEDS not in {r.name.lower() for r in wanted}:
        wanted.append(Requirement(KIT_NEEDS))
    plan = {
        "python": () if assignment.is_plain else KIT_PYTHON,
        "requirements": [str(r) for r in wanted if canonicalize_name(r.name) not in EDITORS],
        "editable": sorted(assignment.editable_files & files.keys()),
    }
    script = Path(set_up_script.__file__).read_bytes()
    archive = zipped({**files, SCRIPT: script, set_up_script.PLAN: json.dumps(plan).encode()})
    if len(archive) > MOST_MB * MEGABYTE:
        size = len(archive) / MEGABYTE
        raise NeedsTheZip(f"its files take {size:.2f} MB zipped, and the limit is {MOST_MB} MB")
    return archive


def _requirements(content: bytes) -> list[Requirement]:
    wanted = []
    for line in decode(content).lstrip("\ufeff").splitlines():
        if line := re.sub(r"(^|\s)#.*", "", line).strip():
            try:
                wanted.append(Requirement(line))
            except InvalidRequirement:
                # To leave out an option such as `--index-url` would install something else.
                raise NeedsTheZip(f"`{line}` in its requirements.txt names no library") from None
    return wanted


def _pictures_in(handout: Handout) -> Iterator[str]:
    for slot in handout.slots:
        if slot.cell["cell_type"] == "markdown":
            yield from map(unquote, PICTURE.findall(slot.text))
