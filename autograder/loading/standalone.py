"""Rewrites a function from `solutions` as code that a student could have typed into a cell."""

import ast
import inspect
import sys
import textwrap
import zlib
from collections.abc import Callable
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.errors import CourseError


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.size > 1000:  # or the cell would pass its limit
        digits = zlib.compress(value.tobytes()).hex()
        packed = f"__import__('zlib').decompress(bytes.fromhex('{digits}'))"
        return (
            f"__import__('numpy').frombuffer({packed}, '{value.dtype.str}').reshape({value.shape})"
        )
    if isinstance(value, np.ndarray):
        return f"__import__('numpy').array({value.tolist()!r})"
    if isinstance(value, Fraction):
        return f"{value.numerator} / {value.denominator}"
    if isinstance(value, str) and "\n" in value and "\\" not in value and '"' not in value:
        return f'"""{value}"""'
    return repr(value.item() if isinstance(value, np.generic) else value)


def function_source(function: Callable[..., Any], name: str, notebook_names: set[str]) -> str:
    """The function under `name`, after whatever it uses that the notebook does not define."""
    imports: dict[str, None] = {}
    helpers: dict[int, str] = {}
    blocks: list[str] = []

    def bring(used: str, value: Any) -> str:
        """Make a global available in the cell, and return the name that it has there."""
        if used in notebook_names:
            return used
        if isinstance(value, ModuleType):
            alias = "" if value.__name__ == used else f" as {used}"
            imports[f"import {value.__name__}{alias}"] = None
            return used
        is_ours = isinstance(value, FunctionType) and value.__module__.startswith("solutions")
        if callable(value) and not is_ours:
            module, public = _public_name(value)
            imports[f"from {module} import {public}" + f" as {used}" * (public != used)] = None
            return used
        if id(value) not in helpers:
            # Named after this answer, so that two cells' helpers cannot clash.
            helpers[id(value)] = own = f"{name}_{used.strip('_').lower()}"
            blocks.append(define(value, own) if is_ours else f"{own} = {literal(value)}")
        return helpers[id(value)]

    def define(function: Any, name: str) -> str:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        if not isinstance(tree, ast.FunctionDef) or function.__closure__:
            raise CourseError(f"{function.__qualname__} must be a plain module-level function.")
        tree.name, tree.decorator_list = name, []
        if ast.get_docstring(tree) and len(tree.body) > 1:
            del tree.body[0]
        tree = _WithoutAnnotations().visit(tree)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        local = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
        local |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        for node in names:
            if node.id not in local and node.id in function.__globals__:
                node.id = bring(node.id, function.__globals__[node.id])
        return ast.unparse(ast.fix_missing_locations(tree))

    blocks.append(define(function, name))
    return "\n\n".join(filter(None, ["\n".join(imports), *blocks]))


def _public_name(value: Any) -> tuple[str, str]:
    """It is looked for by identity, since some callables, such as SciPy's, have no name."""
    pieces = getattr(value, "__module__", type(value).__module__).split(".")
    for count in range(1, len(pieces) + 1):
        module = ".".join(pieces[:count])
        names = [name for name, other in vars(sys.modules[module]).items() if other is value]
        if names:
            return module, own if (own := getattr(value, "__name__", "")) in names else names[0]
    raise CourseError(f"A known answer uses {value!r}. Make or import it inside that function.")


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], self.visit(node.value)) if node.value else ast.Pass()
