"""`autograder sync` writes the cells and self-checks of declared exercises, and no other cell."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.challenge.declared import DeclaredChallenge
from autograder.exercises.declaring import Declaration, DeclaredValue
from autograder.loading.declarations import declarations, where_declared
from autograder.loading.given import new_cell
from autograder.loading.importing import importing_from
from autograder.loading.markers import WRITTEN_BY_SYNC, regions
from autograder.loading.notebook_data import NotebookData
from autograder.loading.problems import Problems
from autograder.loading.standalone import Writer
from autograder.notebook.cell_fields import id_of, tags_of, text_of
from autograder.notebook.handout import Role, role_of
from autograder.notebook.statements import bound_by

from .cells import answer_cell, check_cell, self_check
from .challenge_check import rows_code

Cell = dict[str, Any]
GENERATED = "# `autograder sync` writes everything below this line."
NEW_FILE = '''"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()
'''


@dataclass
class Synced:
    files: dict[Path, str] = field(default_factory=dict)  # those that are out of date
    notes: list[str] = field(default_factory=list)
    problems: Problems = field(default_factory=Problems)

    def write(self) -> None:
        for path, text in self.files.items():
            write_whole(path, text)


def plan_sync(course: Course, assignment: str) -> Synced:
    synced, paths = Synced(problems=Problems(course.root)), course.notebooks(assignment)
    with importing_from(course, assignment):
        declared = declarations(course, assignment, synced.problems)
        was_synced = any(WRITTEN_BY_SYNC in cell["source"] for cell in course.cells(assignment))
        if not declared and not was_synced:
            return synced
        notebooks = {}
        for path in paths:
            with synced.problems.blaming(f"{assignment}/{path.name}"):
                notebooks[path] = json.loads(path.read_bytes())
        if len(notebooks) < len(paths):
            return synced
        before = json.dumps(list(notebooks.values()))
        if not synced.problems:  # an exercise that failed to import must not lose its cells
            for notebook in notebooks.values():
                notebook["cells"] = list(_without_removed(notebook["cells"], declared, synced))
        for exercise in declared.values():
            _add_missing_cells(list(notebooks.values()), exercise)
        in_order = [
            exercise
            for path, notebook in notebooks.items()
            for exercise in _fill_cells(course, path, notebook["cells"], declared, synced)
        ]
        for (path, notebook), old in zip(notebooks.items(), json.loads(before), strict=True):
            if notebook != old:
                synced.files[path] = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        _plan_self_checks(paths[0].with_name(f"{assignment}_checks.py"), in_order, synced)
    return synced


def _prompt(id: str, title: str) -> Cell:
    return new_cell(f"about_{id}", f"## {title}\n\nComplete the cell below.", "markdown")


def _is_unwritten(cell: Cell) -> bool:
    placeholder = _prompt("", "")["source"][-1]
    return id_of(cell).startswith("about_") and text_of(cell).endswith(placeholder)


def unwritten_prompts(cells: Iterable[Cell]) -> list[str]:
    """Return a note for each prompt that is still the placeholder."""
    ids = [id_of(cell) for cell in cells if _is_unwritten(cell)]
    return [f"The prompt in cell `{id}` has not been written yet." for id in ids]


def _without_removed(cells: list[Cell], declared: dict[str, Any], synced: Synced) -> Iterator[Cell]:
    ours = [id_of(c).removesuffix("_check") for c in cells if WRITTEN_BY_SYNC in text_of(c)]
    gone = [id for id in ours if id not in declared]
    synced.notes += [f"`{id}` is no longer declared, so its cells are removed." for id in gone]
    for cell in cells:
        id = id_of(cell).removesuffix("_check")
        if _is_unwritten(cell):
            id = id_of(cell).removeprefix("about_")
        if id not in gone:
            yield cell


def _add_missing_cells(notebooks: list[Any], exercise: Declaration) -> None:
    """Add an exercise's missing cells below its other cells, or else before the closing one."""
    id = exercise.id
    wanted = [
        _prompt(id, exercise.title),
        new_cell(id, "", locked=False, solution=True),
        new_cell(f"{id}_check", "", grade=True),
    ]
    notebook = next(
        (n for n in notebooks if {*map(id_of, n["cells"])} & {*map(id_of, wanted)}), notebooks[-1]
    )
    cells, ids = notebook["cells"], [id_of(cell) for cell in notebook["cells"]]
    closing = [n for n, cell in enumerate(cells) if "check.progress()" in text_of(cell)]
    place = closing[-1] if closing else len(cells)
    if (
        closing
        and cells[place - 1]["cell_type"] == "markdown"
        and id_of(cells[place - 1]) == "closing"
    ):
        place -= 1
    if f"{id}_check" in ids:
        place = ids.index(f"{id}_check")
    if id in ids:
        del wanted[0]  # an answer cell that exists already gets no placeholder prompt
    for cell in wanted:
        ids = [id_of(each) for each in cells]
        if id_of(cell) in ids:
            place = ids.index(id_of(cell)) + 1
        else:
            if notebook.get("nbformat_minor", 5) < 5:
                del cell["id"]
            cells.insert(place, cell)
            place += 1


