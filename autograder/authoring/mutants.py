"""Tries each mutant of a reference, and reports those that its cases let through."""

import ast
import time
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.parts import Part
from autograder.sandbox.cpu_time import Endless, limited_to

from .originals import Original, read_original

# A mutant is taken to loop for ever after a second plus this many times the reference's time.
PATIENCE = 20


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
    seconds = 1 + PATIENCE * (time.process_time() - started)
    mutants = original.mutants()
    survivors, problems = [], []
    for label, tree in mutants.items():
        try:
            if all(_survives(each, original, tree, seconds) for each in (part, *siblings)):
                survivors.append(label)
        except Exception as error:  # a student could make the same slip
            problems.append(f'The check of `{part.label}` breaks on the slip "{label}": {error!r}')
    declared = part.known.equivalents
    open_ones, cure = (
        [label for label in survivors if label not in declared],
        "Add a case that fails it",
    )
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
