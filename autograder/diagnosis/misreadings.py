"""List code that beginners take to mean something else, each with the code that they meant.

A teaching is shown only if the code that was meant makes the whole answer right.
"""

import ast
from collections.abc import Iterator
from typing import Any

from .rewrites import changed

NUMPY = "__import__('numpy')"
TEACHINGS = {
    "or-drops-zero": (
        "`or` treats 0 as if nothing were there, so a real 0 is lost. Test for `None` instead."
    ),
    "length-of-a-mask": (
        "A comparison gives True or False for every entry, and `len` counts the Falses too. "
        "`np.sum` counts only the Trues."
    ),
    "plus-for-join": "On arrays, `+` adds entry by entry. `np.concatenate` joins them end to end.",
    "caret-for-power": "In Python, `^` is not a power. A power is written `**`.",
    "value-as-axis": (
        "This NumPy function reads its second argument as an axis, not as a value to compare. "
        "Python's own `min` and `max` compare two numbers."
    ),
    "whole-columns": (
        "`[:, columns]` takes all those columns from every row. To take one entry from each row, "
        "put the rows' numbers in place of the `:`."
    ),
    "counts-not-asked-for": (
        "`np.unique` gives only the values, unless you also pass `return_counts=True`."
    ),
    "method-not-called": "This line names a method, but does not call it. Add `()` after its name.",
    "compared-not-assigned": "`==` only compares, so this line changes nothing. `=` assigns.",
    "one-list-two-names": (
        "This line makes one object with several names, so a change through one name shows in "
        "the others. Give each name a line of its own."
    ),
    "comparison-not-shared": (
        "A comparison does not reach across `and` or `or`. Write it out in full on each side."
    ),
}
METHODS = ("sum", "mean", "min", "max", "std", "var", "argmin", "argmax", "copy", "lower", "tolist")


def misreadings_in(tree: ast.Module) -> Iterator[tuple[str, ast.AST, ast.AST]]:
    """Yield the id of each teaching that may apply, with the node and what would replace it."""
    nodes = list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    masks = {
        ast.unparse(node.targets[0])
        for node in nodes
        if isinstance(node, ast.Assign) and _is_mask(node.value)
    }
    for node in nodes:
        match node:
            case ast.BoolOp(op=ast.Or(), values=[ast.Call() | ast.Name() as value, fallback]):
                yield "or-drops-zero", node, _code("{1} if {0} is None else {0}", value, fallback)
            case ast.BoolOp(values=[ast.Name() | ast.Subscript() as bare, ast.Compare() as test]):
                both = [changed(test, left=bare), test]
                yield "comparison-not-shared", node, changed(node, values=both)
            case ast.BoolOp(values=[ast.Compare() as test, ast.Name() | ast.Constant() as bare]):
                both = [test, changed(test, ops=test.ops[:1], comparators=[bare])]
                yield "comparison-not-shared", node, changed(node, values=both)
            case ast.Assign([_, _, *_] as names, ast.List() | ast.Dict() | ast.Call() as value):
                apart = ast.Tuple([value] * len(names))
                unpacked = changed(node, targets=[ast.Tuple(names)], value=apart)
                yield "one-list-two-names", node, unpacked
            case ast.Call(func=ast.Name(id="len"), args=[value]):
                if _is_mask(value) or ast.unparse(value) in masks:
                    yield "length-of-a-mask", node, _code(NUMPY + ".sum({0})", value)
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                # Lists are left as they are, since `+` does join those.
                has_array = "hasattr({0}, 'ndim') or hasattr({1}, 'ndim')"
                joined = NUMPY + ".concatenate([{0}, {1}]) if " + has_array + " else {2}"
                yield "plus-for-join", node, _code(joined, left, right, node)
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant()):
                yield "caret-for-power", node, changed(node, op=ast.Pow())
            case ast.Call(func=ast.Attribute(ast.Name("np"), "min" | "max" as name), args=[_, _]):
                yield "value-as-axis", node, changed(node, func=ast.Name(name))
            case ast.Subscript(table, ast.Tuple([ast.Slice(None, None), ast.Name() as columns])):
                each_row = "{0}[range(len({0})), {1}]"
                yield "whole-columns", node, _code(each_row, table, columns)
            case ast.Assign([ast.Tuple()], ast.Call(ast.Attribute(attr="unique"), [values], [])):
                with_counts = _code(NUMPY + ".unique({0}, return_counts=True)", values)
                yield "counts-not-asked-for", node, changed(node, value=with_counts)
            case ast.Attribute(attr=name) if name in METHODS and node not in called:
                yield "method-not-called", node, _code("{0}()", node)
            case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
                assigned = ast.copy_location(ast.Assign([target], value), node)
                yield "compared-not-assigned", node, assigned


def _is_mask(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
        return _is_mask(node.left)
    return isinstance(node, ast.Compare)


def _code(template: str, *pieces: Any) -> ast.AST:
    """Fill in the template. A name is written out as it stands, so it can hold any code."""
    return ast.Name(f"({template.format(*(f'({ast.unparse(piece)})' for piece in pieces))})")
