"""Finds the notebook-level names that each statement of a cell binds and reads. Nothing is run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

ANYTHING = "*"  # bound by `import *`, `%run` and the like
MOST_REPARSED = 2_000_000  # characters, since a cell is parsed again after each of its magics
BINDS_ANYTHING = re.compile(r"%run\b|\bexec\(|\bglobals\(\)|\bimport\s+\*")
LOOKS_BOUND = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.MULTILINE)
MOST_REMEMBERED = 8192  # above the limit on cells, or each pass would parse them all again
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    binds: frozenset[str]
    changes: frozenset[str]  # perhaps, as in `sick[0] = 1` or `sick.append(1)`
    reads: frozenset[str]
    lines: range = range(0)
    is_blank: bool = False  # a stub that is still to be filled in
    needs: frozenset[str] = frozenset()  # It reads these, other than as a comprehension's own.
    assigns: frozenset[str] = frozenset()  # It is sure to bind these, with a plain `=`.
    imports_or_defines: bool = False


def parse(source: str) -> ast.Module | None:
    """Parse a cell as IPython reads it, but with every line left at its number.

    Return None if the cell is not Python.
    """
    for tried in range(2 + MOST_REPARSED // (len(source) + 1000)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(source)
        except SyntaxError as error:
            python = _translated(source, error.lineno or 1) if tried else _without_prompts(source)
            if tried and python == source:
                break
            source = python
        except (ValueError, RecursionError, MemoryError):
            break
    return None


def _without_prompts(source: str) -> str:
    from IPython.core.inputtransformer2 import classic_prompt, ipython_prompt

    text = textwrap.dedent(source)
    lines = text.lstrip("\n").splitlines(keepends=True)
    return text.removesuffix("".join(lines)) + "".join(ipython_prompt(classic_prompt(lines)))


def _translated(source: str, number: int) -> str:
    """Have IPython translate the line that Python refused. It would drop or join other lines."""
    from IPython.core.inputtransformer2 import TransformerManager

    lines = source.split("\n")
    code = "".join(lines[number - 1 : number]).strip()
    if code.startswith("%time "):  # the statement that it times binds names as usual
        python = code.removeprefix("%time ").lstrip()
    else:
        python = TransformerManager().transform_cell(code).strip()
    if code and "\n" not in python:
        lines[number - 1] = lines[number - 1].replace(code, python)
    return "\n".join(lines)


@lru_cache(MOST_REMEMBERED)
def statements(source: str) -> tuple[Statement, ...] | None:
    """Read each statement of a cell, or return None if the cell is not Python."""
    module = parse(source)
    if module is None:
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
def read_from_outside(source: str) -> frozenset[str]:
    """Find the names that a cell needs from other cells, and not those that it first sets."""
    assigned, found = set[str](), set[str]()
    for statement in statements(source) or ():
        found |= statement.needs - assigned
        assigned |= statement.assigns
    return frozenset(found)


def _comprehension_variables(statement: ast.stmt) -> Iterator[ast.Name]:
    for node in ast.walk(statement):
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            own = {name.id for loop in node.generators for name in _names_in(loop.target)}
            outside = _names_in(node.generators[0].iter)
            yield from (name for name in _names_in(node) - outside if name.id in own)


def _names_in(tree: ast.AST) -> set[ast.Name]:
    return {node for node in ast.walk(tree) if isinstance(node, ast.Name)}


@lru_cache(MOST_REMEMBERED)
def variables_of(source: str) -> frozenset[str]:
    """Find the names that a cell binds, other than by an import or a definition."""
    others = (each for each in statements(source) or () if not each.imports_or_defines)
    return frozenset(name for statement in others for name in statement.binds)


@lru_cache(MOST_REMEMBERED)
def answered_by(source: str) -> frozenset[str]:
    """Find the names that a cell gives more than a stub, even if it has a syntax error."""
    found = statements(source)
    if found is None:
        return looks_bound(source)
    return frozenset(name for each in found if not each.is_blank for name in each.binds)


def defines(source: str, function: str) -> bool:
    return any(function == name for name, _ in LOOKS_BOUND.findall(source))


def looks_bound(source: str) -> frozenset[str]:
    """Guess quickly at `bound_by`, without parsing."""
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
            if isinstance(node.ctx, ast.Load):
                reads.add(node.id)
            else:
                local.add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Global):
            binds.update(node.names)
    if isinstance(statement, DEFINITIONS):
        reads -= local
    changes.discard("get_ipython")  # which every magic is translated to
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    lines = range(first - 1, statement.end_lineno or statement.lineno)
    outer = _names_in(statement) - set(_comprehension_variables(statement))
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    named = (name for target in targets for name in _names_in(target))
    return Statement(
        frozenset(binds),
        frozenset(changes),
        frozenset(reads),
        lines,
        _is_blank(statement),
        needs=frozenset(reads & {name.id for name in outer}),
        assigns=frozenset(name.id for name in named if isinstance(name.ctx, ast.Store)),
        imports_or_defines=isinstance(statement, (ast.Import, ast.ImportFrom, *DEFINITIONS)),
    )


def _is_blank(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ... or (isinstance(value, str) and value.isspace())
        case ast.FunctionDef(body=[last] | [ast.Expr(ast.Constant()), last]):
            return isinstance(last, ast.Raise)
        case ast.ClassDef(body=body):
            methods = [m for m in body if isinstance(m, ast.FunctionDef) and m.name != "__init__"]
            return bool(methods) and all(map(_is_blank, methods))
    return False


def _outside_definitions(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, DEFINITIONS):
            waiting.extend(ast.iter_child_nodes(node))
