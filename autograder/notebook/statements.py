"""Which notebook-level names each statement of a cell binds and reads. Nothing is run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

ANYTHING = "*"  # bound by `import *`, `%run` and the like
TIMING_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
MAGIC = re.compile(
    r"^([ \t]*)(?:(\w+ *= *)[!%].*|(?:!(?!=)|%+[a-zA-Z]|\?).*|[\w.]+\?\??[ \t]*)$", re.MULTILINE
)
PROMPT = re.compile(r"^(?:>>>|\.\.\.(?= |$)|In \[\d+\]:| {3,}\.\.\.:) ?", re.MULTILINE)
BINDS_ANYTHING = re.compile(r"%run\b|\bexec\(|\bglobals\(\)|\bimport\s+\*")
LOOKS_BOUND = re.compile(r"^(?:def +(\w+)|(\w+) *=)", re.MULTILINE)
MOST_REMEMBERED = 8192  # above the limit on cells, or each pass would parse them all again
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    binds: frozenset[str]
    changes: frozenset[str]  # perhaps, as in `sick[0] = 1` or `sick.append(1)`
    reads: frozenset[str]
    lines: range = range(0)
    is_blank: bool = False  # a stub that is still to be filled in


def parse(source: str) -> ast.Module | None:
    text = textwrap.dedent(source)
    text = PROMPT.sub("", text) if text.lstrip().startswith((">>>", "In [")) else text
    as_ipython_reads = MAGIC.sub(r"\1\2None", TIMING_MAGIC.sub(r"\1", text))
    for python in dict.fromkeys([source, as_ipython_reads]):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(python)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


@lru_cache(MOST_REMEMBERED)
def statements(source: str) -> tuple[Statement, ...] | None:
    """None when the cell is not Python."""
    if (module := parse(source)) is None:
        return None
    found = [read_statement(node) for node in module.body]
    if BINDS_ANYTHING.search(source):
        found.append(Statement(frozenset(), frozenset([ANYTHING]), frozenset()))
    return tuple(found)


@lru_cache(MOST_REMEMBERED)
def bound_by(source: str) -> frozenset[str]:
    return frozenset(name for statement in statements(source) or () for name in statement.binds)


@lru_cache(MOST_REMEMBERED)
def read_by(source: str) -> frozenset[str]:
    return frozenset(name for statement in statements(source) or () for name in statement.reads)


@lru_cache(MOST_REMEMBERED)
def answered_by(source: str) -> frozenset[str]:
    """The names that a cell gives more than a stub, even if it has a syntax error."""
    if (found := statements(source)) is None:
        return looks_bound(source)
    return frozenset(name for each in found if not each.is_blank for name in each.binds)


def defines(source: str, function: str) -> bool:
    return any(function == name for name, _ in LOOKS_BOUND.findall(source))


def looks_bound(source: str) -> frozenset[str]:
    """A quick guess at `bound_by`, without parsing."""
    return frozenset(function or name for function, name in LOOKS_BOUND.findall(source))


def read_statement(statement: ast.stmt) -> Statement:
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
        elif isinstance(node, ast.Global):
            binds.update(node.names)
    if isinstance(statement, DEFINITIONS):
        reads -= local
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    lines = range(first - 1, statement.end_lineno or statement.lineno)
    return Statement(
        frozenset(binds), frozenset(changes), frozenset(reads), lines, _is_blank(statement)
    )


def _is_blank(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ... or (isinstance(value, str) and value.isspace())
        case ast.FunctionDef(body=[last] | [ast.Expr(ast.Constant()), last]):
            return isinstance(last, ast.Raise)
    return False


def _outside_definitions(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, DEFINITIONS):
            waiting.extend(ast.iter_child_nodes(node))
