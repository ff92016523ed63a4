"""Makes the student's version of a notebook, with nbgrader's own preprocessors."""

import ast
import copy
import re
from collections.abc import Mapping, Set
from contextlib import chdir
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as stock

from autograder.course.settings import Course
from autograder.notebook.cell_fields import id_of, settings_of
from autograder.notebook.handout import KEY_CELL
from autograder.notebook.key_cells import MODEL_KEY, key_line
from autograder.notebook.statements import parse

from .markers import Region, regions


def instructors_version(notebook: NotebookNode, course: Course, assignment: str) -> NotebookNode:
    """Return the source with the course's header, footer and generated tests in place."""
    steps = [stock.IncludeHeaderFooter]
    if any("AUTOTEST" in cell.source for cell in notebook.cells):
        steps.append(stock.InstantiateTests)
    folder = course.folder("source") / assignment
    resources = {"metadata": {"path": str(folder)}, "nbgrader": {"assignment": assignment}}
    with chdir(course.root):
        for step in steps:
            notebook, resources = step(config=course.config).preprocess(notebook, resources)
    return notebook


def students_version(
    notebook: NotebookNode,
    course: Course,
    blanks_typed: bool,
    declared: Mapping[int, Set[str]],
    stubs: Mapping[int, str],
) -> NotebookNode:
    """Take all that is secret out of a copy of the notebook.

    With `blanks_typed`, typed answers become `name = ...`, so that Run All reaches the end.
    `stubs` holds, by place, the text of the answer cells that have a stub of their own.
    """
    notebook, config = copy.deepcopy(notebook), course.config
    solution = regions(config)["solution"]
    typed = {}
    for place, cell in enumerate(notebook.cells):
        if id_of(cell) == KEY_CELL and cell.source == key_line(MODEL_KEY):
            typed[place] = key_line("...")
        elif blanks_typed and cell.cell_type == "code" and settings_of(cell).get("solution"):
            blanked = _blank_typed_answers(cell.source, solution, declared.get(place, set()))
            if blanked != cell.source and solution.begin not in blanked:
                typed[place] = blanked  # with no region left, nbgrader would stub the whole cell
            cell.source = blanked
    steps: list[Any] = [
        stock.LockCells(config=config),
        stock.ClearSolutions(config=config),
        stock.ClearOutput(config=config),
        stock.ClearHiddenTests(config=config),
        stock.ClearMarkScheme(config=config, enforce_metadata=False),  # a question may hold one
    ]
    for step in steps:
        notebook, _ = step.preprocess(notebook, {})
    for place, source in {**typed, **stubs}.items():
        notebook.cells[place].source = source
    return stock.ComputeChecksums(config=config).preprocess(notebook, {})[0]


def _blank_typed_answers(source: str, region: Region, answers: Set[str]) -> str:
    """`answers` are the names that are judged, if `sync` wrote this cell."""

    def blanks(match: re.Match[str]) -> str:
        module = parse(match[1])
        if module is None:
            return match[0]
        lines = []
        for statement in module.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    is_long_text = isinstance(value, ast.Constant) and "\n" in str(value.value)
                    lines.append(f'{name} = """\n\n"""' if is_long_text else f"{name} = ...")
                case ast.Assign(targets=[ast.Tuple(elts=targets)]) if answers:
                    lines += [f"{ast.unparse(target)} = ..." for target in targets]
                case _ if not answers:
                    return match[0]
        # An answer's working may take several steps, whose names the student does not need.
        lines = [line for line in lines if not answers or line.partition(" ")[0] in answers]
        return "\n".join(dict.fromkeys(lines)) or match[0]

    begin, end = re.escape(region.begin), re.escape(region.end)
    unindented = rf"^#[^\n]*{begin}[^\n]*\n(.*?)\n[^\n]*{end}[^\n]*"
    return re.sub(unindented, blanks, source, flags=re.MULTILINE | re.DOTALL)
