"""Find a value that is written out in the code, whatever else its block or its function does."""

import ast
import copy
import re
from collections.abc import Iterable, Iterator, Sequence

WRAPPERS = {"round", "float", "int", "array", "Series", "DataFrame"}
ARITHMETIC = ast.Constant | ast.BinOp | ast.UnaryOp | ast.operator | ast.unaryop
CONTAINERS = ast.Tuple | ast.List | ast.Dict | ast.keyword | ast.Load
LONGEST = 10_000  # characters; `a = a + a` doubles a literal with each line
Known = dict[str, str]  # the literal in each variable, and under `f()` that which `f` returns


def literal_in(name: str, source: str) -> str | None:
    """Return the expression, made of literals alone, that the code is sure to leave in `name`."""
    tree = ast.parse(source)
    if any(isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(tree)):
        return None
    try:
        return _known_after(_always_run(tree.body)).get(name)
    except RecursionError:
        return None


def _always_run(body: Sequence[ast.stmt]) -> Iterator[ast.AST]:
    """Open up each `with` block. In a branch, a loop or a `try`, the data may decide what runs."""
    for node in body:
        if isinstance(node, ast.With) and not any("suppress" in ast.unparse(i) for i in node.items):
            yield from node.items
            yield from _always_run(node.body)
        else:
            yield node


def _known_after(statements: Iterable[ast.AST]) -> Known:
    known: Known = {}
    for node in statements:
        found = {name: _literal(value, known) for name, value in _assigned(node)}
        if isinstance(node, ast.FunctionDef):
            found[f"{node.name}()"] = _returned_by(node)
        if not (source := ast.unparse(node)).startswith("print("):
            # Any statement that names a variable may change it, or give it a second name.
            for name in re.findall(r"\w+", source):
                known.pop(name, None)
                known.pop(f"{name}()", None)
        known = {name: value for name, value in (known | found).items() if value}
    return known


def _assigned(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign([ast.Name(name)], value):
            yield name, value
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
            pairs = zip(names, values, strict=True)
            yield from ((name.id, value) for name, value in pairs if isinstance(name, ast.Name))


def _returned_by(function: ast.FunctionDef) -> str | None:
    *above, last = _always_run(function.body)
    exits = [n for n in ast.walk(function) if isinstance(n, ast.Return | ast.Yield | ast.YieldFrom)]
    if exits == [last] and isinstance(last, ast.Return) and last.value:
        return _literal(last.value, _known_after(above))
    return None


def _literal(value: ast.expr, known: Known) -> str | None:
    """Write the expression with literals in place of its names, if they are all known."""
    filled: dict[int, ast.expr] = {}
    left: list[ast.AST] = [value]
    while left:
        match node := left.pop():
            case ast.Name(name) if name in known:
                filled[id(node)] = ast.Name(f"({known[name]})")
            case ast.Call(ast.Name(name)) if f"{name}()" in known:
                filled[id(node)] = ast.Name(f"({known[name + '()']})")
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(), name), given, named):
                if name not in WRAPPERS:
                    return None
                left += [*given, *named]
            case _ if isinstance(node, ARITHMETIC | CONTAINERS):
                left += ast.iter_child_nodes(node)
            case _:
                return None
    literal = ast.unparse(copy.deepcopy(value, filled))  # its memo puts each in its name's place
    return literal if len(literal) <= LONGEST else None
