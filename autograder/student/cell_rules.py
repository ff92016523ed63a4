"""Holds a cell to `without=`, by running the statements that made its variables again."""

import ast
import copy
import io
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from .probes import Probe
from .seeding import globals_put_back
from .selfchecks import notebook_names
from .without import Without

ALREADY_DONE = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
FILLS_IN = ("append", "extend", "insert", "add", "update", "setdefault", "fit", "partial_fit")


@dataclass(kw_only=True)
class MadeBy(Probe):
    """This probe checks a cell in the grader. Its argument lists the student's cells."""

    rule: Without
    names: Sequence[str]
    given: Collection[str]

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        expect_without(self.rule, self.names, self.given, *arguments)


def expect_without(
    rule: Without, names: Sequence[str], given: Collection[str], cells: Sequence[str] | None = None
) -> None:
    """Raise Wrong if the variables were made in a forbidden way, from the `given` ones above."""
    notebook = notebook_names()
    cells = notebook.get("In", []) if cells is None else cells
    statements = list(_behind(names, given, cells))[::-1]
    # They run among copies, so that the student's own variables stay as they are.
    scratch = dict(notebook)
    for name in set().union(*map(_names_in, statements)) & scratch.keys():
        if not isinstance(scratch[name], ModuleType):
            with suppress(Exception):
                scratch[name] = copy.deepcopy(scratch[name])
    codes = [compile(ast.Module([each], []), "<again>", "exec") for each in statements]
    with (
        globals_put_back(),
        redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        for code in codes:
            with rule.watching(None), suppress(Exception):
                exec(code, scratch)


def _behind(names: Sequence[str], given: Collection[str], cells: Sequence[str]) -> Iterator[Any]:
    """Yield, last first, the statements that surely went into the variables.

    One that only looks at a variable, as a student's own check does, is none of them.
    """
    needed = set(names)
    for source in reversed(cells):
        written_here = set()
        for statement in reversed(_statements(source)):
            if isinstance(statement, ALREADY_DONE):
                continue
            replaced, written = _written_by(statement)
            if written & needed:
                written_here |= written
                reads = _names_in(statement, ast.Load) - set(given).difference(names)
                # A loop's own variable is read only after the loop has set it.
                needed = (needed | reads) - replaced
                if isinstance(statement, ast.Assign):
                    needed |= reads
                yield statement
        # Before this cell, a variable that it updates was another exercise's work.
        needed -= written_here.intersection(given)


def _statements(source: str) -> list[ast.stmt]:
    """Parse a cell, with the code that IPython puts in a string for a magic such as `%%time`."""
    found: list[ast.stmt] = []
    with suppress(SyntaxError, ValueError):
        for statement in ast.parse(TransformerManager().transform_cell(source)).body:
            match statement:
                case ast.Expr(
                    ast.Call(
                        ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                        [ast.Constant("time" | "capture" | "prun"), *_, ast.Constant(str(code))],
                    )
                ):
                    found += _statements(code)
                case _:
                    found.append(statement)
    return found


def _written_by(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """Return the names that the statement is sure to replace, and all that it may write to."""
    written, private = _names_in(statement, ast.Store), set[str]()
    for node in ast.walk(statement):
        match node:
            case ast.comprehension(target=target):
                private |= _names_in(target)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                written.add(_root(node))
            case ast.Call(func=ast.Attribute(attr=method), keywords=keywords):
                if method in FILLS_IN or any(each.arg == "inplace" for each in keywords):
                    written.add(_root(node.func))
    replaced = set[str]()
    if isinstance(statement, ast.Assign):
        replaced = replaced.union(*(_names_in(each, ast.Store) for each in statement.targets))
    elif isinstance(statement, ast.For):
        replaced = _names_in(statement.target)
    # `np.append(a, b)` changes nothing called `np`.
    modules = {name for name in written if isinstance(notebook_names().get(name), ModuleType)}
    return replaced, written - private - modules | replaced


def _names_in(tree: ast.AST, use: type = object) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
