"""Makes one small slip at a time in a reference, and reports each that its cases let through."""

import ast
import copy
import inspect
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from autograder.exercises.code import definition_of
from autograder.exercises.parts import Part
from autograder.sandbox.cpu_time import Endless, limited_to

# A mutant is taken to loop for ever after a second plus this many times the reference's time.
PATIENCE = 20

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
class MutantReport:
    tried: int
    equivalent: int
    problems: list[str]


def try_mutants(part: Part, siblings: Sequence[Part] = ()) -> MutantReport:
    """Call from the main thread, where a signal can interrupt a mutant that never ends."""
    if part.reference is None:
        return MutantReport(0, 0, [])
    part.prepare()
    started = time.process_time()
    original = _read(part.reference)
    if original is None or not part.accepts(original.rebuild()):
        problem = f"`{part.label}` cannot be mutated: make its reference a plain module-level def."
        return MutantReport(0, 0, [problem])
    seconds = 1 + PATIENCE * (time.process_time() - started)
    mutants = original.mutants()
    survivors, problems = [], []
    for label, tree in mutants.items():
        try:
            if all(_survives(each, original, tree, seconds) for each in (part, *siblings)):
                survivors.append(label)
        except Exception as error:  # a student could make the same slip
            problems.append(f'The check of `{part.label}` breaks on the slip "{label}": {error!r}')
    declared = part.known.equivalents
    problems += [
        f'`{part.label}` passes every case with the slip "{label}". Add a case that fails it, or '
        "declare it with `equivalent` if it is a right answer too."
        for label in survivors
        if label not in declared
    ]
    problems += [
        f'`{part.label}` declares "{label}" equivalent, but no such mutant survives. '
        "Remove the declaration."
        for label in declared
        if label not in survivors
    ]
    return MutantReport(len(mutants), sum(label in declared for label in survivors), problems)


@dataclass
class _Original:
    """A reference, then the helpers that it calls in its own module."""

    trees: list[ast.FunctionDef]
    module: dict[str, Any]

    def rebuild(self, *changed: ast.FunctionDef) -> Callable[..., Any]:
        """In a copy of the module, so that the real reference never meets a mutated helper."""
        names = dict(self.module)
        code = "\n".join(ast.unparse(tree) for tree in [*self.trees, *changed])
        exec(f"from __future__ import annotations\n{code}", names)
        function: Callable[..., Any] = names[self.trees[0].name]
        return function

    def mutants(self) -> dict[str, ast.FunctionDef]:
        """By label. Labels quote code and no line numbers, so they outlast edits elsewhere."""
        found = {}
        repeats: Counter[str] = Counter()
        for tree in self.trees:
            kin, seen = _kin(tree), {ast.unparse(tree)}
            for node, context in _places(tree):
                for slip in _slips(node, kin, self.module):
                    mutant = _replaced(tree, node, slip)
                    if (code := ast.unparse(mutant)) in seen:
                        continue
                    seen.add(code)
                    label = f"{tree.name}: {_difference(context, _replaced(context, node, slip))}"
                    repeats[label] += 1
                    found[label if repeats[label] == 1 else f"{label} #{repeats[label]}"] = mutant
        return found


def _read(reference: Callable[..., Any]) -> _Original | None:
    try:
        module = definition_of(reference).names
        found, trees = [reference], []
        for code in found:  # the list grows as helpers turn up
            if isinstance(tree := definition_of(code).tree, ast.Lambda):
                return None
            trees.append(tree)
            for name in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]:
                helper = inspect.unwrap(module.get(name))  # type: ignore[arg-type]
                is_own = isinstance(helper, FunctionType) and helper.__globals__ is module
                if is_own and helper.__name__ == name and helper not in found:
                    found.append(helper)
    except ValueError:
        return None
    return _Original(trees, module)


def _places(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node that runs, with enough code around it to tell a reader where it is."""
    unread = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    for child in ast.iter_child_nodes(node):
        if child in unread or isinstance(child, ast.JoinedStr | ast.Raise | ast.Assert):
            continue
        is_small = isinstance(child, ast.Name | ast.Constant | ast.Attribute | ast.Slice)
        yield child, node if is_small else child
        yield from _places(child)


def _kin(tree: ast.FunctionDef) -> list[list[str]]:
    """Groups of names that a hand could confuse: annotated, unpacked or spelled alike."""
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


def _slips(node: ast.AST, kin: list[list[str]], module: dict[str, Any]) -> Iterator[ast.AST]:
    """What might have been written in place of this node."""
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            for operator in OPERATORS.get(type(node.op), []):
                yield _with(node, op=operator())
            if isinstance(node, ast.BinOp) and isinstance(node.op, ORDER_MATTERS):
                yield _with(node, left=node.right, right=node.left)
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                for operator in OPERATORS[type(op)]:
                    yield _with(node, ops=[*ops[:place], operator(), *ops[place + 1 :]])
        case ast.UnaryOp():
            yield node.operand
        case ast.IfExp():
            yield _with(node, body=node.orelse, orelse=node.body)
        case ast.Constant():
            yield from _near(node.value)
        case ast.Name(id=name, ctx=ast.Load()):
            others = [other for group in kin if name in group for other in group]
            for other in dict.fromkeys([*others, *_look_alikes(name)]):
                if other not in (name, "_"):
                    yield _with(node, id=other)
            if not others:
                yield from _near(module.get(name))
        case ast.Attribute():
            for other in _look_alikes(node.attr):
                yield _with(node, attr=other)
        case ast.Slice():
            yield _with(node, lower=node.upper, upper=node.lower)
            for field, bound in ast.iter_fields(node):
                if bound:
                    yield _with(node, **{field: None})
                    yield _with(node, **{field: ast.BinOp(bound, ast.Add(), ast.Constant(1))})
        case ast.Tuple() | ast.List():
            for items in _swaps(node.elts):
                yield _with(node, elts=items)
        case ast.Call():
            for arguments in _swaps(node.args):
                yield _with(node, args=arguments)
            for dropped in node.keywords:
                yield _with(node, keywords=[kept for kept in node.keywords if kept is not dropped])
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


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replaced(tree: Any, node: ast.AST, slip: ast.AST) -> Any:
    # deepcopy's memo says that `node` has been copied already, and that `slip` is the copy.
    return copy.deepcopy(tree, {id(node): slip})


def _difference(before: ast.AST, after: ast.AST) -> str:
    if isinstance(before, ast.Call) and isinstance(after, ast.Call):
        called = ast.unparse(before.func)
        kept = [ast.unparse(keyword) for keyword in after.keywords]
        for keyword in map(ast.unparse, before.keywords):
            if keyword not in kept and called == ast.unparse(after.func):
                return f"{called} without {keyword}"
    return " -> ".join(ast.unparse(node).strip().partition("\n")[0] for node in (before, after))


def _survives(part: Part, original: _Original, tree: ast.FunctionDef, seconds: float) -> bool:
    try:
        with limited_to(seconds):
            return part.accepts(original.rebuild(tree))
    except Endless:
        return False
