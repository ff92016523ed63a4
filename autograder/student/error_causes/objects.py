"""These rules explain errors with Python's own numbers, text, lists and dicts."""

import ast

import numpy as np

from autograder.words import counted

from ..values import show
from .failure import (
    UNKNOWN,
    Failure,
    explains,
    is_array,
    is_number,
    near_miss,
    one_item_at_a_time,
    operand_text,
    package_of,
    text,
)
from .variables import described


@explains(r"^TypeError: .*(?:bitwise_xor|for \^:|'r?xor_?')")
def caret_for_a_power(failure: Failure) -> str | None:
    exponent = failure.value(failure.operands[1])
    if isinstance(failure.node.op, ast.BitXor) and np.asarray(exponent).dtype != bool:
        return "In Python, a power is written `**`. `^` means something else."
    return None


@explains(
    r"^(?:Type|Index)Error: (?:.*'([\w.]+)'.* (?:is not iterable|is not subscriptable|has no len)"
    r"|cannot unpack non-iterable|invalid index to scalar)"
)
def one_number_for_many(failure: Failure, _: str | None) -> str | None:
    if isinstance(failure.node, ast.Tuple) and isinstance(failure.path[1], ast.For):
        items = failure.path[1].iter
        if all(map(is_number, np.asarray(failure.value(items)))):
            if len(failure.node.elts) == 2:
                return one_item_at_a_time(items)
            return (
                f"Each item of `{text(items)}` is one number, "
                "which cannot be split among several names."
            )
    operand = failure.operands[0]
    value, it = failure.value(operand), text(operand)
    if not failure.is_direct or (isinstance(failure.node, ast.Call) and len(failure.operands) > 1):
        return None
    if (
        isinstance(failure.node, ast.Tuple)
        and isinstance(operand, ast.Call)
        and "NoneType" not in failure.words
    ):
        return f"`{text(operand.func)}` gives one value, which cannot be split among several names."
    if not is_number(value) or isinstance(failure.node, ast.Compare):
        return None
    if isinstance(failure.node, ast.For | ast.ListComp | ast.GeneratorExp) and type(value) is int:
        return f"`{it}` is a single number. To count up to it, loop over `range({it})`."
    return f"`{it}` is the single number {show(value)} here, and not a list of values."


@explains(r"^IndexError: (?:.*index out of range|index -?\d+ is out of bounds|single positional)")
def past_the_end(failure: Failure) -> str | None:
    if not isinstance(failure.node, ast.Subscript):
        return None
    owner, index = failure.operands
    if isinstance(owner, ast.Attribute) and owner.attr == "iloc":
        owner = owner.value
    items, place, it = failure.value(owner), failure.value(index), text(owner)
    if isinstance(place, tuple) and all(isinstance(p, int | np.integer | slice) for p in place):
        for axis, noun in enumerate(("row", "column") if items.ndim == 2 else ()):
            size = items.shape[axis]
            if not isinstance(place[axis], slice) and not -size <= place[axis] < size:
                return (
                    f"`{it}` has {counted(size, noun)}, numbered from 0, "
                    f"so it has no {noun} {place[axis]}."
                )
    if not isinstance(place, int | np.integer) or -len(items) <= place < len(items):
        return None
    if isinstance(owner, ast.Attribute) and owner.attr == "shape":
        dimensions = counted(len(items), "dimension")
        return f"`{text(owner.value)}` has shape {items}, which is only {dimensions}."
    if not len(items):
        grows = type(items) is list and isinstance(failure.node.ctx, ast.Store)
        return f"`{it}` is empty here." + (" A list grows with `.append(...)`." if grows else "")
    asked = "" if isinstance(index, ast.Constant) else f", but `{text(index)}` is {place}"
    return (
        f"`{it}` has length {len(items)}, so its positions run from 0 to {len(items) - 1}{asked}."
    )


