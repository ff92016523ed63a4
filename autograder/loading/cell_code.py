"""Writes a cell that was declared as a function as top-level code, and its stub for students."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Collection, Sequence
from typing import Any

from autograder.errors import CourseError
from autograder.exercises.cells.results import parameters_of
from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.code import definition_of
from autograder.notebook.statements import DEFINITIONS

from .standalone import Writer


def top_level(code: Callable[..., Any], names: Sequence[str], defined: Collection[str]) -> str:
    """Write the function's body so that it leaves `names`. The notebook has `defined` already."""
    definition = definition_of(code)
    tree, lines = definition.tree, definition.text.split("\n")
    *body, last = tree.body[1:] if ast.get_docstring(tree) is not None else tree.body
    if not isinstance(last, ast.Return) or not last.value or any(map(_returns, body)):
        raise CourseError(f"`{tree.name}` is a cell, so it needs one `return`, on its last line")
    first = (body[0] if body else last).lineno - 1
    while lines[first - 1].lstrip().startswith("#"):
        first -= 1
    text = textwrap.dedent("\n".join(lines[first : last.lineno - 1])).rstrip()
    returned = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
    if [ast.unparse(each) for each in returned] != list(names):
        text += f"\n{', '.join(names)} = {ast.unparse(last.value)}"
    writer = Writer({*defined, *parameters_of(code)})
    writer.bring_all(ast.Module([*body, last], []), definition.names)
    return "\n\n".join([*writer.preamble, text.strip("\n")])


def comments_for(part: ScriptCell) -> list[str]:
    """Return the reference's docstring and its rules, as the comments at the top of the cell."""
    lines = (inspect.getdoc(part.reference) or "").splitlines()
    lines += textwrap.wrap(" ".join(part.method.in_words()), 88)
    return [f"# {line}".rstrip() for line in lines]


def stub_for(part: ScriptCell, defined: Collection[str]) -> str:
    if part.start:
        return "\n".join([*comments_for(part), top_level(part.start, part.names, defined)])
    # A blank would wipe out a variable that the cell has to read first.
    above = part.position.given_at
    blanks = [f"# Update `{n}` here." if n in above else f"{n} = ..." for n in part.names]
    return "\n".join([*comments_for(part), *blanks])


def _returns(node: ast.AST) -> bool:
    if isinstance(node, DEFINITIONS):
        return False
    return isinstance(node, ast.Return) or any(map(_returns, ast.iter_child_nodes(node)))
