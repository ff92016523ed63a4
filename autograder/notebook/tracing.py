"""Trace a variable back to the student's statements that made it. Nothing is run."""

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from .statements import BINDS_ANYTHING, DEFINITIONS, MOST_REMEMBERED, parse, read_statement

ONLY_SHOW = {"print", "display", "plt", "sns", "get_ipython", "check"}


@dataclass(frozen=True)
class Traced:
    """This is a top-level statement, with all that it may do to the notebook's names."""

    source: str
    reads: frozenset[str]
    binds: frozenset[str]
    replaces: frozenset[str]  # It is sure to bind these, so their past does not matter.
    changes: frozenset[str]
    writes: frozenset[str]  # It binds these, or is sure to change them.
    calls_on: frozenset[str]  # It calls methods of these, and so may change them.
    words: frozenset[str]  # These are all its names and attributes.
    is_import: bool
    is_definition: bool
    binds_anything: bool


@dataclass(frozen=True)
class Placed:
    statement: Traced
    place: float  # of its cell in the handout
    is_students: bool


@lru_cache(MOST_REMEMBERED)
def traced(source: str) -> tuple[Traced, ...]:
    """Read a cell's statements, but for stubs and those that only show something."""
    module = parse(source)
    nodes = [node for node in module.body if not _does_nothing(node)] if module else []
    return tuple(map(_traced, nodes))


def behind(
    names: Iterable[str], statements: Sequence[Placed], given_at: Mapping[str, float]
) -> tuple[list[Placed], set[str]]:
    """Return the student's statements that the names depend on, and every name that those read.

    The trace of a variable in `given_at` ends at that place, where its value is given.
    """
    modules = {name for s in statements if s.statement.is_import for name in s.statement.binds}
    uses: dict[str, set[str]] = {}  # a function reads its globals only when it is called
    for each in statements:
        if each.statement.is_definition:
            for name in each.statement.binds:
                uses.setdefault(name, set()).update(each.statement.reads)
    needed, read, found = set(names), set[str](), []
    for each in reversed(statements):
        statement = each.statement
        reads = _with_uses(statement.reads, uses)
        touched = statement.binds | statement.changes
        touched |= statement.calls_on - modules - given_at.keys()
        if not statement.is_definition:
            touched |= reads - statement.reads - modules - given_at.keys() - uses.keys()
        own = {name for name in touched if each.place > given_at.get(name, -1)}
        if each.is_students and (own & needed or statement.binds_anything):
            found.append(each)
            needed = needed - (statement.replaces & own) | reads
            read |= reads
    return found[::-1], read


def _with_uses(names: Collection[str], uses: Mapping[str, set[str]]) -> set[str]:
    found = list(names)
    for name in found:  # the list grows as functions turn up
        found += uses.get(name, set()) - set(found)
    return set(found)


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        is_shown = not isinstance(node.value, ast.Call) or _root(node.value) in ONLY_SHOW
        return is_shown and not _fitted_in(node) and not read_statement(node).binds
    return read_statement(node).is_blank


def _traced(node: ast.stmt) -> Traced:
    statement, source, inside = read_statement(node), ast.unparse(node), list(ast.walk(node))
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    replaces = statement.binds if statement.imports_or_defines else statement.assigns
    updated = {_root(n.target) for n in inside if isinstance(n, ast.AugAssign)}
    items = [n for n in inside if isinstance(n, ast.Subscript | ast.Attribute)]
    written = {_root(n) for n in items if not isinstance(n.ctx, ast.Load)}
    written |= {_root(n) for n in inside if isinstance(n, ast.Call) and _is_in_place(n)}
    calls = [n.func for n in inside if isinstance(n, ast.Call)]
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return Traced(
        source,
        statement.reads | updated,
        statement.binds,
        replaces,
        statement.changes | written | _fitted_in(node),
        statement.binds | written,
        frozenset(_root(call) for call in calls if isinstance(call, ast.Attribute)),
        statement.reads | {n.attr for n in inside if isinstance(n, ast.Attribute)},
        is_import,
        is_lambda or isinstance(node, DEFINITIONS),
        bool(BINDS_ANYTHING.search(source)),
    )


def _is_in_place(call: ast.Call) -> bool:
    return any(keyword.arg == "inplace" for keyword in call.keywords)


def _fitted_in(node: ast.stmt) -> set[str]:
    """Name the objects that the statement is sure to change by a method, whatever else it does."""
    methods = (each for each in ast.walk(node) if isinstance(each, ast.Attribute))
    return {_root(each) for each in methods if each.attr.startswith(("fit", "pop"))}


def _root(node: ast.AST) -> str:
    """Return `a` for `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
