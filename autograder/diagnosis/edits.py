"""Make small edits to a student's own code, one of which might make a wrong answer right."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from .rewrites import call_of, changed, places, regrouped
from .slips import all_slips

LOOPS = (ast.For, ast.While)
FORGOTTEN_CALLS = ("sorted", "set", "abs", "__import__('numpy').sqrt")
FORGOTTEN_METHODS = ("lower", "dropna", "sort_index", "copy")
ONE = ast.Constant(1)
IN_THE_LOOP = "`return` is inside the loop, so the loop ends in its first round."
NOT_KEPT = "A new value is made, but not kept. Assign it to a name."
BEFORE_THE_LOOP = "A value is set once, before a loop, but has to be set anew in each round."
SET_BACK = "A value is set back in each round of a loop, but has to be set once, before it."
OVERWRITTEN = "A value is replaced, where it should be added to."
ELIF = "An `elif` is skipped whenever the test above it holds, but here both can hold."
ORDER = "Two lines are in the wrong order."


class Edit(NamedTuple):
    at: Any  # the node to point the student to
    changes: Sequence[tuple[ast.AST, Any]]  # each node, and what takes its place
    id: str = ""  # with `teaching`, if the edit mends a mistake that has a name
    teaching: str = ""

    @property
    def line(self) -> int:
        """Return the line to point to, which in a chain of calls may not be the chain's first."""
        end_of_name = self.at.func.end_lineno if isinstance(self.at, ast.Call) else None
        return int(end_of_name or self.at.lineno)


Versions = Iterator[tuple[Edit, str]]  # each edit, with the code that it gives


def edited_versions(tree: ast.Module) -> Versions:
    """Yield each edit with the code that it gives, starting with the most telling edits."""
    slots: dict[ast.AST, tuple[Any, Any]] = {}
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                slots |= {v: (value, n) for n, v in enumerate(value) if isinstance(v, ast.AST)}
            elif isinstance(value, ast.AST):
                slots[value] = vars(parent), field
    seen = {ast.unparse(tree)}
    for edit in [*_line_edits(tree), *_expression_edits(tree)]:
        # The tree is changed and put back, since copying it would take most of the time.
        for node, new in edit.changes:
            holder, key = slots[node]
            holder[key] = new
        source = ast.unparse(tree)
        for node, _ in edit.changes:
            holder, key = slots[node]
            holder[key] = node
        if source not in seen:
            seen.add(source)
            yield edit, source


def _line_edits(tree: ast.Module) -> Iterator[Edit]:
    blocks = [getattr(node, field, []) for node in ast.walk(tree) for field in ("body", "orelse")]
    for block in (block for block in blocks if isinstance(block, list)):
        for place, line in enumerate(block):
            if isinstance(line, LOOPS):
                yield from _loop_edits(line, block[:place])
            match line:
                case ast.Expr(value=ast.Call() as call):
                    for target in _likely_targets(call):
                        kept = ast.copy_location(ast.Assign([target], call), line)
                        yield Edit(line, [(line, kept)], "result-not-kept", NOT_KEPT)
                case ast.Assign(targets=[target], value=value) if not _starts_a_count(line):
                    adding = ast.AugAssign(cast(Any, target), ast.Add(), value)
                    yield Edit(line, [(line, adding)], "overwritten", OVERWRITTEN)
                case ast.If(orelse=[ast.If() as other]):
                    apart = [changed(line, orelse=[]), other]
                    yield Edit(other, [(line, apart)], "elif-for-if", ELIF)
            if place:
                above = block[place - 1]
                yield Edit(above, [(above, line), (line, above)], "lines-swapped", ORDER)


def _loop_edits(loop: ast.For | ast.While, above: Sequence[ast.stmt]) -> Iterator[Edit]:
    first, last, gone = loop.body[0], loop.body[-1], ast.Pass()
    if isinstance(last, ast.Return):
        after = [changed(loop, body=[*loop.body[:-1], gone]), last]
        yield Edit(last, [(loop, after)], "return-in-loop", IN_THE_LOOP)
    for line in above:
        if isinstance(line, ast.Assign):
            yield Edit(line, [(first, [line, first])], "set-before-loop", BEFORE_THE_LOOP)
    counters = [line for line in above if _starts_a_count(line)]
    if len(counters) > 1:
        yield Edit(counters[0], [(first, [*counters, first])], "set-before-loop", BEFORE_THE_LOOP)
    for line in filter(_starts_a_count, loop.body):
        yield Edit(line, [(loop, [line, loop]), (line, gone)], "set-inside-loop", SET_BACK)


def _starts_a_count(line: ast.stmt) -> bool:
    return isinstance(line, ast.Assign) and ast.unparse(line.value) in ("0", "0.0", "[]", "{}")


