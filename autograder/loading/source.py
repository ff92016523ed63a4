"""Reads an assignment from source/, refusing an authoring slip with the name of its cell."""

import importlib
import json
import re
import sys
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.exercises.assignment import Assignment, Exercise
from autograder.exercises.hidden import declared_parts
from autograder.exercises.parts import Part
from autograder.intake.align import lines_of
from autograder.intake.submission import Texts
from autograder.notebook.handout import Handout, Role, Slot, role_of
from autograder.notebook.statements import bound_by

from .markers import marker_slips, regions
from .stubs import instructors_version, students_version

JUDGED = re.compile(r"^\s*(from|import) autograder(\.| import )checks\b", re.MULTILINE)
SECRET_IMPORT = re.compile(r"^\s*(from|import) (solutions|autograder\.checks)\b", re.MULTILINE)
STRAY = re.compile(r".*-Copy\d+|Untitled\d*")  # as Jupyter names them
HEADING = re.compile(r"^#{1,2} +(.+)$", re.MULTILINE)


def load_assignment(course: Course, name: str) -> Assignment:
    handouts, exercises = [], []
    with _importing_from(course, name):
        for path in course.notebooks(name):
            if STRAY.fullmatch(path.stem):
                raise CourseError(
                    f"{name}/{path.name} would count as part of the assignment. "
                    "Move it out of the source folder, or give it a name of its own."
                )
            handout, found = _load_notebook(course, path)
            handouts.append(handout)
            exercises += found
    files = course.handout_files(name)
    for file, path in files.items():
        if path.suffix == ".py" and SECRET_IMPORT.search(path.read_text(errors="replace")):
            raise CourseError(f"{name}/{file} is handed to students, but it imports the answers.")
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    others = {other: _prose(course, other) for other in course.assignments if other != name}
    return Assignment(name, handouts, exercises, files, frozenset(editable), others)


def _load_notebook(course: Course, path: Path) -> tuple[Handout, list[Exercise]]:
    where = f"{path.parent.name}/{path.name}"
    with _blaming(where):
        notebook = instructors_version(_read(path), course, path.parent.name)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(f"{where} is in {language}; only Python notebooks can be graded.")
    markers = regions(course.config)
    seen: set[str] = set()
    parts: dict[int, list[Part]] = {}
    for place, cell in enumerate(notebook.cells):
        with _blaming(f"{where}, {_name_of(cell, place)}"):
            _check_labels(cell, seen)
            for slip in marker_slips(cell.source, markers):
                raise CourseError(slip)
            hidden = textwrap.dedent(markers["hidden"].inside(cell.source))
            if (
                hidden
                and role_of(cell) != Role.CHECK
                and not cell.metadata.get("nbgrader", {}).get("grade")
            ):
                raise CourseError("it has hidden tests, but is not a test cell")
            if markers["solution"].begin in cell.source and role_of(cell) not in (
                Role.ANSWER,
                Role.WRITTEN,
            ):
                raise CourseError("it has a solution, but is not an answer cell")
            if JUDGED.search(hidden):
                parts[place] = _declare(cell, hidden, course)
    with _blaming(where):
        released = students_version(notebook, course, calm=bool(parts))
    for place, cell in enumerate(released.cells):
        if SECRET_IMPORT.search(cell.source):
            raise CourseError(
                f"{where}, {_name_of(cell, place)}: the answers are imported outside "
                f"`{markers['hidden'].begin}`, where students would see it."
            )
    slots = _slots(notebook, released, parts)
    exercises = list(_exercises(path.stem, slots, parts))
    return Handout(path.stem, slots, released.metadata), exercises


def _read(path: Path) -> NotebookNode:
    """As it stands: `nbformat.read` would give a random id to any cell that lacks one."""
    document = json.loads(path.read_text(encoding="utf-8-sig"))
    if document.get("nbformat") != 4:
        raise CourseError("it is not a version 4 notebook")
    return nbformat.v4.to_notebook_json(document)


