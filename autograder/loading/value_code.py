"""Writes a large value as the code by which its author computed it, so that no data is pasted."""

import ast
import linecache
from collections.abc import Collection
from types import ModuleType

from autograder.exercises.declaring import Origin
from autograder.notebook.tracing import traced

from .standalone import Writer, global_names


def code_behind(label: str, origin: Origin, defined: Collection[str]) -> str | None:
    """Write code that leaves the value in `label`, in a notebook that has `defined` already.

    Return None if it needs data that neither the notebook nor a plain assignment above provides.
    """
    text = "".join(linecache.getlines(origin.names["__file__"]))
    module, writer = ast.parse(text), Writer(defined)
    calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
    call = next((c for c in calls if (c.end_lineno, c.end_col_offset) == origin.end), None)
    if call is None:
        return None
    given = [*call.args[1:], *(each.value for each in call.keywords if each.arg == "expected")]
    if not given:
        return None
    source = ast.unparse(given[0])
    lines = [] if source == label else [f"{label} = {source}"]
    needed = {name.id for name in global_names(given[0])} - set(defined)
    for node in reversed([node for node in module.body if node.lineno < given[0].lineno]):
        if not isinstance(node, ast.Assign):
            continue
        (statement,) = traced(ast.get_source_segment(text, node) or "")
        if (statement.binds | statement.changes) & needed:
            lines.insert(0, statement.source.strip())
            needed = ((needed - statement.binds) | statement.reads) - set(defined)
    for name in sorted(needed & origin.names.keys()):
        value = origin.names[name]
        if not (isinstance(value, ModuleType) or callable(value)):
            return None
        writer.bring(name, value)
    return "\n".join([*writer.preamble, *lines]) if lines else None