def _likely_targets(call: ast.Call) -> list[Any]:
    """List what the call may have been meant to change, such as `x` in `x.f().g()` or in `f(x)`."""
    start: Any = call
    while isinstance(start, ast.Call | ast.Attribute):
        start = start.func if isinstance(start, ast.Call) else start.value
    return [node for node in (start, *call.args[:1]) if isinstance(node, ast.Name | ast.Subscript)]


def _expression_edits(tree: ast.Module) -> Iterator[Edit]:
    alike: dict[tuple[str, str], list[tuple[ast.AST, Any]]] = defaultdict(list)
    undone, added = [], []
    for definition in tree.body:
        undone += [(node, slip) for node, slip, _ in all_slips(definition, {})]
        added += list(_forgotten_steps(definition))
    for node, new in [*undone, *added]:
        if isinstance(node, ast.expr | ast.AugAssign | ast.Assign):
            yield Edit(node, [(node, new)])
            alike[_difference(node, new)].append((node, new))
    # One misunderstanding often shows in several places.
    for changes in alike.values():
        one_for_each_node = list(dict(changes).items())
        if len(one_for_each_node) > 1:
            yield Edit(one_for_each_node[0][0], one_for_each_node)


def _difference(node: Any, new: Any) -> tuple[str, str]:
    if isinstance(node, ast.Attribute) and isinstance(new, ast.Attribute):
        return node.attr, new.attr
    if isinstance(node, ast.BinOp) and isinstance(new, ast.BinOp) and node.op is not new.op:
        return type(node.op).__name__, type(new.op).__name__
    return ast.unparse(node), ast.unparse(new)


def _forgotten_steps(definition: ast.AST) -> Iterator[tuple[ast.AST, Any]]:
    """Yield edits that add a step which tends to be forgotten.

    The slips of a reference cannot supply these, since a slip only ever takes a step away.
    """
    nodes: list[Any] = [node for node, _ in places(definition)]
    parameters = [n.arg for n in nodes if isinstance(n, ast.arg) and n.arg != "self"]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    own = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
    settings = list(dict.fromkeys(map(ast.unparse, own)))[:2]  # such as `self.k`
    lengths = [call_of("len", ast.Name(name)) for name in parameters[:2]]
    for node in nodes:
        match node:
            case ast.Call(func=ast.Name(id="range"), args=limits):
                for limit in limits:
                    yield from ((limit, new) for new in (*_off_by_one(limit), *lengths))
            case ast.Slice(lower=ast.expr() as lower, upper=ast.expr() as upper):
                yield node, changed(node, lower=_off_by_one(lower)[1], upper=_off_by_one(upper)[1])
            case ast.Slice(lower=ast.UnaryOp(operand=count), upper=None):
                yield node, changed(node, lower=None, upper=count)
            case ast.BinOp(op=ast.Div() | ast.FloorDiv(), right=count):
                yield from (
                    (node, changed(node, right=new)) for new in (*_off_by_one(count), *lengths)
                )
                yield node, _off_by_one(node)[0]
            case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
                yield node, ast.BinOp(left, ast.BitAnd(), right)
            case ast.Constant(value=0):
                yield node, call_of("float", ast.Constant("nan"))
        if isinstance(node, ast.BinOp):
            sides = [side for side in (node.left, node.right) if isinstance(side, ast.BinOp)]
            yield from ((node, regrouped(node, side)) for side in sides)
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield from ((node, ast.Name(name)) for name in settings)
        match node:
            case ast.Return(value=value) | ast.Assign(value=value) | ast.For(iter=value) if value:
                yield from ((value, new) for new in _with_a_step(value, lengths))
            case ast.Call(func=ast.Attribute(value=value, attr="split" | "findall")):
                yield value, _method(value, "lower")
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            is_own = node.id in stored or node.id in parameters
            if is_own:
                yield from ((node, ast.Name(name)) for name in dict.fromkeys(stored))


def _with_a_step(value: ast.expr, lengths: Sequence[ast.expr]) -> Iterator[ast.AST]:
    if not isinstance(value, ast.Constant | ast.Tuple | ast.Dict):
        yield from (call_of(name, value) for name in FORGOTTEN_CALLS)
        yield from (_method(value, name) for name in FORGOTTEN_METHODS)
        yield from _off_by_one(value)
        yield from (ast.BinOp(value, ast.Div(), length) for length in lengths[:1])
        yield ast.Attribute(value, "T")
        yield call_of("min", ONE, value)


def _off_by_one(value: ast.expr) -> list[ast.expr]:
    return [ast.BinOp(value, sign, ONE) for sign in (ast.Add(), ast.Sub())]


def _method(value: ast.expr, name: str) -> ast.Call:
    return ast.Call(ast.Attribute(value, name), [], [])
