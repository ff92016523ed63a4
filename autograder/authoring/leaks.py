"""Searches what students get for anything that only the instructor should see."""

import html
import json
from collections.abc import Iterator, Mapping

from autograder.course.settings import Course
from autograder.exercises.assignment import Assignment
from autograder.intake.align import lines_of
from autograder.loading.markers import regions
from autograder.loading.standalone import function_source
from autograder.notebook.handout import Role

# Shorter lines, such as `return total`, say nothing and turn up everywhere.
TELLING = 30


def secret_lines(course: Course, assignment: Assignment) -> dict[str, str]:
    """Each telling line of a hidden test, mark scheme, model answer or reference, and its kind."""
    found: dict[str, str] = {}
    markers = regions(course.config)
    for slot in (slot for handout in assignment.handouts for slot in handout.slots):
        texts = {
            "hidden test": markers["hidden"].inside(slot.model),
            "mark scheme": markers["scheme"].inside(slot.model),
            "model answer": markers["solution"].inside(slot.model),
        }
        if slot.role == Role.WRITTEN and not texts["model answer"]:
            texts["model answer"] = slot.model
        for kind, text in texts.items():
            found |= dict.fromkeys(lines_of(text), kind)
    for part in (part for exercise in assignment.exercises for part in exercise.parts):
        if part.reference:
            code = function_source(part.reference, part.label, set())
            bodies = [line for line in code.splitlines() if line.startswith(" ")]
            found |= dict.fromkeys(lines_of("\n".join(bodies)), "reference")
    # A class's method headers, and an `__init__` that is given, are meant to be seen.
    stubs = (s for handout in assignment.handouts for s in handout.slots if s.role == Role.ANSWER)
    given = {line for s in stubs for line in lines_of(s.text) if line.startswith(("def ", "self."))}
    return {
        line: kind
        for line, kind in found.items()
        if len(line) >= TELLING
        and line not in given
        and not (kind != "hidden test" and line.startswith(("from ", "import ")))
    }


def leaks(secrets: Mapping[str, str], files: Mapping[str, bytes]) -> Iterator[str]:
    for name, content in files.items():
        text = content.decode(errors="replace")
        if name.endswith(".ipynb"):
            text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"]) + text
        elif name.endswith(".html"):
            text = html.unescape(text)
        for line, kind in secrets.items():
            if line in text:
                yield f"{name} holds a line of a {kind}: {line}"
