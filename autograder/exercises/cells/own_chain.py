"""Run a student's own chain of cells from the right values of an earlier one.

Their later cells are written for their own variables, which may have other types than ours, or go
by a second name. Starting from the cell that slipped keeps all of that.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.notebook.tracing import Placed, traced

from .results import Results
from .students_cell import StudentsCell
from .worlds import World


def left_by_own_chain(cell: StudentsCell, wrong: Sequence[str], world: World) -> Iterator[Results]:
    """Yield what the cell leaves with ours for each `wrong` variable in turn, and those above."""
    makers, statements = cell.position.makers, list(_with_aliases_mended(cell, wrong))
    for place in sorted({cell.given_at[name] for name in wrong}):
        given_at = {n: at for n, at in cell.given_at.items() if at <= place or n not in makers}
        yield cell.run(cell.script_among(statements, cell.names, given_at), world).results


def _with_aliases_mended(cell: StudentsCell, wrong: Sequence[str]) -> Iterator[Placed]:
    """Follow a line such as `daily = df` with `df = daily`, so that `df` gets our value too."""
    for each in cell.statements:
        yield each
        if not (each.is_students and each.statement.binds.intersection(wrong)):
            continue
        match ast.parse(each.statement.source).body:
            case [ast.Assign(targets=[ast.Name(id=name)], value=value)]:
                alias = ast.unparse(value).removesuffix(".copy()")
                is_its_answer = each.place <= cell.given_at[name]
                if is_its_answer and _can_hold_it(alias) and alias not in cell.given_at:
                    yield replace(each, statement=traced(f"{alias} = {name}")[0])


def _can_hold_it(code: str) -> bool:
    match ast.parse(code, mode="eval").body:
        case ast.Name() | ast.Subscript(value=ast.Name(), slice=ast.Constant(value=str())):
            return True
    return False