@explains(
    r"^(?:Type|Index)Error: (?:.*indices must be integers|only integers, slices"
    r"|'[\w.]*float\d*' object cannot be interpreted as an integer)"
)
def not_a_position(failure: Failure) -> str | None:
    places = failure.operands
    if isinstance(failure.node, ast.Subscript):
        owner, index = places
        items, place = failure.value(owner), failure.value(index)
        if type(items) is list and isinstance(place, tuple):
            return (
                f"`{text(owner)}` is a list, which takes one index at a time. "
                "An array takes several."
            )
        if isinstance(items, np.ndarray | list) and isinstance(place, str):
            kind = "a list" if type(items) is list else "a NumPy array"
            return (
                f"`{text(owner)}` is {kind}, "
                f"which has positions and no names such as {show(place)}."
            )
        places = [index]
        if isinstance(index, ast.Slice):
            places = [end for end in (index.lower, index.upper) if end]
    floats = [node for node in places if isinstance(failure.value(node), float)]
    if len(floats) != 1:
        return None
    found = f"`{text(floats[0])}` is the float {show(failure.value(floats[0]))}"
    match failure.source_of(floats[0]):
        case ast.BinOp(op=ast.Div()):
            return f"{found}, since `/` always gives one. `//` gives a whole number."
        case ast.BinOp(op=ast.Mult()):
            return f"{found}, and a whole number is needed here. `int(...)` makes one."
    return f"{found}, and a whole number is needed here."


@explains(r"^IndexError: arrays used as indices must be of integer")
def values_for_positions(failure: Failure) -> str | None:
    index = failure.operands[1]
    for node in getattr(index, "elts", [index]):
        value = failure.value(node)
        if is_array(value) and value.size and value.dtype.kind == "f":
            found = f"Positions are whole numbers, but `{text(node)}` holds floats."
            match failure.source_of(node):
                case ast.Call(ast.Attribute(_, "max" | "min" as name)):
                    return f"{found} `{name}` gives the values, and `arg{name}` their positions."
    return None


@explains(r"^TypeError: (?:only .* arrays can be converted to Python|cannot convert the series)")
def many_for_one_number(failure: Failure) -> str | None:
    function = failure.value(failure.node.func)
    if len(failure.operands) == 1 and (function in (int, float) or package_of(function) == "math"):
        return (
            f"`{text(failure.node.func)}` takes one number, "
            f"but `{text(failure.operands[0])}` is a whole array."
        )
    return None


@explains(
    r"^TypeError: (?:unsupported operand|can only concatenate|can't multiply"
    r"|'[<>]=?' not supp|bad operand)"
)
def operands_of_other_kinds(failure: Failure) -> str | None:
    if not failure.is_direct or isinstance(failure.node, ast.Call):
        return None
    values = [failure.value(operand) for operand in failure.operands]
    if not all(type(value) in (list, str) or is_number(value) for value in values):
        return None
    for operand, value in zip(failure.operands, values, strict=True):
        it = text(operand)
        if type(value) is list and str not in map(type, values):
            if isinstance(getattr(failure.node, "op", None), ast.Add):
                return f"`{it}` is a list, and `+` can join a list only to another list."
            if is_number(values[0]):  # `total / items` may lack a `len` just as well
                return f"`{it}` is a whole list, which cannot be combined with a number."
            return f"`{it}` is a list, which does not work entry by entry. `np.array({it})` does."
        if type(value) is str and any(map(is_number, values)):
            if isinstance(operand, ast.Constant):
                return f"The quotes make `{it}` text, which cannot be combined with a number."
            return f"`{it}` is the text {show(value)}, which cannot be combined with a number."
    return None


@explains(r"^TypeError: only integer scalar arrays can be converted to a scalar index")
def array_for_one_position(failure: Failure) -> str | None:
    first = failure.operands[0]
    if isinstance(failure.node, ast.Subscript) and type(failure.value(first)) is list:
        it = text(first)
        return f"`{it}` is a list, which takes one position at a time. `np.array({it})` takes many."
    if failure.called == "concatenate" and len(failure.node.args) == 2:
        both = ", ".join(map(text, failure.node.args))
        return f"`concatenate` takes its arrays in one list: `[{both}]`."
    return None


