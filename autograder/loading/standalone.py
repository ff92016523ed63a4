"""Writes values and code from `solutions` as source that runs without it, such as in a cell."""

import ast
import dataclasses
import inspect
import re
import sys
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.exercises.code import definition_of
from autograder.sandbox.to_child import is_authors
from autograder.student.values import is_tensor, kind_for, plain
from autograder.student.values.table import OTHER
from autograder.student.values.tensors import is_module

IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "datetime": "import datetime",
    "io": "import io",
    "pathlib": "import pathlib",
    "scipy": "import scipy.sparse",
    "torch": "import torch",
}
LARGEST_SPELLED = 1000  # numbers; a larger array is packed, or the cell would pass its limit


class Writer:
    """Whatever the written code needs is gathered in `imports` and `blocks`, to go above it."""

    def __init__(
        self,
        defined: Collection[str] = (),
        prefix: str = "",
        public: Iterable[ModuleType] = (),
        secret: Iterable[Any] = (),
    ) -> None:
        """`defined` are names that are already there, and `prefix` starts each helper's name.

        A value that is found in a `public` module is imported. A `secret` one is refused.
        """
        self._defined, self._prefix, self._public = defined, prefix, list(public)
        self._secret = [inspect.unwrap(code) for code in secret]
        self._helpers: dict[int, tuple[str, Any]] = {}
        self.imports: dict[str, None] = {}
        self.blocks: list[str] = []

    @property
    def preamble(self) -> list[str]:
        return list(filter(None, ["\n".join(sorted(self.imports)), *self.blocks]))

    def value(self, value: Any) -> str:
        if isinstance(value, Fraction):
            return f"{value.numerator} / {value.denominator}"
        if isinstance(value, str) and "\n" in value and not set('\\"\r') & set(value):
            return f'"""{value}"""'
        if isinstance(value, str) and value.isprintable() and not set('\\"') & set(value):
            return f'"{value}"'
        if isinstance(value, range):
            return repr(value)
        if not np.isscalar(value) and type(value) is not tuple and (name := self._imported(value)):
            return name
        if isinstance(value, np.ndarray) and value.size > LARGEST_SPELLED and value.dtype != object:
            packed = zlib.compress(value.tobytes()).hex()
            data = f"__import__('zlib').decompress(bytes.fromhex('{packed}'))"
            code = f"np.frombuffer({data}, '{value.dtype.str}').reshape({value.shape}).copy()"
        elif (kind := kind_for(data := value if is_tensor(value) else plain(value))) is not OTHER:
            code = kind.code(data, self.value)
        else:
            code = self._object(value)
        for name, line in IMPORTS.items():
            if name not in self._defined and re.search(rf"(?<![\w.\"']){name}\.\w", code):
                self.imports[line] = None
        return code

    def definition(self, code: Any, name: str) -> str:
        """Write a function or a class under a new name, without its annotations and docstring."""
        definition = _definition(code)
        tree = _Bare().visit(definition.tree)
        for node in global_names(tree):
            if node.id in definition.names:
                node.id = self.bring(node.id, definition.names[node.id])
        if isinstance(tree, ast.Lambda):
            return f"{name} = {ast.unparse(tree)}" if name else ast.unparse(tree)
        tree.name = name
        return ast.unparse(ast.fix_missing_locations(tree))

    def bring_all(self, tree: ast.AST, module: Mapping[str, Any]) -> None:
        """Make each global of the module that the code reads available under its own name."""
        for node in global_names(tree):
            if node.id in module:
                name = self.bring(node.id, module[node.id])
                if name != node.id:
                    self.blocks.append(f"{node.id} = {name}")

    def bring(self, name: str, value: Any) -> str:
        """Make a global of `solutions` available, and return the name that it then has."""
        if name in self._defined:
            return name
        if isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] == "solutions":
                raise CourseError(f"import names from `{name}`, and not the module itself")
            self.imports[f"import {_named(value.__name__, name)}"] = None
            return name
        is_code = isinstance(inspect.unwrap(value), type | FunctionType)
        value = inspect.unwrap(value) if is_code and is_authors(inspect.unwrap(value)) else value
        if any(value is secret for secret in self._secret):
            raise CourseError(f"its public code uses the reference `{name}`, which is secret")
        if (
            callable(value)
            and not (is_code and is_authors(value))
            and (found := _public_name(value))
        ):
            self.imports[f"from {found[0]} import {_named(found[1], name)}"] = None
            return name
        if id(value) not in self._helpers:
            own = f"{self._prefix}{name.strip('_')}" if self._prefix else name
            while own in (taken for taken, _ in self._helpers.values()):
                own += "_"
            self._helpers[id(value)] = own, value
            self.blocks.append(
                self.definition(value, own) if is_code else f"{own} = {self.value(value)}"
            )
        return self._helpers[id(value)][0]

    def _imported(self, value: Any) -> str | None:
        for module in self._public:
            for name, other in vars(module).items():
                if other is value and value is not None and not name.startswith("_"):
                    self.imports[f"import {module.__name__}"] = None
                    return f"{module.__name__}.{name}"
        return None

    def _object(self, value: Any) -> str:
        if getattr(value, "__name__", "") == "<lambda>":
            return self.definition(value, "")
        if is_module(type(value)):
            from autograder.student.pytorch.arguments import module_code

            try:
                return module_code(value, self.value)
            except ValueError as problem:
                raise CourseError(str(problem)) from None
        if callable(value) and hasattr(value, "__name__"):
            return self.bring(value.__name__, value)
        if isinstance(value, np.random.Generator):
            seed = getattr(value.bit_generator.seed_seq, "entropy", None)
            if np.random.default_rng(seed).bit_generator.state == value.bit_generator.state:
                return f"np.random.default_rng({seed})"
        elif (settings := _settings(value)) is not None:
            given = ", ".join(f"{name}={self.value(item)}" for name, item in settings.items())
            return f"{self.value(type(value))}({given})"
        raise CourseError(
            f"an object of type {type(value).__name__} cannot be written as code. "
            "Make it inside the function, or give it a name in one of the lesson's helper modules"
        )


