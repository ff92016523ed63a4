"""Which notebook-level names each statement of a cell binds and reads. Nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

ANYTHING = "*"  # bound by `import *`, `%run` and the like
TIMING_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
MAGIC = re.compile(r"^([ \t]*)(?:(\w+ *= *)!|!(?!=)|%+[a-zA-Z]).*$", re.MULTILINE)
BINDS_ANYTHING = re.compile(r"%run\b|\bexec\(|\bglobals\(\)|\bimport\s+\*")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    binds: frozenset[str]
    changes: frozenset[str]  # perhaps, as in `sick[0] = 1` or `sick.append(1)`
    reads: frozenset[str]


def parse(source: str) -> ast.Module | None:
    for python in (source, MAGIC.sub(r"\1\2None", TIMING_MAGIC.sub(r"\1", source))):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(python)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[Statement, ...] | None:
    """None when the cell is not Python."""
    if (module := parse(source)) is None:
        return None
    found = [_read(node) for node in module.body]
    if BINDS_ANYTHING.search(source):
        found.append(Statement(frozenset(), frozenset([ANYTHING]), frozenset()))
    return tuple(found)


def bound_by(source: str) -> set[str]:
    return {name for statement in statements(source) or () for name in statement.binds}


def read_by(source: str) -> set[str]:
    return {name for statement in statements(source) or () for name in statement.reads}


def _read(statement: ast.stmt) -> Statement:
    binds, changes = set[str](), set[str]()
    for node in _outside_definitions(statement):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                binds.add(node.name)
            case ast.alias(name=name, asname=alias):
                binds.add(alias or name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                binds.add(name)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Expr():
                changes.update(n.id for n in ast.walk(node.value) if isinstance(n, ast.Name))
    reads, local = set[str](), set[str]()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            (reads if isinstance(node.ctx, ast.Load) else local).add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
    if isinstance(statement, DEFINITIONS):
        reads -= local
    return Statement(frozenset(binds), frozenset(changes), frozenset(reads))


def _outside_definitions(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, DEFINITIONS):
            waiting.extend(ast.iter_child_nodes(node))
