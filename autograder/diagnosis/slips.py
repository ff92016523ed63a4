"""Put the slips that students make into the reference, one at a time, and say each in words.

A wrong answer that behaves as one of these on every case has very likely made that slip.
"""

import ast
import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from types import CodeType
from typing import Any

from .rewrites import (
    ROUNDS,
    Original,
    call_of,
    changed,
    kin_of,
    places,
    read_original,
    regrouped,
    replaced,
    slips,
)

MOST_SLIPS = 500
MOST_ROUNDS = 300_000  # of all its loops together, after which a slip is taken to be endless
LONGEST_QUOTE = 24  # characters of the reference: enough to point at, too few to copy from
CONFUSED = [
    ("log", "log2", "log10"),
    ("mean", "nanmean", "median", "sum", "max", "first"),
    ("count", "size", "nunique", "sum"),
    ("nansum", "sum"),
    ("nanmedian", "median"),
    ("idxmax", "idxmin", "max", "argmax"),
    ("argmin", "min"),
    ("nlargest", "nsmallest", "head", "tail"),
    ("loc", "iloc"),
    ("ffill", "bfill", "interpolate"),
    ("plot", "scatter", "bar"),
    ("predict", "predict_proba"),
    ("transform", "fit_transform"),
    ("normal", "uniform"),
    ("t", "norm"),
    ("round", "int"),
    ("set", "list"),
    ("mean", "median", "most_frequent"),
    ("left", "inner", "outer", "right"),
    ("first", "last"),
    ("min", "max"),
]
ADDED_KEYWORDS: dict[str, list[tuple[str, Any]]] = {
    "enumerate": [("start", 1)],
    "choice": [("replace", False)],
    "sort_values": [("ascending", False)],
    "sorted": [("reverse", True)],
    **{name: [("ddof", 0), ("ddof", 1)] for name in ("std", "var")},
    **{name: [("axis", 0), ("axis", 1)] for name in ("mean", "sum", "min", "max")},
}
SIGNS = {ast.Add: "an addition", ast.Sub: "a subtraction", ast.Mult: "a multiplication"}
SIGNS |= {ast.Div: "a division", ast.Pow: "a power"}
Words = Callable[[], str]  # put off, since finding them is slow
Found = Iterator[tuple[ast.AST, str]]


class Slip:
    def __init__(self, original: Original, changes: Mapping[ast.AST, ast.AST], words: str):
        self._original, self._changes, self.words = original, changes, words

    @cached_property
    def _code(self) -> CodeType:
        trees = replaced(self._original.trees, self._changes)
        # Copied once more, since a slip shares nodes with the reference's own tree.
        return self._original.compiled(
            *(_LoopLimiter().visit(copy.deepcopy(each)) for each in trees)
        )

    def build(self) -> Callable[..., Any]:
        """Build the function afresh for each case, so that its loops are counted from zero."""
        return self._original.run(self._code)


def slips_of(reference: Any) -> list[Slip]:
    original = read_original(reference)
    if original is None or "site-packages" in original.module.get("__file__", ""):
        return []  # a student would learn nothing from a slip in a library's own code
    found = []
    for tree in original.trees:
        for words, everywhere in _without_a_keyword(tree):
            found.append(Slip(original, {tree: everywhere}, words))
        alike: dict[str, dict[ast.AST, ast.AST]] = defaultdict(dict)
        for node, slip, say in all_slips(tree, original.module):
            if words := say():
                found.append(Slip(original, {node: slip}, words))
                alike[words].setdefault(node, slip)
        # One misunderstanding often shows in several places.
        found += [Slip(original, each, words) for words, each in alike.items() if len(each) > 1]
    return found[:MOST_SLIPS]


def all_slips(tree: Any, module: dict[str, Any]) -> Iterator[tuple[ast.AST, ast.AST, Words]]:
    """Yield each node, what might be written in its place, and a function that says so in words."""
    kin = kin_of(tree)
    names = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
    texts = [n.value for n, _ in places(tree) if isinstance(n, ast.Constant) and _is_word(n.value)]
    for node, context in places(tree):
        for slip in slips(node, kin, module):
            yield node, slip, partial(_describe_slip, node, slip, context)
        for slip, words in _more_slips(node, names, texts):
            yield node, slip, partial(str, words)