def _fill_cells(
    course: Course, path: Path, cells: list[Cell], declared: dict[str, Declaration], synced: Synced
) -> Iterator[Declaration]:
    markers, names = regions(course.config), set[str]()
    by_id = {id_of(cell): cell for cell in cells}
    data = NotebookData(path.parent)
    synced.notes += unwritten_prompts(cells)
    for place, cell in enumerate(cells):
        script = None
        if exercise := declared.get(id_of(cell)):
            with synced.problems.blaming(where_declared(exercise)):
                if role_of(cell) != Role.ANSWER:
                    raise ValueError("another cell of the notebook already has this id")
                if "check" not in names:
                    module = f"{exercise.module.split('.')[1]}_checks"
                    raise ValueError(
                        f"a read-only cell above it needs `from {module} import check`"
                    )
                _set_source(cell, answer_cell(exercise, names, markers["solution"]))
                check = by_id[f"{exercise.id}_check"]
                _set_source(check, check_cell(exercise, markers["hidden"]))
                check["metadata"]["nbgrader"]["points"] = exercise.points
                script = next((p for p in exercise.parts if isinstance(p, ScriptCell)), None)
                if script and not data.settle(script, cells.index(check)):
                    names.update(script.names)
                    continue  # the problem is in a cell above, and is reported there
                data.add_typed(exercise.parts, cells.index(check))
                code = [entry for entry in exercise.entries if not isinstance(entry, DeclaredValue)]
                for entry in code:
                    entry.method.require_known_names()
                    if isinstance(entry, DeclaredChallenge):
                        entry.part.prepare()
                        entry.rows_code, imports = rows_code(entry, cells[:place], path.parent)
                        _set_source(cell, "\n\n\n".join([*imports, text_of(cell)]))
                synced.notes += [note for entry in code for note in entry.notes_for_the_author()]
                yield exercise
        if script:  # whose imports and helpers a student's own answer may lack
            names.update(script.names)
            continue
        data.add(place, cell)
        if role_of(cell) in (Role.PROVIDED, Role.FREE, Role.ANSWER) and "show" not in tags_of(cell):
            names |= bound_by(text_of(cell))


def _set_source(cell: Cell, source: str) -> None:
    if text_of(cell) != source:
        cell["source"] = source.splitlines(keepends=True)


def _plan_self_checks(path: Path, exercises: list[Declaration], synced: Synced) -> None:
    """Plan the file of self-checks. What stands above its marker was written by hand, and stays."""
    old = path.read_text(encoding="utf-8") if path.exists() else ""
    helpers = [p.stem for p in path.parent.glob(f"{path.parent.name}_*.py") if p != path]
    public = [sys.modules[name] for name in sorted(helpers) if name in sys.modules]
    secret = [part.reference for exercise in exercises for part in exercise.parts if part.reference]
    writer, checks = Writer((), "_", public, secret), []
    for exercise in exercises:
        with synced.problems.blaming(where_declared(exercise)):
            checks.append(self_check(exercise, writer))
    by_hand = (old.partition(GENERATED)[0] or NEW_FILE).rstrip()
    text = "\n\n".join([by_hand, GENERATED, *writer.preamble, *checks]) + "\n"
    if text != old:
        synced.files[path] = text
