"""Make a cell that loads the notebook's data again follow a world, as if it had read it above."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.exercises.leaks.held_out import is_pandas
from autograder.student.values import is_same

from .reloading import each_load_disturbed
from .students_cell import Script, StudentsCell
from .worlds import World

IN_WORLD = "_in_world"  # the name by which the rewritten statements call `in_world`


def reloads(cell: StudentsCell, names: Collection[str]) -> bool:
    return any(any(each_load_disturbed(cell.script([n]).lines, cell.loaders(n))) for n in names)


def following(cell: StudentsCell, script: Script, own: World, world: World) -> tuple[Script, World]:
    """Make the statements take the world's data wherever they arrive at the notebook's own."""
    data = sorted(own.values.keys() & world.values.keys() & set(cell.position.data))
    pairs = [(own.values[n], world.values[n]) for n in data if _is_table(own.values[n])]
    lines = tuple(
        replace(line, source=ast.unparse(_Following().visit(ast.parse(line.source))))
        for line in script.lines
    )
    values = {**world.values, IN_WORLD: partial(in_world, pairs)}
    return Script(lines, script.reads | {IN_WORLD}), replace(world, values=values)


class _Following(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call() | ast.Subscript(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                return ast.Call(ast.Name(IN_WORLD), [node], [])
        return node


def in_world(pairs: Sequence[tuple[Any, Any]], value: Any) -> Any:
    """Swap a table of the notebook's own for the other of its pair. This runs in the child."""
    if type(value) in (tuple, list) and any(map(_is_table, value)):
        items = [in_world(pairs, item) for item in value]
        is_swapped = any(new is not old for new, old in zip(items, value, strict=True))
        return type(value)(items) if is_swapped else value
    if not _is_table(value):
        return value
    for own, other in pairs:
        if value.shape == own.shape and is_same(np.asarray(value), np.asarray(own)):
            return _in_form_of(value, other)
    return value


def _in_form_of(value: Any, other: Any) -> Any:
    if isinstance(value, np.ndarray):
        return np.array(other)
    if not hasattr(other, "iloc"):
        other = type(value)(other, index=value.index)
    return other.set_axis(value.columns, axis=1).copy() if value.ndim == 2 else other.copy()


def _is_table(value: Any) -> bool:
    return isinstance(value, np.ndarray) or is_pandas(value)