def _check_labels(cell: NotebookNode, seen: set[str]) -> None:
    settings = cell.metadata.get("nbgrader", {})
    if (settings.get("grade") or settings.get("task")) and "points" not in settings:
        raise CourseError("it has no points")
    _validator().validate_cell(cell)
    if any(settings.get(kind) for kind in ("grade", "solution", "locked", "task")):
        if settings["grade_id"] in seen:
            raise CourseError("an earlier cell has the same id")
        seen.add(settings["grade_id"])


@cache
def _validator() -> MetadataValidator:
    return MetadataValidator()


def _declare(cell: NotebookNode, hidden: str, course: Course) -> list[Part]:
    if not cell.metadata.nbgrader.get("points"):
        raise CourseError("it has no points")
    parts = declared_parts(hidden, cell.metadata.nbgrader.grade_id)
    solutions = sys.modules.get("solutions")
    if solutions and not Path(solutions.__path__[0]).resolve().is_relative_to(
        (course.root / "solutions").resolve()
    ):
        raise CourseError("the course's `solutions` folder is missing")
    if not parts:
        raise CourseError("it never calls grade(...) with a part, so nothing could fail it")
    for part in parts:
        part.prepare()
    return parts


def _slots(
    source: NotebookNode, released: NotebookNode, parts: dict[int, list[Part]]
) -> list[Slot]:
    judged_names: dict[int, set[str]] = {}
    answer = -1
    for place, cell in enumerate(source.cells):
        answer = place if role_of(cell) == Role.ANSWER else answer
        for part in parts.get(place, []):
            judged_names.setdefault(answer, set()).update(part.names)
    slots, section = [], ""
    for place, (model, cell) in enumerate(zip(source.cells, released.cells, strict=True)):
        role = role_of(cell)
        if role == Role.PROSE and (headings := HEADING.findall(cell.source)):
            section = headings[-1].strip()
        names = judged_names.get(place) or (bound_by(model.source) if role == Role.ANSWER else ())
        plain_cell = json.loads(json.dumps(cell))
        slots.append(Slot(role, plain_cell, section, frozenset(names), model.source))
    return slots


def _exercises(
    notebook: str, slots: list[Slot], parts: dict[int, list[Part]]
) -> Iterator[Exercise]:
    answer, taken = None, set()
    for place, slot in enumerate(slots):
        if slot.role == Role.ANSWER:
            answer = slot
        elif slot.role == Role.CHECK:
            named_after = answer if answer and place in parts and answer not in taken else slot
            taken.add(named_after)
            yield Exercise(named_after.grade_id or "", notebook, slot, answer, parts.get(place, []))


def _prose(course: Course, assignment: str) -> Texts:
    texts = set()
    for path in course.notebooks(assignment):
        with suppress(Exception):  # a half-written assignment must not stop this one
            cells = _read(path).cells
            texts |= {lines_of(cell.source) for cell in cells if role_of(cell) == Role.PROSE}
    return frozenset(texts)


def _name_of(cell: NotebookNode, place: int) -> str:
    grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
    return f"cell `{grade_id}`" if grade_id else f"cell {place + 1}"


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        raise CourseError(f"{where}: {error}.") from None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f for f in frames if "solutions" in Path(f.filename).parts]
        at = f" ({ours[-1].filename}, line {ours[-1].lineno})" if ours else ""
        message = getattr(error, "message", None) or error
        raise CourseError(f"{where}: {type(error).__name__}: {message}{at}") from None


@contextmanager
def _importing_from(course: Course, assignment: str) -> Iterator[None]:
    """Afresh, and from this course: formgrader's process lives on while its author edits."""
    lesson = course.folder("source") / assignment
    ours = {"solutions", *(path.stem for path in lesson.glob(f"{assignment}_*.py"))}
    for module in [name for name in sys.modules if name.partition(".")[0] in ours]:
        del sys.modules[module]
    importlib.invalidate_caches()
    path, sys.path = sys.path, [str(course.root), *sys.path, str(lesson)]
    # Cached bytecode misses an edit that keeps a file's size within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.path, sys.dont_write_bytecode = path, before
