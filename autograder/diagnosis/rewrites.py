"""This catalogue lists what might be written in place of a piece of code.

The audit puts `slips` into a reference, to see whether its cases notice. The diagnosis tries
`rewrites_of` on a student's own code, to see whether one of them mends it.
"""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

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
FORGOTTEN_CALLS = ("sorted", "set", "abs", "__import__('numpy').sqrt")
FORGOTTEN_METHODS = ("lower", "dropna", "sort_index", "copy")
ONE = ast.Constant(1)


def rewrites_of(definition: Any) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each node of a function or a class, with each thing that might take its place."""
    kin, nodes = kin_of(definition), [node for node, _ in places(definition)]
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg) and node.arg != "self"]
    texts = [
        node.value for node in nodes if isinstance(node, ast.Constant) and _is_word(node.value)
    ]
    for node in nodes:
        for new in (*slips(node, kin, {}), *_rarer_slips(node, parameters, texts)):
            yield node, new
    yield from _other_halves(nodes)
    yield from _forgotten_steps(definition)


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


def _rarer_slips(node: ast.AST, parameters: list[str], texts: list[Any]) -> Iterator[ast.AST]:
    """Yield the slips that only the diagnosis tries. In the audit, most would only be noise."""
    match node:
        case ast.Call():
            yield from _slips_in_a_call(node)
        case ast.BinOp(left=left, op=operator, right=right):
            yield from (left, right)
            yield from regroupings(node)
            if isinstance(operator, ast.Sub):
                yield _call_of("abs", node)
            if isinstance(operator, ast.Pow):
                yield _call_of("abs", left)
            if isinstance(operator, ast.Pow) and isinstance(left, ast.Call) and left.args:
                yield changed(left, args=[changed(node, left=left.args[0]), *left.args[1:]])
        case ast.BoolOp(values=values):
            yield from values
        case ast.IfExp(body=body, orelse=otherwise):
            yield from (body, otherwise)
        case ast.Assign() | ast.AugAssign():
            yield ast.Pass()
        case ast.List(elts=items, ctx=ast.Load()) if len(items) > 1:
            yield from (changed(node, elts=rest) for rest in _without_one(items))
        case ast.Subscript(value=whole, ctx=ast.Load()):
            yield whole
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in _confused_with(name))
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (changed(node, id=other) for other in (*_confused_with(name), *parameters))
        case ast.Constant(value=str(text)) if _is_word(text):
            yield from (ast.Constant(other) for other in (*_confused_with(text), *texts[:6]))


def _slips_in_a_call(call: ast.Call) -> Iterator[ast.AST]:
    if isinstance(call.func, ast.Attribute):
        yield call.func.value
    name = ast.unparse(call.func).rpartition(".")[2]
    for keyword, value in ADDED_KEYWORDS.get(name, []):
        if keyword not in [given.arg for given in call.keywords]:
            yield changed(
                call, keywords=[*call.keywords, ast.keyword(keyword, ast.Constant(value))]
            )
    if not call.args:
        return
    inner, *others = call.args
    yield inner
    if others:
        yield from (changed(call, args=rest) for rest in _without_one(call.args))
    # The call changes places with the step inside it, as in `sum(x) ** 2` for `sum(x ** 2)`.
    if isinstance(inner, ast.Call) and inner.args:
        yield changed(inner, args=[changed(call, args=[inner.args[0], *others]), *inner.args[1:]])
    if isinstance(inner, ast.Call) and isinstance(method := inner.func, ast.Attribute):
        yield changed(
            inner, func=changed(method, value=changed(call, args=[method.value, *others]))
        )
    if isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Pow):
        yield changed(inner, left=changed(call, args=[inner.left, *others]))


def _other_halves(nodes: list[ast.AST]) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield calls with both arguments replaced, as in `fit(X_train, y_train)` for `fit(X, y)`."""
    splits = [n.elts for n in nodes if isinstance(n, ast.Tuple) and isinstance(n.ctx, ast.Store)]
    pairs = [pair for names in splits if len(names) == 4 for pair in combinations(names, 2)]
    for node in nodes:
        match node:
            case ast.Call(args=[ast.Name(), ast.Name()]):
                yield from ((node, changed(node, args=list(pair))) for pair in pairs)


def _forgotten_steps(definition: ast.AST) -> Iterator[tuple[ast.AST, Any]]:
    """Yield rewrites that add a step, since a slip only ever takes one away."""
    nodes: list[Any] = [node for node, _ in places(definition)]
    parameters = [n.arg for n in nodes if isinstance(n, ast.arg) and n.arg != "self"]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    own = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
    settings = list(dict.fromkeys(map(ast.unparse, own)))[:2]  # such as `self.k`
    lengths = [_call_of("len", ast.Name(name)) for name in parameters[:2]]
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
                if isinstance(count, ast.BinOp):  # such as `n - 1`, where `n` counts something else
                    yield from ((count, changed(count, left=length)) for length in lengths)
            case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
                yield node, ast.BinOp(left, ast.BitAnd(), right)
            case ast.Constant(value=0):
                yield node, _call_of("float", ast.Constant("nan"))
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
        yield from (_call_of(name, value) for name in FORGOTTEN_CALLS)
        yield from (_method(value, name) for name in FORGOTTEN_METHODS)
        yield from _off_by_one(value)
        yield from (ast.BinOp(value, ast.Div(), length) for length in lengths[:1])
        yield ast.Attribute(value, "T")
        yield _call_of("min", ONE, value)


def _off_by_one(value: ast.expr) -> list[ast.expr]:
    return [ast.BinOp(value, sign, ONE) for sign in (ast.Add(), ast.Sub())]


def _method(value: ast.expr, name: str) -> ast.Call:
    return ast.Call(ast.Attribute(value, name), [], [])


def _confused_with(name: str) -> list[str]:
    return [other for group in CONFUSED if name in group for other in group if other != name]


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 24 and " " not in value


def _without_one(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    return ([*items[:place], *items[place + 1 :]] for place in range(len(items)))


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


def _call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name), list(arguments), [])


def regroupings(whole: ast.BinOp) -> Iterator[ast.AST]:
    """Yield the same terms with the brackets moved, as in `a / (b + c)` for `a / b + c`."""
    if isinstance(inner := whole.left, ast.BinOp):
        yield changed(inner, right=changed(whole, left=inner.right))
    if isinstance(inner := whole.right, ast.BinOp):
        yield changed(inner, left=changed(whole, right=inner.left))
