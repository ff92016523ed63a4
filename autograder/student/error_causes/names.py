"""These rules explain a name or an attribute that Python could not find."""

import ast
import sys
from types import ModuleType
from typing import Any

import numpy as np

from .failure import (
    UNKNOWN,
    Failure,
    explains,
    is_number,
    is_pandas,
    is_set,
    near_miss,
    operand_text,
    text,
)

UNDEFINED = r"^NameError: name '(\w+)' is not defined"
NO_ATTRIBUTE = r"^AttributeError: .* has no attribute '(\w+)'"
IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    **{name: f"import {name}" for name in ("math", "random", "statistics", "itertools")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict")},
}
OTHER_LANGUAGES = {
    "true": "True",
    "false": "False",
    "TRUE": "True",
    "FALSE": "False",
    "none": "None",
    "null": "None",
    "NULL": "None",
}
TAKE_TEXT = {
    *("freq", "how", "kind", "method", "strategy", "average", "scoring", "handle_unknown"),
    *("color", "marker", "cmap", "label", "xlabel", "ylabel", "title", "resample"),
}
LIST_METHODS = ("append", "remove", "extend", "pop")
SERIES_METHODS = ("value_counts", "iloc", "loc", "isna", "fillna", "groupby", "idxmax", "columns")


@explains(UNDEFINED)
def self_is_no_parameter(failure: Failure, name: str) -> str | None:
    if name == "self" and failure.around(ast.ClassDef):
        method = failure.around(ast.FunctionDef).name
        return f"A method's first parameter has to be `self`, as in `def {method}(self, ...)`."
    return None


@explains(UNDEFINED)
def read_without_self(failure: Failure, name: str) -> str | None:
    model = failure.variables.get("self")
    if model is not None and (name in vars(model) or name in vars(type(model))):
        return f"`{name}` belongs to the object, so a method reaches it as `self.{name}`."
    return None


@explains(rf"{UNDEFINED}|{NO_ATTRIBUTE}")
def stored_without_self(failure: Failure, name: str | None, attribute: str | None) -> str | None:
    if attribute and failure.operands[0].id != "self":  # type: ignore[attr-defined]
        return None
    wanted = name or attribute or ""
    methods = [n for n in failure.around(ast.ClassDef).body if isinstance(n, ast.FunctionDef)]
    if any(_stores_attribute(method, wanted) for method in methods):
        return None
    for method in methods:
        is_given = method.name == "__init__" and wanted in [a.arg for a in method.args.args]
        if is_given:
            return (
                f"`__init__` is given `{wanted}`, but never keeps it: `self.{wanted} = {wanted}`."
            )
        if _sets(method, wanted) and (attribute or method not in failure.path):
            return set_without_self(method.name, wanted)
    return None


def set_without_self(method: str, name: str) -> str:
    return (
        f"`{method}` sets `{name}` without `self.`, so it is gone when `{method}` ends. "
        f"Store it and read it as `self.{name}`."
    )


@explains(UNDEFINED)
def undefined_name(failure: Failure, name: str) -> str | None:
    if not isinstance(failure.node, ast.Name):
        return None
    if name in OTHER_LANGUAGES:
        return f"Python spells it `{OTHER_LANGUAGES[name]}`."
    parent = failure.path[1]
    if name in IMPORTS and isinstance(parent, ast.Attribute | ast.Call):
        return f"`{name}` has not been imported. Put `{IMPORTS[name]}` above this line."
    for alias, value in failure.notebook.items():
        is_module = isinstance(value, ModuleType) and not alias.startswith("_")
        if is_module and value.__name__.rpartition(".")[2] == name:
            return f"This notebook imports `{name}` under the name `{alias}`."
    is_typed_answer = isinstance(parent, ast.Assign | ast.List) and not failure.around(
        ast.FunctionDef
    )
    if is_typed_answer and len(name) == 1 and name in "ABCDEFGH":
        return f'Without quotes, `{name}` is a variable. The letter is written `"{name}"`.'
    if isinstance(parent, ast.Subscript) and parent.slice is failure.node:
        table = failure.value(parent.value)
        if is_pandas(table, "DataFrame") and name in table.columns:
            return f'A column\'s name needs quotes: `{text(parent.value)}["{name}"]`.'
    if isinstance(parent, ast.Call) and parent.func is failure.node:
        if home := _scikit_learn_home(name):
            return (
                f"`{name}` has not been imported. Put `from {home} import {name}` above this line."
            )
        if name in np.__all__ and failure.notebook.get("np") is np:
            return f"Python has no `{name}` of its own. NumPy's is `np.{name}`."
    if meant := near_miss(name, failure.variables):
        return f"Nothing is called `{name}`, but there is a `{meant}`. Did you mean that?"
    for function in failure.cell.body:
        if (isinstance(function, ast.FunctionDef) and function not in failure.path) and (
            _sets(function, name) or name in [a.arg for a in function.args.args]
        ):
            return f"The `{name}` in `{function.name}` exists only inside that function."
    if _stands_for_text(failure, name):
        return f'Without quotes, `{name}` is read as a variable. As text, it is written `"{name}"`.'
    return None


def _stands_for_text(failure: Failure, name: str) -> bool:
    """Tell whether only text belongs here, or the cell has the same word in quotes elsewhere."""
    parent = failure.path[1]
    if _sets(failure.cell, name):
        return False
    if isinstance(parent, ast.keyword) and parent.arg in TAKE_TEXT:
        return True
    if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Attribute):
        return parent.func.attr.removeprefix("set_") in TAKE_TEXT
    # In `{"mean": mean}`, the word in quotes is a key, and the variable is meant.
    nodes = list(ast.walk(failure.cell))
    keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
    return isinstance(parent, ast.List | ast.Set | ast.Compare) and any(
        isinstance(node, ast.Constant) and node.value == name and node not in keys for node in nodes
    )