def _more_slips(node: ast.AST, parameters: list[str], texts: list[Any]) -> Found:
    """Yield the slips that only the diagnosis tries. In the audit, most would only be noise."""
    match node:
        case ast.Call(func=called, args=arguments, keywords=keywords):
            name = _name(called)
            if isinstance(called, ast.Attribute):
                yield called.value, f"the `{name}` step is left out"
            if arguments:
                yield arguments[0], f"the `{name}` step is left out"
                yield from _moved_outside(node)
            if len(arguments) > 1:
                for argument in arguments:
                    rest = [other for other in arguments if other is not argument]
                    yield changed(node, args=rest), _left_out(argument, f"an argument of `{name}`")
            for keyword, value in ADDED_KEYWORDS.get(name, []):
                if keyword not in [given.arg for given in keywords]:
                    added = [*keywords, ast.keyword(keyword, ast.Constant(value))]
                    yield changed(node, keywords=added), f"`{name}` is given `{keyword}={value}`"
        case ast.BinOp(left=left, op=operator, right=right):
            step = SIGNS.get(type(operator), "a step")
            for kept in (left, right):
                yield kept, _in_place_of(kept, node) or f"{step} is left out"
            if isinstance(left, ast.BinOp) and isinstance(operator, ast.Div | ast.Mult | ast.Pow):
                yield regrouped(node, left), "a pair of brackets is left out"
            if isinstance(right, ast.BinOp):
                yield regrouped(node, right), "a pair of brackets is left out"
            if isinstance(operator, ast.Sub):
                yield call_of("abs", node), "a difference loses its sign, as with `abs`"
            if isinstance(operator, ast.Pow):
                yield call_of("abs", left), "an absolute value is taken in place of a power"
            if isinstance(operator, ast.Pow) and isinstance(left, ast.Call) and left.args:
                inside = changed(left, args=[changed(node, left=left.args[0]), *left.args[1:]])
                yield inside, f"the power is taken before `{_name(left.func)}`, not after"
        case ast.BoolOp(values=values):
            for kept in values:
                yield kept, "a condition is left out"
        case ast.IfExp(body=body, orelse=otherwise):
            for kept in (body, otherwise):
                yield kept, "a special case is not handled"
        case ast.If(orelse=otherwise):
            yield changed(node, test=ast.Constant(False)), "a special case is not handled"
            yield changed(node, test=ast.Constant(True)), "a condition is left out"
        case ast.comprehension(ifs=[_, *_]):
            yield changed(node, ifs=[]), "a condition is left out"
        case ast.Assign() | ast.AugAssign() | ast.Expr(value=ast.Call()):
            name = next((_name(n.func) for n in ast.walk(node) if isinstance(n, ast.Call)), "")
            yield ast.Pass(), f"the `{name}` step is left out" if name else "a step is left out"
        case ast.List(elts=items, ctx=ast.Load()) if len(items) > 1:
            for item in items:
                rest = [other for other in items if other is not item]
                yield changed(node, elts=rest), _left_out(item, "an entry of a list")
        case ast.Subscript(value=whole, ctx=ast.Load()):
            yield whole, _in_place_of(whole, node) or "all is used, where only a part should be"
        case ast.Attribute(attr=name):
            for other in _confused_with(name):
                yield changed(node, attr=other), f"`{other}` is used in place of `{name}`"
        case ast.Name(id=name, ctx=ast.Load()):
            for other in [
                *_confused_with(name),
                *(p for p in parameters if p not in (name, "self")),
            ]:
                yield changed(node, id=other), f"`{other}` is used in place of `{name}`"
        case ast.Constant(value=text) if _is_word(text):
            for other in dict.fromkeys([*_confused_with(str(text)), *texts[:6]]):
                if other != text:
                    yield ast.Constant(other), f"`{other!r}` is used in place of `{text!r}`"


