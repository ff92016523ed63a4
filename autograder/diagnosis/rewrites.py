"""A mutant is a copy of a reference with one small bug. The audit and the diagnosis use them."""

import ast
import copy
import inspect
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from autograder.exercises.code import definition_of

ROUNDS = "_rounds_of_loops"  # counted by a mutant whose loops have been bounded
OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
ORDER_MATTERS = (ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
LOOK_ALIKES = [
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("sum", "mean"),
    ("mean", "median"),
    ("std", "var"),
    ("any", "all"),
    ("floor", "ceil"),
    ("sort", "argsort"),
    ("zeros", "ones"),
]
EASILY_FORGOTTEN = {"abs", "cumsum", "flatnonzero", "sort", "sorted", "sqrt", "transpose", "unique"}


@dataclass
class Original:
    """This holds the trees of a reference and then of the helpers that it calls in its module."""

    trees: list[ast.FunctionDef]
    module: dict[str, Any]

    def rebuild(self, *mutated: ast.FunctionDef) -> Callable[..., Any]:
        """Build the reference with these mutated functions in place of its own.

        This happens in a copy of the module, so that the real reference never meets a mutated
        helper.
        """
        return self.run(self.compiled(*mutated))

    def compiled(self, *mutated: ast.FunctionDef) -> CodeType:
        trees = {tree.name: tree for tree in [*self.trees, *mutated]}
        code = "\n".join(ast.unparse(ast.fix_missing_locations(t)) for t in trees.values())
        with warnings.catch_warnings(action="ignore"):  # a mutant may be plain nonsense
            return compile(f"from __future__ import annotations\n{code}", "<string>", "exec")

    def run(self, code: CodeType) -> Callable[..., Any]:
        names: dict[str, Any] = self.module | {ROUNDS: [0]}
        exec(code, names)
        function: Callable[..., Any] = names[self.trees[0].name]
        return function

    def mutants(self) -> dict[str, ast.FunctionDef]:
        """Return every mutant, by its label.

        Labels quote code and no line numbers, so they outlast edits elsewhere.
        """
        found = {}
        repeats: Counter[str] = Counter()
        for tree in self.trees:
            kin, seen = kin_of(tree), {ast.unparse(tree)}
            for node, context in places(tree):
                for slip in slips(node, kin, self.module):
                    mutant = replaced(tree, {node: slip})
                    if (code := ast.unparse(mutant)) in seen:
                        continue
                    seen.add(code)
                    label = f"{tree.name}: {_difference(context, replaced(context, {node: slip}))}"
                    repeats[label] += 1
                    found[label if repeats[label] == 1 else f"{label} #{repeats[label]}"] = mutant
        return found


def read_original(reference: Callable[..., Any]) -> Original | None:
    try:
        module = definition_of(reference).names
        found, trees = [reference], []
        for code in found:  # the list grows as helpers turn up
            tree = definition_of(code).tree
            if isinstance(tree, ast.Lambda):
                return None
            trees.append(tree)
            for name in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]:
                helper = inspect.unwrap(module.get(name))  # type: ignore[arg-type]
                is_own = isinstance(helper, FunctionType) and helper.__globals__ is module
                if is_own and helper.__name__ == name and helper not in found:
                    found.append(helper)
    except ValueError:
        return None
    return Original(trees, module)


