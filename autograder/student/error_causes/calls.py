"""These rules explain a call that went wrong, a call that is missing, and a result of None."""

import ast
import builtins
import dis
import inspect
from types import FunctionType
from typing import Any

import numpy as np

from autograder.words import counted

from ..values import show
from .failure import (
    UNKNOWN,
    Failure,
    Unknown,
    explains,
    is_array,
    is_data,
    is_number,
    is_pandas,
    near_miss,
    one_item_at_a_time,
    operand_text,
    package_of,
    text,
)
from .variables import described

IN_PLACE = ("sort", "append", "extend", "reverse", "insert", "remove", "update", "add", "shuffle")


@explains(r"^TypeError: '([\w.]+)' object is not callable")
def not_a_function(failure: Failure, kind: str) -> str | None:
    callee = failure.node.func
    value, it = failure.value(callee), text(callee)
    if not failure.is_direct or value is None or kind == "NoneType":
        return None
    given = [failure.value(argument) for argument in failure.node.args]
    picks = bool(given) and all(_can_pick(value, key) for key in given)
    is_arithmetic = isinstance(callee, ast.BinOp) and not (is_array(value) and picks)
    if len(given) == 1 and (is_arithmetic or isinstance(callee, ast.Constant) and is_number(value)):
        return f"Python needs a `*` to multiply: `{operand_text(callee)} * (...)`."
    if isinstance(callee, ast.Name) and value is not UNKNOWN:
        outer = failure.notebook.get(it)
        if (hasattr(builtins, it) or callable(outer)) and not callable(value):
            return (
                f"A variable called `{it}` hides the function `{it}`. "
                "Give the variable another name."
            )
        if is_number(value):
            return (
                f"`{it}` is the number {show(value)} here, so it cannot be called like a function."
            )
    if (
        isinstance(callee, ast.Attribute)
        and not failure.node.args
        and is_data(failure.value(callee.value))
    ):
        return f"`{it}` is a value and not a method, so it takes no brackets."
    if picks and not isinstance(callee, ast.BinOp):
        return f"Round brackets call a function. To pick from `{it}`, use square ones: `{it}[...]`."
    if held := described(value):
        return f"Round brackets straight after `{it}` call it like a function, but it is {held}."
    return None


def _can_pick(items: Any, key: Any) -> bool:
    """Tell whether square brackets would take the key. An array of counts may be a factor."""
    if type(items) is dict:
        return True
    if is_array(items) and is_array(key):
        return bool(np.asarray(key).dtype == bool)
    if is_pandas(items, "Series", "DataFrame") and isinstance(key, str | list):
        return True
    return (is_array(items) or type(items) in (list, tuple)) and isinstance(key, int | np.integer)


@explains(
    r"^(?:Type|Attribute)Error: .*(?:\b|_)(?:method|function|_ArrayFunctionDispatcher"
    r"|type object)\b"
)
def never_called(failure: Failure) -> str | None:
    for operand in failure.operands:
        value, it = failure.value(operand), text(operand)
        if not callable(value) or f"{type(value).__name__}'" not in failure.words:
            continue
        if isinstance(failure.node, ast.Subscript) and operand is failure.node.value:
            if it.endswith((".keys", ".items", ".values")):
                return None
            return f"`{it}` is a function, so it is called with round brackets: `{it}(...)`."
        source, brackets = failure.source_of(operand), "(...)"
        if isinstance(source, ast.Attribute):
            it = text(source)
            brackets = "(...)" if inspect.ismodule(failure.value(source.value)) else "()"
        return (
            f"`{it}` is the function itself. Brackets call it and give its result: "
            f"`{it}{brackets}`."
        )
    return None


@explains(r"^(?:Type|Attribute)Error: ")
def class_for_an_object(failure: Failure) -> str | None:
    match failure.node:
        case ast.Call(ast.Attribute(owner, "fit" | "fit_transform" | "predict" | "transform")):
            if isinstance(made_by := failure.value(owner), type):
                name = made_by.__name__
                return f"`{name}` is the class itself. Brackets make a model of it: `{name}()`."
    return None


