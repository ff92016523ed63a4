"""Changes settings in a config's text, and keeps the rest as its author wrote it."""

import ast
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from .files import write_whole
from .settings import CONFIG, load_config

SIMPLE_STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Delete)


def change_settings(folder: Path, changes: Mapping[str, Any]) -> None:
    """Give settings such as "Policy.deadlines" new values. None takes a setting out."""
    path = folder / CONFIG
    write_whole(path, _without(path.read_bytes(), changes.keys()))
    # A config is a program, and may set a value in ways that its text does not show.
    config, lines = load_config(folder), []
    for setting, value in changes.items():
        section, name = setting.split(".")
        if value is not None:
            lines.append(f"c.{setting} = {value!a}\n")
        elif name in config[section]:
            lines.append(f"del c.{section}[{name!r}]\n")
    write_whole(path, path.read_bytes().rstrip() + "".join(["\n\n", *lines]).encode())


def _without(code: bytes, settings: Collection[str]) -> bytes:
    """Remove each statement that mentions one of the settings."""
    module, lines = ast.parse(code), code.splitlines(keepends=True)
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, SIMPLE_STATEMENTS) and _mentions(node, settings)
    ]
    for node in sorted(found, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        assert node.end_lineno
        before = lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :]
        stands_alone = not before and not after.lstrip().startswith(b";")
        lines[node.lineno - 1 : node.end_lineno] = (
            [] if stands_alone else [before + b"pass" + after]
        )
    return b"".join(lines)


def _mentions(statement: ast.stmt, settings: Collection[str]) -> bool:
    return any(
        f"{node.value.attr}.{node.attr}" in settings
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute)
    )