@explains(r"^TypeError: (?:only integer scalar arrays|.* cannot be interpreted as an integer)")
def many_for_a_count(failure: Failure) -> str | None:
    (given,) = failure.operands
    value, it = failure.value(given), text(given)
    if failure.called != "range" or not (is_array(value) or type(value) in (list, tuple)):
        return None
    found = f"`range` needs one whole number, but `{it}` is {described(value)}."
    loop = failure.path[1]
    if getattr(loop, "iter", None) is not failure.node or np.ndim(value) != 1:
        return found
    # What the loop does with its variable shows whether positions or items were meant.
    name = loop.target.id
    whole = loop if isinstance(loop, ast.For) else failure.path[2]
    picks = [n for n in ast.walk(whole) if isinstance(n, ast.Subscript) and _reads(n.slice, name)]
    if any(text(pick.value).removesuffix(".iloc") == it for pick in picks):
        return f"{found} Its positions are `range(len({it}))`."
    if not picks and _reads(whole, name):
        return f"{found} A loop over its items needs no `range`: `for {name} in {it}`."
    return found


def _reads(code: ast.AST, name: str) -> bool:
    names = (node for node in ast.walk(code) if isinstance(node, ast.Name))
    return any(node.id == name and isinstance(node.ctx, ast.Load) for node in names)


@explains(r"^ZeroDivisionError")
def divided_by_zero(failure: Failure) -> str | None:
    if failure.is_direct and isinstance(failure.node.op, ast.Div | ast.FloorDiv | ast.Mod):
        match failure.operands[1]:
            case ast.Call(ast.Name("len"), [items]):
                return f"`{text(items)}` is empty here, so this divides by 0."
            case divisor if not isinstance(divisor, ast.Constant):
                return f"`{text(divisor)}` is 0 here."
    return None


@explains(r"^ValueError: (?:.* empty (?:sequence|iterable)|.*argument is empty|zero-size array)")
def nothing_to_pick_from(failure: Failure) -> str | None:
    for operand in [*failure.operands[:1], getattr(failure.node.func, "value", None)]:
        value = failure.value(operand)
        if operand and hasattr(value, "__len__") and not len(value):
            return (
                f"`{text(operand)}` is empty here, so `{failure.called}` has nothing to pick from."
            )
    return None


@explains(r"^KeyError")
def missing_key(failure: Failure) -> str | None:
    if not (failure.is_direct and isinstance(failure.node, ast.Subscript)):
        return None
    owner, index = failure.operands
    items, key, it = failure.value(owner), failure.error.args[0], operand_text(owner)
    if items is UNKNOWN or not isinstance(items, dict):
        return None
    line = failure.around(ast.stmt)
    targets = [line.target] if isinstance(line, ast.AugAssign) else getattr(line, "targets", [])
    if text(failure.node) in map(text, targets):
        return (
            f"`{it}` has no entry for {show(key)} yet, so there is nothing to build on. "
            f"`{it}.get({text(index)}, ...)` takes a value to start from."
        )
    is_typed = isinstance(index, ast.Constant) and isinstance(key, str)
    if is_typed and (meant := near_miss(key, items)):
        return f"`{it}` has no key {show(key)}, but it has {show(meant)}. Did you mean that?"
    return f"`{it}` has no key {show(key)}. Its keys are {show(list(items))}."


@explains(r"^TypeError: '(tuple|str)' object does not support item assignment")
def cannot_be_changed(failure: Failure, kind: str) -> str | None:
    if failure.is_direct and isinstance(failure.node, ast.Subscript):
        it, noun = text(failure.node.value), "a tuple" if kind == "tuple" else "text"
        return f"`{it}` is {noun}, which cannot be changed. `list({it})` makes a copy that can."
    return None
