"""Writes the code of a declared exercise: its answer cell, its check cell and its self-check."""

import ast
import re
import textwrap
from collections.abc import Iterator, Set
from itertools import groupby
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.exercises.challenge.declared import DeclaredChallenge
from autograder.exercises.code import definition_of
from autograder.exercises.declared_cell import DeclaredCell
from autograder.exercises.declared_code import DeclaredCode
from autograder.exercises.declaring import Declaration, DeclaredValue
from autograder.loading.cell_code import comments_for, top_level
from autograder.loading.markers import WRITTEN_BY_SYNC, Region
from autograder.loading.standalone import Writer
from autograder.loading.value_code import code_behind
from autograder.sandbox.outcomes import Raised
from autograder.student import expect_call
from autograder.student.probes import Probe
from autograder.student.values import show
from autograder.student.values.frames import has_table

from .challenge_check import challenge_lines

LONGEST_EXAMPLE = 20_000  # characters
MANY_DIGITS = re.compile(r"(?<![\w.\"'])\d+\.\d{11,}(?:e[-+]\d+)?")


def check_cell(exercise: Declaration, hidden: Region) -> str:
    package, _, module = exercise.module.rpartition(".")
    lines = [
        f"{WRITTEN_BY_SYNC} {module}.py.",
        "from autograder.checks import grade",
        f"from {package} import {module} as key",
        "",
        f'grade(key, exercise="{exercise.id}")',
    ]
    return "\n".join([f'check("{exercise.id}")', *_in_region(lines, hidden, "")])


def answer_cell(exercise: Declaration, notebook_names: Set[str], solution: Region) -> str:
    """Write the cell with the model answers. The cells above it define `notebook_names`."""
    for entry in exercise.entries:
        if isinstance(entry, DeclaredCell):
            if len(exercise.entries) > 1:
                raise CourseError("a `.cell` is a whole exercise. Move its other parts to another")
            code = top_level(entry.part.reference, entry.part.names, notebook_names)
            return "\n".join([*comments_for(entry.part), *_in_region([code], solution, "")])
    names = {*notebook_names, *(name for part in exercise.parts for name in part.names)}
    pieces = []
    for is_code, entries in groupby(exercise.entries, lambda e: not isinstance(e, DeclaredValue)):
        if is_code:
            pieces += [_model_code(entry, names, solution) for entry in entries]
        else:
            pieces.append("\n\n".join(_model_values(list(entries), names, solution)))
    return "\n\n\n".join(pieces)


def _in_region(lines: list[str], region: Region, indent: str) -> list[str]:
    begin, end = (m if m.startswith("#") else f"### {m}" for m in (region.begin, region.end))
    return [indent + begin, *lines, indent + end]


def _model_values(entries: list[Any], names: Set[str], solution: Region) -> Iterator[str]:
    """Write the model answers to typed values, as one or more solution regions.

    An entry's `about` comment has to stand above a region, or the release would blank it out with
    the answer. So each entry that has a comment starts a new region.
    """
    runs: list[list[DeclaredValue]] = []
    for entry in entries:
        if entry.about or not runs:
            runs.append([])
        runs[-1].append(entry)
    ready: tuple[str, ...] = ()
    for run in runs:
        writer, lines = Writer(names), list[str]()
        for entry in run:
            if entry.needs not in ((), ready):
                lines += entry.needs
                ready = entry.needs
            if entry.working:
                is_whole = re.search(rf"(?m)^{entry.part.names[-1]} *=[^=]", entry.working)
                working = entry.working.strip()
                lines.append(working if is_whole else f"{entry.part.label} = {working}")
            else:
                bindings = entry.part.bindings(entry.model).items()
                lines += [
                    _with_rounded_decimals(f"{name} = {writer.value(value)}")
                    for name, value in bindings
                ]
                if len(lines[-1]) > LONGEST_EXAMPLE:
                    lines[-1] = _computed(entry, names)
        comments = [f"# {line}" for line in run[0].about.splitlines()]
        yield "\n".join([*writer.imports, *comments, *_in_region(lines, solution, "")])


def _computed(entry: DeclaredValue, names: Set[str]) -> str:
    label = entry.part.label
    code = entry.origin and code_behind(label, entry.origin, names - {label})
    if not code or len(code) > LONGEST_EXAMPLE:
        raise CourseError(
            f"`{label}` is too large to write into the notebook. Declare the code that computes "
            "it with `.cell`, or give that code as `working=`"
        )
    return code


def _model_code(entry: Any, names: Set[str], solution: Region) -> str:
    definition = definition_of(entry).also_saying(list(entry.in_words()))
    tree, lines = definition.tree, definition.text.split("\n")
    above = Writer(names)  # for what the student's stub needs too, such as a base class
    methods = [m for m in tree.body if isinstance(m, ast.FunctionDef)]
    functions = methods if isinstance(tree, ast.ClassDef) else [tree]
    shown = list(getattr(tree, "bases", []))
    for function in reversed(functions):
        indent = " " * function.body[0].col_offset
        if function.body[0].lineno == function.lineno:
            raise CourseError(f"write the body of `{function.name}` on a line of its own")
        doc = function.body[0] if ast.get_docstring(function) else None
        first = function.body[1 if doc else 0].lineno - 1
        while lines[first - 1].lstrip().startswith("#"):
            first -= 1
        body = lines[first : function.end_lineno]
        shown += [*function.args.defaults, *filter(None, function.args.kw_defaults)]
        if not _only_stores(function):
            # What the body needs goes inside the solution region, where no student sees it.
            inside = Writer(names)
            inside.bring_all(_without_signature(function), definition.names)
            needs = [textwrap.indent(block, indent) for block in inside.preamble]
            body = _in_region([*needs, *body], solution, indent)
        docstring = lines[doc.lineno - 1 : doc.end_lineno] if doc else []
        header = " " * function.col_offset + _signature(function)
        lines[function.lineno - 1 : function.end_lineno] = [header, *docstring, *body]
    for node in shown:
        above.bring_all(node, definition.names)
    return "\n\n\n".join([*above.preamble, "\n".join(lines)])


