"""Leaves exercises out of a notebook, with their prompts, their checks and their points."""

import json
import re
from collections.abc import Collection, Sequence
from itertools import takewhile

from nbformat import NotebookNode

from autograder.notebook.cell_fields import id_of, settings_of, tags_of
from autograder.notebook.handout import Role, role_of
from autograder.notebook.statements import bound_by, read_by

from .given import given_cell
from .markers import Region

FOR = "for:"  # a cell that is tagged `for:a` and `for:b` goes when both are left out
ANSWERS = (Role.ANSWER, Role.WRITTEN)
IMPORTS_CHECK = re.compile(r"(?m)^from \w+_checks import check$")
PROVIDED = "This code is provided, because later cells use it. Read it, and run it."


def exercises_in(cells: Sequence[NotebookNode]) -> list[str]:
    """List the exercises' ids. An exercise goes by the id of its answer cell, or of its task."""
    return [id_of(cell) for cell in cells if _is_exercise(cell)]


def leave_out(notebook: NotebookNode, omitted: Collection[str], solution: Region) -> None:
    cells = notebook.cells
    places = [n for n, cell in enumerate(cells) if _is_exercise(cell) and id_of(cell) in omitted]
    gone = {n for place in places for n in _cells_of(cells, place, omitted)}
    for place, cell in enumerate(cells):
        wanted_by = {tag.removeprefix(FOR) for tag in tags_of(cell) if tag.startswith(FOR)}
        if wanted_by and wanted_by <= set(omitted):
            gone.add(place)
    kept: list[NotebookNode] = []
    needed: set[str] = set()  # the names that the cells below use, or that their prompts mention
    for place, cell in reversed(list(enumerate(cells))):
        if place not in gone:
            kept.append(cell)
        elif place in places and cell.cell_type == "code" and _defined(cell) & needed:
            lines = [x for x in cell.source.split("\n") if not _is_marker(x, solution)]
            kept.append(cell := given_cell(f"{id_of(cell)}_provided", "\n".join(lines)))
            kept.append(given_cell(f"about_{id_of(cell)}", PROVIDED, "markdown"))
        else:
            continue
        is_code = cell.cell_type == "code"
        needed |= read_by(cell.source) if is_code else set(re.findall(r"`(\w+)", cell.source))
    notebook.cells = kept[::-1]
    if not places:
        return
    ids = ", ".join(json.dumps(id_of(cells[place])) for place in places)
    for cell in notebook.cells:
        if cell.cell_type == "code" and IMPORTS_CHECK.search(cell.source):
            cell.source += f"\ncheck.leave_out({ids})"
            break


def _is_exercise(cell: NotebookNode) -> bool:
    return role_of(cell) in ANSWERS or bool(settings_of(cell).get("task"))


def _defined(answer: NotebookNode) -> set[str]:
    """Return the answer's names, less its imports and `numbers`, which later ones may repeat."""
    imported = re.findall(r"(?m)^(?:from \S+ )?import .*|^numbers = .*", answer.source)
    return set(bound_by(answer.source)) - set(bound_by("\n".join(imported)))


def _is_marker(line: str, solution: Region) -> bool:
    return solution.begin in line or solution.end in line


def _cells_of(cells: Sequence[NotebookNode], answer: int, omitted: Collection[str]) -> list[int]:
    """Find the answer, its checks, and its prompt, unless an answer that stays needs that."""
    below = cells[answer + 1 :]
    own = list(takewhile(lambda cell: not _is_exercise(cell), below))
    found = [answer, *(answer + n for n, c in enumerate(own, 1) if role_of(c) == Role.CHECK)]
    start = answer - 1
    while start >= 0 and role_of(cells[start]) != Role.PROSE and "show" in tags_of(cells[start]):
        start -= 1
    if start < 0 or role_of(cells[start]) != Role.PROSE or role_of(cells[answer]) not in ANSWERS:
        return found
    unprompted = takewhile(lambda cell: role_of(cell) != Role.PROSE, below)
    staying = [cell for cell in unprompted if _is_exercise(cell) and id_of(cell) not in omitted]
    words = set(re.findall(r"\w+", cells[start].source))
    is_its_own = _defined(cells[answer]) & words and not any(
        cell.cell_type != "code" or _defined(cell) & words for cell in staying
    )
    return [*range(start, answer), *found] if is_its_own or not staying else found