@explains(r"^UnboundLocalError: .*variable '(\w+)'")
def read_before_it_is_set(failure: Failure, name: str) -> str | None:
    function, line = failure.around(ast.FunctionDef), failure.around(ast.stmt)
    parent = failure.path[1]
    is_called = isinstance(parent, ast.Call) and parent.func is failure.node
    if is_called and callable(failure.variables.get(name)):
        return (
            f"`{function.name}` has a variable called `{name}`, which hides the function "
            f"`{name}`. Give the variable another name."
        )
    settings = [node for node in ast.walk(function) if is_set(node, name)]
    if not settings or any(isinstance(n, ast.Delete | ast.Try) for n in ast.walk(function)):
        return None
    if (
        all(node in ast.walk(line) for node in settings)
        and _sets(line, name)
        and isinstance(line, ast.Assign | ast.AugAssign)
    ):
        return (
            f"This line needs an earlier value of `{name}`. "
            f"Give it one inside `{function.name}` first."
        )
    first = min(node.lineno for node in settings)  # type: ignore[attr-defined]
    if first > line.lineno:
        return f"`{function.name}` reads `{name}` here, before the later line that sets it."
    return f"On this input, no line that sets `{name}` had run before this one."


@explains(NO_ATTRIBUTE)
def missing_attribute(failure: Failure, name: str) -> str | None:
    if not isinstance(failure.node, ast.Attribute) or failure.node.attr != name:
        return None
    owner: Any = getattr(failure.error, "obj", None)
    if owner is None:
        owner = failure.value(failure.node.value)
    if owner is None or owner is UNKNOWN or (callable(owner) and not _is_model(owner)):
        return None  # the rules for None and for missing brackets speak of these
    it = operand_text(failure.node.value)
    if (
        _is_model(owner)
        and name.endswith("_")
        and type(owner).__module__.startswith("sklearn")
        and not any(each.endswith("_") for each in vars(owner))
        and not hasattr(owner, "steps")
    ):
        return f"`{it}` has not been fitted. What it learns exists only after `{it}.fit(...)`."
    if type(owner).__name__ == "Axes" and hasattr(owner, f"set_{name}"):
        return f"On an Axes, that method is called `set_{name}`."
    if isinstance(owner, ModuleType) and name.startswith("set_") and hasattr(owner, name[4:]):
        return f"In `{it}`, that function is called `{name[4:]}`."
    if isinstance(owner, np.ndarray) and owner.size and type(owner.flat[0]).__name__ == "Axes":
        return f"`{it}` is an array of {owner.size} Axes. Pick one of them by its index first."
    if type(owner) is tuple and [type(item).__name__ for item in owner[:1]] == ["Figure"]:
        return f"`{it}` holds a figure and its Axes. Unpack them: `fig, ax = plt.subplots()`."
    if name in ("length", "len") and hasattr(owner, "__len__"):
        return f"In Python, the length is `len({it})`."
    if type(owner) in (list, tuple) and hasattr(np.ndarray, name):
        kind = type(owner).__name__
        return f"`{it}` is a {kind}, and `.{name}` belongs to arrays. `np.array({it})` makes one."
    if type(owner) is list and name in ("add", "push"):
        return f"`{it}` is a list, and a list grows with `.append(...)`."
    if isinstance(owner, np.ndarray):
        if name in ("values", "to_numpy"):
            return f"`{it}` is a NumPy array already, so it needs no `.{name}`."
        if name in LIST_METHODS:
            return f"`{it}` is a NumPy array, whose length is fixed. `.{name}` belongs to lists."
        if name in SERIES_METHODS:
            return f"`{it}` is a NumPy array, and `.{name}` belongs to pandas."
        if name in np.__all__ and callable(getattr(np, name)):
            return f"`{name}` is a function of NumPy, and not a method: `np.{name}({it})`."
    if is_number(owner) and (hasattr(np.ndarray, name) or hasattr(list, name)):
        return f"`{it}` is a single number here, and a number has no `.{name}`."
    if is_pandas(owner, "Series"):
        for accessor in ("dt", "str"):
            if hasattr(getattr(owner, accessor, None), name):
                return f"A column reaches `{name}` through `.{accessor}`: `{it}.{accessor}.{name}`."
        if name == "reshape":
            return (
                f"A Series cannot be reshaped, but its array can: `{it}.to_numpy().reshape(...)`."
            )
    if is_pandas(owner, "DatetimeIndex") and name == "dt":
        return f"`{it}` is an index of dates, which needs no `.dt`."
    if failure.around(ast.ClassDef) and _stores_attribute(failure.around(ast.ClassDef), name):
        return f"No line that sets `self.{name}` had run before this one." if it == "self" else None
    if meant := near_miss(name, dir(owner)):
        return f"`{it}` has no `{name}`, but it has `{meant}`. Did you mean that?"
    return None


def _is_model(value: Any) -> bool:
    return not isinstance(value, type) and hasattr(type(value), "fit")


def _scikit_learn_home(name: str) -> str | None:
    """Find the public module that offers the name, among those that are loaded."""
    for path, module in sorted(sys.modules.items()):
        package, _, rest = path.partition(".")
        if (
            package == "sklearn"
            and rest.replace("_", "").isalpha()
            and not rest.startswith("_")
            and name in vars(module).get("__all__", ())
        ):
            return path
    return None


def _sets(code: ast.AST, name: str) -> bool:
    return any(is_set(node, name) for node in ast.walk(code))


def _stores_attribute(code: ast.AST, name: str) -> bool:
    return any(
        isinstance(node, ast.Attribute) and node.attr == name and isinstance(node.ctx, ast.Store)
        for node in ast.walk(code)
    )
