"""Reads an assignment from source/, refusing an authoring slip with the name of its cell."""

import json
import re
import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator

from autograder.course.release_settings import Release
from autograder.course.settings import Course, did_you_mean
from autograder.errors import CourseError
from autograder.exercises.assignment import Assignment, Exercise, Generators
from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.hidden import declared_parts
from autograder.exercises.parts import Part
from autograder.intake.align import lines_of
from autograder.intake.submission import Texts
from autograder.notebook.cell_fields import id_of, settings_of, tags_of
from autograder.notebook.handout import Handout, Role, Slot, role_of
from autograder.notebook.statements import bound_by

from .cell_code import stub_for
from .declarations import declarations, unsynced
from .generators import load_generators
from .importing import importing_from
from .markers import WRITTEN_BY_SYNC, Region, marker_slips, regions
from .notebook_data import NotebookData
from .omit import exercises_in, leave_out
from .option_texts import attach_option_texts, prompts_by_check
from .problems import Problems
from .questions import Questions
from .stubs import instructors_version, students_version
from .titles import title_in

JUDGED = re.compile(r"^\s*(from|import) autograder(\.| import )checks\b", re.MULTILINE)
SECRET_IMPORT = re.compile(r"^\s*(from|import) (solutions|autograder\.checks)\b", re.MULTILINE)
STRAY = re.compile(r".*-Copy\d+|Untitled\d*")  # as Jupyter names them
HEADING = re.compile(r"^#{1,2} +(.+)$", re.MULTILINE)


def load_assignment(course: Course, name: str, noted: Problems | None = None) -> Assignment:
    """Read the assignment from its source.

    Slips raise CourseError. If they can be `noted` instead, what is sound is still returned.
    """
    handouts, exercises, problems = [], [], Problems(course.root) if noted is None else noted
    release = Release.of(course, name)
    known = exercises_in([nbformat.from_dict(cell) for cell in course.cells(name)])
    for id in sorted(set(release.omitted) - set(known)):
        hint = did_you_mean(id, known)
        problems.append(f"c.Release.omit names `{id}`, which is no exercise of {name}.{hint}")
    with importing_from(course, name):
        generators = load_generators(course, name)
        for path in course.notebooks(name):
            with problems.blaming(f"{name}/{path.name}"):
                handout, found = _load_notebook(course, path, release, generators, problems)
                handouts.append(handout)
                exercises += found
        # A release plans a whole sync, which finds these slips and more.
        if noted is None and not problems:
            problems += unsynced(course, name, declarations(course, name, problems))
    files = course.handout_files(name)
    for file, path in files.items():
        if path.suffix == ".py" and SECRET_IMPORT.search(path.read_text(errors="replace")):
            problems.append(f"{name}/{file} is handed to students, but it imports the answers.")
    if noted is None or not handouts:
        problems.refuse()
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    others = {other: _prose(course, other) for other in course.assignments if other != name}
    return Assignment(name, handouts, exercises, files, frozenset(editable), others, generators)


def _load_notebook(
    course: Course, path: Path, release: Release, generators: Generators, problems: Problems
) -> tuple[Handout, list[Exercise]]:
    if STRAY.fullmatch(path.stem):
        raise CourseError(
            "it would count as part of the assignment. "
            "Move it out of the source folder, or give it a name of its own"
        )
    where = f"{path.parent.name}/{path.name}"
    notebook = instructors_version(_read(path), course, path.parent.name)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(f"it is in {language}; only Python notebooks can be graded")
    markers, seen = regions(course.config), set[str]()
    leave_out(notebook, release.omitted, markers["solution"])
    prompts = prompts_by_check(notebook.cells, markers["scheme"])
    questions = Questions(notebook, path.parent.name, release.term, markers["scheme"], generators)
    parts: dict[int, list[Part]] = {}
    slips_before = len(problems)
    has_answer = True
    for place, cell in enumerate(notebook.cells):
        is_sound = False
        with problems.blaming(f"{where}, {_name_of(cell, place)}"):
            _check_labels(cell, seen)
            if JUDGED.search(hidden := _hidden_code(cell, markers)):
                parts[place] = _declare(cell, hidden, course)
                attach_option_texts(prompts.get(id_of(cell), ""), parts[place])
            is_sound = True
        has_answer = is_sound if role_of(cell) == Role.ANSWER else has_answer
        if not is_sound or (role_of(cell) == Role.CHECK and not has_answer):
            notebook.cells[place] = nbformat.v4.new_raw_cell()  # so that the rest can be tried
            parts.pop(place, None)
    if len(problems) == slips_before:  # or a part may be missing for another reason
        found = questions.slips([part for each in parts.values() for part in each])
        problems += [f"{where}: {slip}." for slip in found]
    stubs = _settle_script_cells(path, notebook, parts, problems)
    judged = _judged_names(notebook, parts)
    synced = [p for p in parts if WRITTEN_BY_SYNC in notebook.cells[p].source]
    declared = _judged_names(notebook, {place: parts[place] for place in synced})
    released = students_version(notebook, course, bool(parts), declared, stubs)
    for place, cell in enumerate(released.cells):
        if SECRET_IMPORT.search(cell.source):
            problems.append(
                f"{where}, {_name_of(cell, place)}: the answers are imported outside "
                f"`{markers['hidden'].begin}`, where students would see it."
            )
    slots = _slots(notebook, released, judged)
    handout = Handout(
        path.stem,
        slots,
        released.metadata,
        term=questions.term,
        generator=questions.generator,
        first_generator=generators.first.digest if generators.first else None,
        published=questions.published,
    )
    return handout, list(_exercises(path.stem, slots, parts))


