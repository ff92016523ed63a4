"""Tells whether a function is one that a name such as `sklearn` or `numpy.linalg.lstsq` covers.

Nothing is imported here, since a library that has not been imported cannot be in use.
"""

import builtins
import inspect
import sys
from functools import partial
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

HOMES_OF_UFUNCS = ("numpy", "scipy.special")  # a ufunc does not say which module it is from


def named(name: str) -> Any:
    """Return what a dotted name stands for, or None."""
    first, *rest = name.split(".")
    found = sys.modules.get(first) or vars(builtins).get(first)
    for attribute in rest:
        found = attribute_of(found, attribute)
    return found


def attribute_of(owner: Any, name: str) -> Any:
    """Look an attribute up without running any code, such as a property."""
    if isinstance(owner, ModuleType):
        return vars(owner).get(name)
    return None if owner is None else inspect.getattr_static(owner, name, None)


def is_within(module: str, name: str) -> bool:
    return f"{module}.".startswith(f"{name}.")


def covers(name: str, function: Any) -> bool:
    while isinstance(function, partial | MethodType):
        function = function.func if isinstance(function, partial) else function.__func__
    if isinstance(function, BuiltinMethodType):
        function = attribute_of(type(function.__self__), function.__name__) or function
    target = named(name)
    if target is None or not callable(function):
        return False
    if not isinstance(target, ModuleType):
        # `x.mean()` is only another way to write `np.mean(x)`.
        as_method = vars(np.ndarray).get(name.removeprefix("numpy.")) if "." in name else None
        return function is target or function is as_method
    if isinstance(function, type):
        # A class that is written in Python counts when it is called, and not when it is named.
        is_compiled = not isinstance(function.__init__, FunctionType)  # type: ignore[misc]
        return is_compiled and function is not np.ndarray and is_within(_home(function), name)
    home = _home(function)
    is_a_relative = home.partition(".")[0] == name.partition(".")[0]
    offered = (each for key, each in vars(target).items() if not key.startswith("_"))
    return is_within(home, name) or (is_a_relative and any(each is function for each in offered))


def covers_code(name: str, code: CodeType, module: str) -> bool:
    """Tell whether the name covers this running code, which belongs to that module."""
    target = named(name)
    if target is None or isinstance(target, ModuleType):
        return is_within(module, name)
    return code in codes_of(target)


def codes_of(value: Any) -> list[CodeType]:
    """List the code of a function or of a class's methods, with all that is defined inside it."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = [inspect.unwrap(each) for each in members if callable(each)]
    codes = [each.__code__ for each in functions if isinstance(each, FunctionType)]
    for code in codes:  # the list grows
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return codes


def _home(function: Any) -> str:
    if isinstance(function, np.ufunc):
        homes = (m for m in HOMES_OF_UFUNCS if named(f"{m}.{function.__name__}") is function)
        return next(homes, "")
    return str(getattr(getattr(function, "__objclass__", function), "__module__", ""))
