"""Find the brackets that are missing from the arithmetic behind a typed number."""

import ast
import math
from collections.abc import Iterator
from typing import Any

from autograder.exercises.typed import Number
from autograder.student.values.arithmetic import value_of

from .evidence import Cause, OwnCode
from .rewrites import changed, regroupings

BRACKETS = (
    "Are the brackets where you mean them? Python works out `*` and `/` before `+` and `-`, "
    "and otherwise goes from left to right."
)


def misplaced_brackets(got: float, part: Number, code: OwnCode) -> Cause | None:
    """Ask about brackets, if moving them gives the right number.

    Only brackets are tried, since other edits could hit one number by chance.
    """
    known: dict[str, float] = {}
    for line in ast.parse(code.source).body:
        match line:
            case ast.Assign([ast.Name(name)], working):
                value = _value(working, known)
                if name == part.label and math.isclose(value, got):
                    others = (_value(other, known) for other in _regrouped(working))
                    if any(math.isclose(other, part.expected) for other in others):
                        return Cause("brackets", f"{BRACKETS}\n{code.quoted(line.lineno)}")
                known[name] = value
    return None


def _regrouped(node: ast.AST) -> Iterator[Any]:
    if isinstance(node, ast.BinOp):
        yield from regroupings(node)
        yield from (changed(node, left=left) for left in _regrouped(node.left))
        yield from (changed(node, right=right) for right in _regrouped(node.right))


def _value(node: ast.expr, known: dict[str, float]) -> float:
    """Return the value of plain arithmetic, and NaN for anything else."""
    try:
        return value_of(node, known)
    except (ArithmeticError, ValueError):
        return math.nan