@explains(r"^(?:Type|Attribute)Error: .*NoneType")
def nothing_came_back(failure: Failure) -> str | None:
    # With one operand, the error itself shows that it is None.
    is_only = failure.is_direct and (
        isinstance(failure.node, ast.Attribute | ast.Tuple | ast.For)
        or (isinstance(failure.node, ast.Subscript) and "subscriptable" in failure.words)
    )
    suspects = [o for o in failure.operands if isinstance(failure.value(o), Unknown | None)]
    for place, operand in enumerate(failure.operands):
        is_none = failure.value(operand) is None or (is_only and place == 0)
        is_none |= (
            isinstance(failure.node, ast.BinOp) and failure.is_direct and suspects == [operand]
        )
        source = failure.source_of(operand)
        if not isinstance(source, ast.Call):
            continue
        may_be_none = is_none or (failure.is_direct and source is operand)
        if may_be_none and (why := _why_none(failure, source, is_none)):
            return why if source is operand else f"`{text(operand)}` is None. {why}"
    return None


def _why_none(failure: Failure, call: ast.Call, is_known: bool) -> str | None:
    function = failure.value(call.func)
    match call.func:
        case ast.Attribute(ast.Call(made_by), name) if isinstance(failure.value(made_by), type):
            function = getattr(failure.value(made_by), name, None)
    function = getattr(function, "__func__", function)
    if isinstance(function, FunctionType) and failure.is_own(function.__code__.co_filename):
        name = function.__name__
        if _returns_only_none(function):
            ending = "End it with `return self`." if name == "fit" else "It needs a `return`."
            return f"`{name}` gives nothing back. {ending}"
        return f"`{name}` gave None on this input." if is_known else None
    if not is_known:
        return None
    if any(k.arg == "inplace" and failure.value(k.value) is True for k in call.keywords):
        return "With `inplace=True`, pandas changes the table itself and gives back None."
    if function is print:
        return "`print` only shows a value, and gives back None."
    if isinstance(call.func, ast.Attribute) and call.func.attr in IN_PLACE:
        return (
            f"`{text(call.func)}` makes its change in place and gives back None. "
            "Call it on a line of its own, with no `=`."
        )
    return None


def _returns_only_none(function: FunctionType) -> bool:
    if inspect.isgeneratorfunction(function):
        return False
    steps = list(dis.get_instructions(function))
    for before, step in zip(steps, steps[1:], strict=False):
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return False
        if (step.opname == "RETURN_VALUE") and (
            step.is_jump_target or before.opname != "LOAD_CONST" or before.argval is not None
        ):
            return False
    return True


@explains(r"^TypeError: (\w+)\.(\w+)\(\) takes .*positional arguments? but \d+ (?:was|were) given")
def method_without_self(failure: Failure, made_by: str, name: str) -> str | None:
    method = vars(failure.notebook[made_by])[name]
    parameters = list(inspect.signature(method).parameters)
    if (
        isinstance(method, FunctionType)
        and failure.is_own(method.__code__.co_filename)
        and "self" not in parameters
    ):
        return (
            "Python passes the object itself to a method first, so it needs `self`: "
            f"`def {name}({', '.join(['self', *parameters])})`."
        )
    return None


@explains(r"^TypeError: (\w+)\(\) takes no arguments")
def misspelt_init(failure: Failure, made_by: str) -> str | None:
    for name in vars(failure.notebook[made_by]):
        if name.strip("_") in ("init", "int", "innit") and name != "__init__":
            return f"`{name}` has to be spelled `__init__`, with two underscores on each side."
    return None