def _without_a_keyword(tree: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Leave a repeated keyword, such as `axis=0`, out of every call, as students tend to.

    Unlike the other slips that are made in several places, this reaches calls inside calls.
    """
    keywords = Counter(ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.keyword))
    for keyword in (k for k, count in keywords.items() if count > 1 and len(k) <= LONGEST_QUOTE):
        slip = copy.deepcopy(tree)
        for node in ast.walk(slip):
            if isinstance(node, ast.Call):
                node.keywords = [kept for kept in node.keywords if ast.unparse(kept) != keyword]
        yield f"`{keyword}` is left out", slip


def _moved_outside(call: ast.Call) -> Found:
    """Swap a call with the step inside it, as in `sum(x) ** 2` for `sum(x ** 2)`."""
    inner = call.args[0]
    if isinstance(inner, ast.Call) and inner.args and _name(inner.func) != _name(call.func):
        first = changed(call, args=[inner.args[0], *call.args[1:]])
        words = f"`{_name(call.func)}` comes before `{_name(inner.func)}`, not after"
        yield changed(inner, args=[first, *inner.args[1:]]), words
    if isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Pow):
        first = changed(call, args=[inner.left, *call.args[1:]])
        yield (
            changed(inner, left=first),
            f"the power is taken after `{_name(call.func)}`, not before",
        )


def _describe_slip(node: ast.AST, slip: ast.AST, context: ast.AST) -> str:
    """Put one of the audit's slips into words, or return "" if there are none for it."""
    if isinstance(context, ast.Compare) and isinstance(context.ops[0], ast.Eq | ast.NotEq):
        sides = [context.left, *context.comparators]
        if any(isinstance(side, ast.Constant) and side.value == 0 for side in sides):
            return "a special case is not handled"  # however the test for zero is spoiled
    if isinstance(node, ast.Call) and isinstance(slip, ast.Call) and slip.func is node.func:
        dropped = [keyword for keyword in node.keywords if keyword not in slip.keywords]
        if dropped:
            return _left_out(dropped[0], f"`{dropped[0].arg}`")
        return f"two arguments of `{_name(node.func)}` are swapped"
    if isinstance(node, ast.Attribute) and isinstance(slip, ast.Attribute):
        return f"`{slip.attr}` is used in place of `{node.attr}`"
    if words := _in_place_of(replaced(context, {node: slip}), context) or _in_place_of(slip, node):
        return words
    if isinstance(node, ast.BinOp) and isinstance(slip, ast.BinOp) and slip.left is node.right:
        return f"the two sides of {SIGNS.get(type(node.op), 'an operation')} are swapped"
    if isinstance(node, ast.Call):
        return f"the `{_name(node.func)}` step is left out"
    signs = [_sign(each) for each in (slip, node)]
    return "`{}` is used in place of `{}`".format(*signs) if all(signs) else ""


def _sign(node: ast.AST) -> str:
    blank = ast.Name("_")
    if isinstance(node, ast.Compare):
        return ast.unparse(ast.Compare(blank, node.ops, [blank] * len(node.ops))).strip("_ ")
    if isinstance(node, ast.BinOp | ast.AugAssign):
        return ast.unparse(ast.BinOp(blank, node.op, blank)).strip("_ ")
    if isinstance(node, ast.BoolOp):
        return ast.unparse(changed(node, values=[blank, blank])).strip("_ ")
    return ""


def _in_place_of(slip: ast.AST, node: ast.AST) -> str:
    wrong, right = ast.unparse(slip), ast.unparse(node)
    is_short = max(len(wrong), len(right)) <= LONGEST_QUOTE and "\n" not in right
    return f"`{wrong}` is used in place of `{right}`" if is_short else ""


def _left_out(node: ast.AST, otherwise: str) -> str:
    text = ast.unparse(node)
    subject = f"`{text}`" if len(text) <= LONGEST_QUOTE else otherwise
    return f"{subject} is left out"


def _name(called: ast.AST) -> str:
    return str(getattr(called, "attr", None) or getattr(called, "id", "a call"))


def _confused_with(name: str) -> list[str]:
    return list(
        {other: None for group in CONFUSED if name in group for other in group if other != name}
    )


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_QUOTE and " " not in value


class _LoopLimiter(ast.NodeTransformer):
    """Make each loop count its rounds. A signal could not stop one outside the main thread."""

    def visit_While(self, node: Any) -> ast.AST:
        count = f"{ROUNDS}[0] += 1\nif {ROUNDS}[0] > {MOST_ROUNDS}: raise TimeoutError"
        node.body = [*ast.parse(count).body, *node.body]
        return self.generic_visit(node)

    visit_For = visit_While
