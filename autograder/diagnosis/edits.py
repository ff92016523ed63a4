"""Make small edits to a student's own code, one of which might make a wrong answer right."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple, cast

from .misreadings import TEACHINGS, misreadings_in
from .rewrites import changed, rewrites_of

LOOPS = (ast.For, ast.While)
IN_THE_LOOP = "Your `return` is inside the loop, so the loop ends in its first round."
NOT_KEPT = "This line makes a new value, but does not keep it. Assign the value to a name."
BEFORE_THE_LOOP = "You set this once, before the loop, but each round needs to start afresh."
SET_BACK = "You set this back in every round, so the earlier rounds are lost. Set it only once."
OVERWRITTEN = "This line replaces the old value, where it should add to it."
ELIF = "Python skips an `elif` whenever the test above it holds, but here both can hold."
ORDER = "This line runs too early. It needs the line below it to run first."
ARGUMENTS = "Check the order of this call's arguments. Another order gives the right results."


class Edit(NamedTuple):
    at: Any  # the node to point the student to
    changes: Sequence[tuple[ast.AST, Any]]  # each node, and what takes its place
    id: str = ""  # with `teaching`, if the edit mends a mistake that has a name
    teaching: str = ""  # without an id, it is shown only if no other kind of edit mends the answer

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
    kinds = (_line_edits, _misreading_edits, _argument_edits, _expression_edits)
    for edit in [edit for edits_of in kinds for edit in edits_of(tree)]:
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


def _misreading_edits(tree: ast.Module) -> Iterator[Edit]:
    alike: dict[str, list[tuple[ast.AST, Any]]] = defaultdict(list)
    for id, node, new in misreadings_in(tree):
        yield Edit(node, [(node, new)], id, TEACHINGS[id])
        alike[id].append((node, new))
    for id, changes in alike.items():
        yield Edit(changes[0][0], changes, id, TEACHINGS[id])


def _argument_edits(tree: ast.Module) -> Iterator[Edit]:
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and 2 <= len(call.args) <= 4:
            for order in permutations(call.args):
                yield Edit(call, [(call, changed(call, args=list(order)))], teaching=ARGUMENTS)


def _expression_edits(tree: ast.Module) -> Iterator[Edit]:
    alike: dict[tuple[str, str], list[tuple[ast.AST, Any]]] = defaultdict(list)
    for node, new in (pair for definition in tree.body for pair in rewrites_of(definition)):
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