@explains(
    r"^TypeError: ([\w.]+)\(\) (?:takes .*positional argument|missing \d+ required positional)"
)
def other_number_of_arguments(failure: Failure, name: str) -> str | None:
    made_by, _, method = name.partition(".")
    if not failure.place:
        function = failure.notebook[made_by]
        function = vars(function)[method] if method else function
        if not failure.is_own(function.__code__.co_filename):
            return None
        return (
            f"Your `def {function.__name__}{inspect.signature(function)}` does not fit the way "
            "that the exercise calls it. Keep the parameters that the exercise gave you."
        )
    function = failure.value(failure.node.func)
    if getattr(function, "__qualname__", "") != name:
        return None
    if any(isinstance(argument, ast.Starred) for argument in failure.node.args):
        return None
    parameters = inspect.signature(function).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL]
    if len(needed) < len(parameters) and "missing" not in failure.words:
        return None
    given = counted(len(failure.operands), "argument")
    return (
        f"This call gives {given}, but `{failure.called}` needs {len(needed)}: "
        f"`({', '.join(needed)})`."
    )


@explains(r"^TypeError: .*got an unexpected keyword argument '(\w+)'")
def misspelt_keyword(failure: Failure, name: str) -> str | None:
    if name not in [keyword.arg for keyword in failure.node.keywords]:
        return None
    function: Any = failure.value(failure.node.func)
    if meant := near_miss(name, inspect.signature(function).parameters):
        return f"`{failure.called}` has no `{name}`, but it has `{meant}`. Did you mean that?"
    return None


@explains(r"^ValueError: (?:too many|not enough) values to unpack \(expected (\d+)")
def other_number_of_names(failure: Failure, names: str) -> str | None:
    if not isinstance(failure.node, ast.Tuple | ast.List):
        return None
    has = f"`{text(failure.node).strip('()')}` is {counted(int(names), 'name')}"
    match failure.path[1]:
        case ast.For(iter=source) | ast.comprehension(iter=source):
            value = failure.value(source)
            if isinstance(value, dict):
                return (
                    f"A loop over a dict gives only its keys. `{text(source)}.items()` gives pairs."
                )
            if is_pandas(value, "DataFrame"):
                return f"A loop over `{text(source)}` gives its columns' names, and not its rows."
            if isinstance(source, ast.Tuple) and len(source.elts) == int(names):
                return f"To go through them side by side, use `zip{text(source)}`."
            is_flat = np.ndim(value) == 1 and all(isinstance(item, str) for item in value)
            if is_flat and names == "2":
                return one_item_at_a_time(source)
        case ast.Assign(value=ast.Call(ast.Name("train_test_split"), arrays)):
            if not any(isinstance(each, ast.Starred) for each in arrays):
                return f"{has}, but `train_test_split` gives {2 * len(arrays)}: two for each array."
        case ast.Assign(value=source):
            value = failure.value(source)
            if type(value) in (list, tuple) or package_of(type(value)) == "numpy":
                return f"{has}, but `{text(source)}` holds {counted(len(value), 'value')}."
            if isinstance(source, ast.Call):
                amount = "more" if "too many" in failure.words else "fewer"
                return f"{has}, but `{text(source.func)}` gives {amount} values than that."
    return None


@explains(r"^RecursionError")
def calls_itself(failure: Failure) -> str | None:
    function = failure.around(ast.FunctionDef)
    match failure.around(ast.Call):
        case ast.Call(ast.Name(name)) if name == function.name:
            return f"Here `{name}` means your own function, so it calls itself over and over."
    return None


@explains(r"^NotFittedError")
def not_fitted(failure: Failure) -> str | None:
    match failure.node:
        case ast.Call(ast.Attribute(model, method)) if method != "fit":
            value = failure.value(model)
            if value is UNKNOWN or f"This {type(value).__name__} instance" in failure.words:
                if isinstance(model, ast.Call) and not isinstance(failure.value(model.func), type):
                    return None
                it = text(model)
                return f"`{it}` has not been fitted. Call its `fit` before its `{method}`."
    return None