def function_source(function: Callable[..., Any], name: str, notebook_names: set[str]) -> str:
    """Write the function under `name`, after whatever it uses that the notebook does not define."""
    writer = Writer(notebook_names, f"{name}_")  # so that two cells' helpers cannot clash
    definition = writer.definition(function, name)
    return "\n\n".join([*writer.preamble, definition])


def global_names(tree: ast.AST) -> list[ast.Name]:
    """Return the names that the code reads, and does not itself bind anywhere."""
    local = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
                local.add(name)
            case ast.alias(name=name, asname=alias):
                local.add(alias or name.partition(".")[0])
            case ast.FunctionDef(body=body):
                local.update(n.name for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef))
    return [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id not in local]


def _named(imported: str, name: str) -> str:
    return imported if imported == name else f"{imported} as {name}"


def _definition(code: Any) -> Any:
    try:
        return definition_of(code)
    except ValueError as problem:
        raise CourseError(str(problem)) from None


def _settings(value: Any) -> dict[str, Any] | None:
    """Return what a dataclass or an unfitted estimator was made with, less the defaults."""
    is_fitted = any(name.endswith("_") for name in getattr(value, "__dict__", ()))
    if not dataclasses.is_dataclass(value) and (not hasattr(value, "get_params") or is_fitted):
        return None
    given = {}
    for name, parameter in inspect.signature(type(value)).parameters.items():
        item = getattr(value, name)
        is_empty = repr(parameter.default) == "<factory>" and not item
        if not is_empty and repr(item) != repr(parameter.default):
            given[name] = item
    return given


def _public_name(value: Any) -> tuple[str, str] | None:
    """Return the module and the name by which a library offers the value.

    It is looked for by identity, since some callables, such as SciPy's, have no name.
    """
    pieces = str(getattr(value, "__module__", None) or type(value).__module__).split(".")
    for module in (".".join(pieces[: count + 1]) for count in range(len(pieces))):
        members = vars(sys.modules.get(module) or object).items()
        if names := [name for name, other in members if other is value]:
            return module, own if (own := getattr(value, "__name__", "")) in names else names[0]
    return None


class _Bare(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: Any) -> ast.AST:
        node.returns = None
        if ast.get_docstring(node) and node.body[1:]:
            del node.body[0]
        return self.generic_visit(node)

    visit_ClassDef = visit_FunctionDef

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], self.visit(node.value)) if node.value else ast.Pass()