def _signature(function: ast.FunctionDef) -> str:
    """Write the `def` line without its annotations, whose names the notebook may lack."""
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"def {function.name}({ast.unparse(function.args)}):"


def _without_signature(function: ast.FunctionDef) -> ast.AST:
    parameters = [ast.arg(n.arg) for n in ast.walk(function.args) if isinstance(n, ast.arg)]
    arguments = ast.arguments([], parameters, None, [], [], None, [])
    return ast.FunctionDef(function.name, arguments, function.body, [])


def _only_stores(function: ast.FunctionDef) -> bool:
    """Tell whether this is an `__init__` that only keeps its arguments. Students are given one."""
    given = {node.arg for node in function.args.args + function.args.kwonlyargs}
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return function.name == "__init__" and all(
        isinstance(line, ast.Assign) and getattr(line.value, "id", None) in given for line in body
    )


def self_check(exercise: Declaration, writer: Writer) -> str:
    names = [name for part in exercise.parts for name in part.names]
    lines: list[str] = []
    form_only: list[str] = []
    for entry in exercise.entries:
        if isinstance(entry, DeclaredCode):
            if not entry.examples and not exercise.self_checks:
                name = entry.__name__
                raise CourseError(f"`{name}` needs a self-check: add `{name}.example(...)`")
            lines += _example_calls(entry, writer)
        elif isinstance(entry, DeclaredChallenge):
            lines += challenge_lines(entry, writer)
        else:
            if line := entry.part.form_check(writer.value):
                lines.append(line)
            if not line.startswith("return"):
                form_only += entry.part.names
    for check in exercise.self_checks:
        wanted = check.__code__.co_varnames[: check.__code__.co_argcount]
        unknown = [name for name in wanted if name not in names]
        if unknown:
            name = unknown[0]
            raise CourseError(f"its self-check takes `{name}`, which is none of its answers")
        lines.append(f"{writer.value(check)}({', '.join(wanted)})")
    lines.sort(key=lambda line: line.startswith("return"))  # such a verdict ends the check
    options = f", hints={list(exercise.hints)}" if exercise.hints else ""
    if form_only:
        options += f", form_only={form_only}"
    cell = next((e.part for e in exercise.entries if isinstance(e, DeclaredCell)), None)
    if cell:
        options += ", computed=True"
    if cell and cell.start:
        start = top_level(cell.start, cell.names, definition_of(cell.start).names)
        options += f", start={start!r}"
    body = textwrap.indent("\n".join(lines or ["pass"]), "    ")
    header = f"@check.exercise({exercise.id!r}, {exercise.title!r}{options})"
    return f"{header}\ndef _({', '.join(names)}):\n{body}"


def _example_calls(entry: DeclaredCode, writer: Writer) -> Iterator[str]:
    part = entry.part
    for case, advice in entry.examples:
        result = part.right_result(case)
        if isinstance(result, Raised):
            raise CourseError(f"the reference fails on {part.describe(case)}: {result}")
        part.require_comparable(result.value)
        options: dict[str, Any] = {
            "advice": advice,
            "tolerance": part.rules.tolerance,
            "ordered": part.rules.ordered,
            "ignore_index": part.rules.ignore_index,
            "dtypes": part.rules.dtypes,
            "keeps_arguments": part.keeps_arguments,
            "use": case.use or part.use,
            "verify": part.verify,
            "probe": case.probe if case.probe != Probe() else None,
        }
        value = case.probe.for_self_check(result.value)
        if case.probe.gives_values and not (part.rules.ordered or part.verify):
            value = _in_one_order(value, rows=not part.rules.ignore_index)
        expected = _with_rounded_decimals(writer.value(value))
        given = [part.label, writer.value(list(case.arguments)), expected]
        given += [f"{name}={writer.value(value)}" for name, value in options.items() if value]
        line = f"{writer.value(expect_call)}({', '.join(given)})"
        if len(line) > LONGEST_EXAMPLE:
            raise CourseError(f"an example of `{part.label}` is too large. Make it a `case`")
        yield line


def _in_one_order(value: Any, rows: bool) -> Any:
    """Sort the keys and labels in a value, so that each run writes the same file.

    Keys that came out of a set are in another order in each run.
    """
    if isinstance(value, list | tuple):
        items = [_in_one_order(item, rows) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if isinstance(value, dict):
        return {key: _in_one_order(value[key], rows) for key in sorted(value, key=show)}
    if not has_table(value):
        return value
    for axis, labels in enumerate(value.axes):
        if (axis or rows) and labels.dtype.kind not in "iu":
            value = value.take(np.argsort([show(label) for label in labels], kind="stable"), axis)
    return value


def _with_rounded_decimals(code: str) -> str:
    """Round long decimals to ten figures, since their last digits differ between machines."""
    return MANY_DIGITS.sub(lambda number: repr(float(f"{float(number[0]):.10g}")), code)