def places(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each node that runs, with enough code around it to tell a reader where it is."""
    unread = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    for child in ast.iter_child_nodes(node):
        if child in unread or isinstance(child, ast.JoinedStr | ast.Raise | ast.Assert):
            continue
        is_small = isinstance(child, ast.Name | ast.Constant | ast.Attribute | ast.Slice)
        yield child, node if is_small else child
        yield from places(child)


def kin_of(tree: ast.FunctionDef) -> list[list[str]]:
    """Group the names that are easily confused: those annotated, unpacked or spelled alike."""
    groups: dict[object, list[str]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
            groups[node] = [item.id for item in node.elts if isinstance(item, ast.Name)]
        if isinstance(node, ast.arg):
            name = node.arg
            kind = node.annotation and ast.unparse(node.annotation)
            groups.setdefault(("type", kind), []).append(name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            name = node.id
        else:
            continue
        groups.setdefault(("stem", name.partition("_")[0]), []).append(name)
    return list(groups.values())


def slips(node: ast.AST, kin: list[list[str]], module: dict[str, Any]) -> Iterator[ast.AST]:
    """Yield what might have been written in place of this node."""
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            for operator in OPERATORS.get(type(node.op), []):
                yield changed(node, op=operator())
            if isinstance(node, ast.BinOp) and isinstance(node.op, ORDER_MATTERS):
                yield changed(node, left=node.right, right=node.left)
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                for operator in OPERATORS[type(op)]:
                    yield changed(node, ops=[*ops[:place], operator(), *ops[place + 1 :]])
        case ast.UnaryOp():
            yield node.operand
        case ast.IfExp():
            yield changed(node, body=node.orelse, orelse=node.body)
        case ast.Constant():
            yield from _near(node.value)
        case ast.Name(id=name, ctx=ast.Load()):
            others = [other for group in kin if name in group for other in group]
            for other in dict.fromkeys([*others, *_look_alikes(name)]):
                if other not in (name, "_"):
                    yield changed(node, id=other)
            if not others:
                yield from _near(module.get(name))
        case ast.Attribute():
            for other in _look_alikes(node.attr):
                yield changed(node, attr=other)
        case ast.Slice():
            yield changed(node, lower=node.upper, upper=node.lower)
            for field, bound in ast.iter_fields(node):
                if bound:
                    yield changed(node, **{field: None})
                    yield changed(node, **{field: ast.BinOp(bound, ast.Add(), ast.Constant(1))})
        case ast.Tuple() | ast.List():
            for items in _swaps(node.elts):
                yield changed(node, elts=items)
        case ast.Call():
            for arguments in _swaps(node.args):
                yield changed(node, args=arguments)
            for dropped in node.keywords:
                yield changed(
                    node, keywords=[kept for kept in node.keywords if kept is not dropped]
                )
            if node.args and ast.unparse(node.func).rpartition(".")[2] in EASILY_FORGOTTEN:
                yield node.args[0]


def _near(value: Any) -> list[ast.Constant]:
    if isinstance(value, bool):
        return [ast.Constant(not value)]
    if isinstance(value, int):
        return [ast.Constant(value + 1), ast.Constant(value - 1)]
    if isinstance(value, float):
        return [ast.Constant(value * 2 or 1.0), ast.Constant(value / 2)]
    return []


def _look_alikes(name: str) -> list[str]:
    return [other for pair in LOOK_ALIKES if name in pair for other in pair if other != name]


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for place in range(len(items) - 1):
        yield [*items[:place], items[place + 1], items[place], *items[place + 2 :]]


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    made = copy.copy(node)
    vars(made).update(fields)
    return made


def replaced(tree: Any, slips: Mapping[ast.AST, ast.AST]) -> Any:
    # deepcopy's memo says that each node has been copied already, and that its slip is the copy.
    return copy.deepcopy(tree, {id(node): slip for node, slip in slips.items()})


def call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name), list(arguments), [])


def regrouped(whole: ast.BinOp, inner: ast.BinOp) -> ast.AST:
    """Return the same terms with the brackets moved, as in `a / (b + c)` for `a / b + c`."""
    if inner is whole.left:
        return changed(inner, right=changed(whole, left=inner.right))
    return changed(inner, left=changed(whole, right=inner.left))


def _difference(before: ast.AST, after: ast.AST) -> str:
    if isinstance(before, ast.Call) and isinstance(after, ast.Call):
        called = ast.unparse(before.func)
        kept = [ast.unparse(keyword) for keyword in after.keywords]
        for keyword in map(ast.unparse, before.keywords):
            if keyword not in kept and called == ast.unparse(after.func):
                return f"{called} without {keyword}"
    return " -> ".join(ast.unparse(node).strip().partition("\n")[0] for node in (before, after))