def _settle_script_cells(
    path: Path, notebook: NotebookNode, parts: dict[int, list[Part]], problems: Problems
) -> dict[int, str]:
    """Give each declared cell the data above it, and return the stubs of those cells by place."""
    cells = notebook.cells
    scripts = {
        max(p for p in range(check) if role_of(cells[p]) == Role.ANSWER): (check, first)
        for check, (first, *_) in parts.items()
        if isinstance(first, ScriptCell)
    }
    data, stubs, provided = NotebookData(path.parent), {}, set[str]()
    for place, cell in enumerate(cells[: max(scripts, default=-1) + 1]):
        if place not in scripts:
            data.add(place, cell)
            data.add_typed(parts.get(place, []), place)
            if role_of(cell) == Role.PROVIDED and "show" not in tags_of(cell):
                provided |= bound_by(cell.source)
            continue
        check, part = scripts[place]
        with problems.blaming(f"{path.parent.name}/{path.name}, {_name_of(cell, place)}"):
            if data.settle(part, check):
                stubs[place] = stub_for(part, provided)
        if place not in stubs:  # so that the rest can be tried
            cells[check] = nbformat.v4.new_raw_cell()
            del parts[check]
    return stubs


def _hidden_code(cell: NotebookNode, markers: dict[str, Region]) -> str:
    if slip := next(marker_slips(cell.source, markers), None):
        raise CourseError(slip)
    hidden = textwrap.dedent(markers["hidden"].inside(cell.source))
    if hidden and not settings_of(cell).get("grade"):
        raise CourseError("it has hidden tests, but is not a test cell")
    if markers["solution"].begin in cell.source and not settings_of(cell).get("solution"):
        raise CourseError("it has a solution, but is not an answer cell")
    return hidden


def _read(path: Path) -> NotebookNode:
    """Read it as it stands. `nbformat.read` would give a random id to a cell that lacks one."""
    document = json.loads(path.read_text(encoding="utf-8-sig"))
    if document.get("nbformat") != 4:
        raise CourseError("it is not a version 4 notebook")
    return nbformat.v4.to_notebook_json(document)


def _check_labels(cell: NotebookNode, seen: set[str]) -> None:
    settings = settings_of(cell)
    if settings and settings.get("schema_version", 0) < MetadataValidator.schema_version:
        raise CourseError(
            "it is from an older nbgrader. Run `nbgrader update .` in the course folder"
        )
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
    parts = declared_parts(hidden, id_of(cell))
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


def _judged_names(source: NotebookNode, parts: dict[int, list[Part]]) -> dict[int, set[str]]:
    """Return, by the place of each answer cell, the names that the checks below it judge."""
    names: dict[int, set[str]] = {}
    answer = -1
    for place, cell in enumerate(source.cells):
        answer = place if role_of(cell) == Role.ANSWER else answer
        for part in parts.get(place, []):
            names.setdefault(answer, set()).update(part.names)
    return names


def _slots(
    source: NotebookNode, released: NotebookNode, judged_names: dict[int, set[str]]
) -> list[Slot]:
    slots, section, title = [], "", ""
    for place, (model, cell) in enumerate(zip(source.cells, released.cells, strict=True)):
        role = role_of(cell)
        if role == Role.PROSE and (headings := HEADING.findall(cell.source)):
            section = headings[-1].strip()
        title = (role == Role.PROSE and title_in(cell.source)) or title
        names = judged_names.get(place) or (bound_by(model.source) if role == Role.ANSWER else ())
        plain_cell = json.loads(json.dumps(cell))
        slots.append(Slot(role, plain_cell, section, frozenset(names), model.source, title))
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
    prose = (cell for cell in course.cells(assignment) if role_of(cell) == Role.PROSE)
    return frozenset(lines_of(cell["source"]) for cell in prose)


def _name_of(cell: NotebookNode, place: int) -> str:
    return f"cell `{id_of(cell)}`" if id_of(cell) else f"cell {place + 1}"
