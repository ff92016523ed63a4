"""Make a reference's mutants, which each have one small bug, and report those that pass."""

import ast
import copy
import inspect
import time
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from autograder.diagnosis.rewrites import kin_of, places, slips
from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.code import definition_of
from autograder.exercises.parts import Part
from autograder.sandbox.cpu_time import Endless, limited_to

# A mutant is taken to loop for ever after LEAST_SECONDS plus PATIENCE times the reference's time.
LEAST_SECONDS = 1
PATIENCE = 20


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


@dataclass
class MutantReport:
    tried: int
    equivalent: int
    problems: list[str]


def try_mutants(part: Part, siblings: Sequence[Part] = ()) -> MutantReport:
    """Try each mutant of the part's reference on its cases, and on those of its siblings.

    Call this from the main thread, where a signal can interrupt a mutant that never ends.
    """
    if part.reference is None or part.is_open_ended:
        return MutantReport(0, 0, [])
    part.prepare()
    started = time.process_time()
    original = read_original(part.reference)
    if original is None or not part.accepts(original.rebuild()):
        problem = f"`{part.label}` cannot be mutated: make its reference a plain module-level def."
        return MutantReport(0, 0, [problem])
    seconds = LEAST_SECONDS + PATIENCE * (time.process_time() - started)
    mutants = original.mutants()
    survivors, problems = [], []
    for label, tree in mutants.items():
        try:
            if all(_survives(each, original, tree, seconds) for each in (part, *siblings)):
                survivors.append(label)
        except Exception as error:  # a student could make the same slip
            problems.append(f'The check of `{part.label}` breaks on the slip "{label}": {error!r}')
    declared = part.known.equivalents
    open_ones = [label for label in survivors if label not in declared]
    cure = "Add a case that fails it"
    if isinstance(part, ScriptCell):
        # A cell has no cases to add, so nothing can be done about a slip that no world shows.
        shown = (x for x in open_ones if part.differs_anywhere(original.rebuild(mutants[x])))
        open_ones, cure = list(shown), "List it as a mistake"
    problems += [
        f'`{part.label}` passes every case with the slip "{label}". {cure}, or '
        "declare it with `equivalent` if it is a right answer too."
        for label in open_ones
    ]
    problems += [
        f'`{part.label}` declares "{label}" equivalent, but no such mutant survives. '
        "Remove the declaration."
        for label in declared
        if label not in survivors
    ]
    return MutantReport(len(mutants), sum(label in declared for label in survivors), problems)


def _survives(part: Part, original: Original, tree: ast.FunctionDef, seconds: float) -> bool:
    try:
        with limited_to(seconds):
            return part.accepts(original.rebuild(tree))
    except Endless:
        return False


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
