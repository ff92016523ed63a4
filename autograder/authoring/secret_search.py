"""Searches what students get for anything that only the instructor should see."""

import ast
import html
import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from autograder.course.settings import Course
from autograder.exercises.assignment import Assignment
from autograder.exercises.code import definition_of
from autograder.intake.align import lines_of
from autograder.loading.markers import regions
from autograder.loading.standalone import function_source
from autograder.notebook.cell_fields import cells_in
from autograder.notebook.handout import Role
from autograder.notebook.set_up_cell import packed_in

# Shorter lines, such as `return total`, say nothing and turn up everywhere.
SHORTEST_SECRET = 30


def secret_lines(course: Course, assignment: Assignment) -> dict[str, str]:
    """Map each long line of a hidden test, mark scheme, model answer or reference to its kind."""
    found: dict[str, str] = {}
    markers = regions(course.config)
    for slot in assignment.slots:
        texts = {
            "hidden test": markers["hidden"].inside(slot.model),
            "mark scheme": markers["scheme"].inside(slot.model),
            "model answer": markers["solution"].inside(slot.model),
        }
        if slot.role == Role.WRITTEN and not texts["model answer"]:
            texts["model answer"] = slot.model
        for kind, text in texts.items():
            found |= dict.fromkeys(lines_of(text), kind)
    for part in assignment.parts:
        if part.reference:
            code = function_source(part.reference, part.label, set())
            bodies = [line for line in code.splitlines() if line.startswith(" ")]
            bodies += _statements_as_written(part.reference)
            found |= dict.fromkeys(lines_of("\n".join(bodies)), "reference")
    # A class's method headers, and an `__init__` that is given, are meant to be seen.
    stubs = [slot for slot in assignment.slots if slot.role == Role.ANSWER]
    given = {line for s in stubs for line in lines_of(s.text) if line.startswith(("def ", "self."))}
    for exercise in assignment.exercises:
        if exercise.answer and any(getattr(part, "start", None) for part in exercise.parts):
            handed_out = exercise.answer.text  # as starting code
            given |= {line for line in found if line in handed_out}
    return {
        line: kind
        for line, kind in found.items()
        if len(line) >= SHORTEST_SECRET
        and line not in given
        and not (kind != "hidden test" and line.startswith(("from ", "import ")))
    }


def _statements_as_written(reference: Any) -> list[str]:
    """List the reference's statements as its author wrote them.

    `function_source` spells some code anew, and so would miss a copy of the original.
    """
    try:
        text = definition_of(reference).text
        nodes = list(ast.walk(ast.parse(text)))
    except (ValueError, SyntaxError):
        return []
    statements = [node for node in nodes if isinstance(node, ast.Assign | ast.Return)]
    return [ast.get_source_segment(text, node) or "" for node in statements]


def leaks(secrets: Mapping[str, str], files: Mapping[str, bytes]) -> Iterator[str]:
    for name, content in files.items():
        text = content.decode(errors="replace")
        if name.endswith(".ipynb"):
            cells = "\n".join(cell["source"] for cell in cells_in(text))
            text = cells + text
            if packed := packed_in(cells):
                yield from leaks(secrets, _members(packed))
        elif content.startswith(b"PK\3\4"):
            yield from leaks(secrets, _members(content, f"{name}/"))
        elif name.endswith(".html"):
            text = html.unescape(text)
        for line, kind in secrets.items():
            if line in text:
                yield f"{name} holds a line of a {kind}: {line}"


def _members(content: bytes, prefix: str = "") -> dict[str, bytes]:
    """Read the files in a zip. A damaged or locked one gives none: no student can read it."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {prefix + name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, RuntimeError):
        return {}
