"""Finds what a student added to a locked code cell, which is itself restored and must run once."""

import ast
from collections.abc import Set

from autograder.notebook.statements import DEFINITIONS, Statement, parse, read_statement

IMPORTS = (ast.Import, ast.ImportFrom)


def added_code(edited: str, given: str, answer_names: Set[str]) -> str:
    """Keep the student's own lines in their places, less any that would alter the provided data."""
    lines, given_lines = edited.split("\n"), {line.strip() for line in given.split("\n")}
    theirs, ours = _spelled_statements(edited), _spelled_statements(given) or []
    if theirs is None:
        return "\n".join("" if line.strip() in given_lines else line for line in lines)
    known = {spelling for spelling, _, _ in ours}
    imported = {name for _, node, s in ours if isinstance(node, IMPORTS) for name in s.binds}
    provided = {name for _, _, s in ours for name in s.binds | s.changes} - imported
    own_comments = {line.strip() for line in lines if line.lstrip().startswith("#")} - given_lines
    kept = [line if line.strip() in own_comments else "" for line in lines]
    bound_below: set[str] = set()
    for spelling, node, statement in reversed(theirs):
        if spelling in known:
            bound_below |= statement.binds
            continue
        # An import of the student's may replace ours, as it did in their own kernel.
        taken = bound_below if isinstance(node, (*IMPORTS, *DEFINITIONS)) else imported
        alters = (statement.binds | statement.changes) & provided or statement.binds & taken
        if statement.binds & answer_names or not (alters or isinstance(node, ast.Assert)):
            for number in statement.lines:
                kept[number] = lines[number]
    return "\n".join(kept)


def _spelled_statements(source: str) -> list[tuple[str, ast.stmt, Statement]] | None:
    """List each statement with a spelling that ignores its layout and comments.

    Return None if the source is not Python.
    """
    module = parse(source)
    if module is None:
        return None
    found = []
    for node in module.body:
        statement = read_statement(node)
        try:
            spelling = ast.dump(node)
        except (RecursionError, ValueError):
            return None
        found.append((spelling, node, statement))
    return found
