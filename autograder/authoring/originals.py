"""Read a reference's code, and make its mutants: copies that each have one small bug."""

import ast
import copy
import inspect
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from autograder.diagnosis.rewrites import kin_of, places, slips
from autograder.exercises.code import definition_of


@dataclass
class Original:
    """This holds the trees of a reference and then of the helpers that it calls in its module."""

    trees: list[ast.FunctionDef]
    module: dict[str, Any]

    def rebuild(self, *mutated: ast.FunctionDef) -> Callable[..., Any]:
        """Build the reference with these mutated functions in place of its own.

        This happens in a copy of the module, so that the real reference never meets a mutated
        helper.
        """
        trees = {tree.name: tree for tree in [*self.trees, *mutated]}
        code = "\n".join(ast.unparse(ast.fix_missing_locations(t)) for t in trees.values())
        names = dict(self.module)
        with warnings.catch_warnings(action="ignore"):  # a mutant may be plain nonsense
            exec(f"from __future__ import annotations\n{code}", names)
        function: Callable[..., Any] = names[self.trees[0].name]
        return function

    def mutants(self) -> dict[str, ast.FunctionDef]:
        """Return every mutant, by its label.

        Labels quote code and no line numbers, so they outlast edits elsewhere.
        """
        found = {}
        repeats: Counter[str] = Counter()
        for tree in self.trees:
            kin, seen = kin_of(tree), {ast.unparse(tree)}
            for node, context in places(tree):
                for slip in slips(node, kin, self.module):
                    mutant = _replaced(tree, {node: slip})
                    if (code := ast.unparse(mutant)) in seen:
                        continue
                    seen.add(code)
                    label = f"{tree.name}: {_difference(context, _replaced(context, {node: slip}))}"
                    repeats[label] += 1
                    found[label if repeats[label] == 1 else f"{label} #{repeats[label]}"] = mutant
        return found


def read_original(reference: Callable[..., Any]) -> Original | None:
    try:
        module = definition_of(reference).names
        found, trees = [reference], []
        for code in found:  # the list grows as helpers turn up
            tree = definition_of(code).tree
            if isinstance(tree, ast.Lambda):
                return None
            trees.append(tree)
            for name in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]:
                helper = inspect.unwrap(module.get(name))  # type: ignore[arg-type]
                is_own = isinstance(helper, FunctionType) and helper.__globals__ is module
                if is_own and helper.__name__ == name and helper not in found:
                    found.append(helper)
    except ValueError:
        return None
    return Original(trees, module)


def _replaced(tree: Any, slips: Mapping[ast.AST, ast.AST]) -> Any:
    # deepcopy's memo says that each node has been copied already, and that its slip is the copy.
    return copy.deepcopy(tree, {id(node): slip for node, slip in slips.items()})


def _difference(before: ast.AST, after: ast.AST) -> str:
    if isinstance(before, ast.Call) and isinstance(after, ast.Call):
        called = ast.unparse(before.func)
        kept = [ast.unparse(keyword) for keyword in after.keywords]
        for keyword in map(ast.unparse, before.keywords):
            if keyword not in kept and called == ast.unparse(after.func):
                return f"{called} without {keyword}"
    return " -> ".join(ast.unparse(node).strip().partition("\n")[0] for node in (before, after))
