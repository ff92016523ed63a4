"""Says what the variables of a failed expression held, which is true whatever the cause was."""

import ast
from typing import Any

import numpy as np

from autograder.words import counted, shorten

from ..values import show
from .failure import Failure, is_data, is_number, is_pandas, text

MOST_VARIABLES = 3
ENTRIES = {"b": "True and False", "i": "whole numbers", "f": "floats", "U": "text", "M": "dates"}


def variables_in(failure: Failure) -> str:
    if failure.around(ast.Raise | ast.Assert):
        return ""  # the student's own words say what is wrong
    failed = [failure.node] if isinstance(failure.node, ast.expr) else []
    nodes = [node for each in [*failed, *failure.operands] for node in ast.walk(each)]
    # A comprehension's own variable may share its name with one outside it.
    set_here = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names = {n.id: n for n in nodes if isinstance(n, ast.Name) and n.id not in set_here}
    lines = []
    for name, node in names.items():
        if is_data(value := failure.value(node)) and (held := described(value)):
            source = failure.source_of(node)
            origin = "" if source is node else f" It comes from `{name} = {text(source)}`."
            lines.append(f"Here `{name}` is {held}.{origin}")
    return "\n".join(lines[:MOST_VARIABLES])


def described(value: Any) -> str:
    """Give the kind of a value with its size, or "" for a kind that a beginner would not know."""
    if value is None or isinstance(value, bool | np.bool_):
        return str(value)
    if is_number(value):
        return f"the number {show(value)}"
    if isinstance(value, str):
        return f"the text {shorten(show(value), 60)}"
    if type(value) in (list, tuple, dict, set):
        return f"a {type(value).__name__} of {counted(len(value), 'item')}"
    if is_pandas(value, "DataFrame"):
        rows, columns = value.shape
        return f"a DataFrame of {counted(rows, 'row')} and {counted(columns, 'column')}"
    if is_pandas(value, "Series") or isinstance(value, np.ndarray):
        entries = f" of {ENTRIES[value.dtype.kind]}" if value.dtype.kind in ENTRIES else ""
        if isinstance(value, np.ndarray):
            return f"an array{entries} with shape {value.shape}"
        return f"a Series{entries} with {counted(len(value), 'row')}"
    return ""
