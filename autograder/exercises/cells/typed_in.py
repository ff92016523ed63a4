"""Tell by experiment whether a variable's value was typed in, and not computed from the data."""

import ast
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.student.values import plain

from .our_cells import OurCells
from .reloading import OTHER_DATA, each_load_disturbed, other_data
from .results import Results
from .students_cell import Rerun, Script, StudentsCell
from .worlds import World, disturbed

FURTHER_STRENGTHS = np.linspace(0.2, 0.9, 15).tolist()
FEWEST_MOVES = 5  # of the reference in the further worlds, for standing still to be no accident


class TypedIn:
    def __init__(self, ours: OurCells) -> None:
        self._ours = ours
        self._further_results: list[Results] | None = None  # of the reference

    def shows(self, cell: StudentsCell, name: str, value: Any) -> bool:
        """Tell whether the student's value stays as it is wherever the reference's moves."""
        ours, own = self._ours, self._ours.own

        def stays(rerun: Rerun) -> bool:
            return not rerun.failed and ours.is_equal(name, rerun.results[name], value)

        moving = ours.worlds_that_move(name)
        worlds = [w for w in moving if not ours.is_equal(name, value, ours.expected(w)[name])]
        if not worlds or not all(stays(cell.run_in(world, name)) for world in worlds):
            return False
        script, usual, data = cell.script([name]), ours.expected(own)[name], cell.position.data
        loads = each_load_disturbed(script.lines, cell.loaders(name))
        scripts = [Script(lines, script.reads | {OTHER_DATA}) for lines in loads]
        is_discrete = isinstance(plain(usual), int | str)
        if not scripts and (not is_discrete or cell.reads(name).isdisjoint(data)):
            return True
        # These few worlds do not reach data that is loaded, and a label may stay in them by chance.
        if is_discrete and not _types_something(script, plain(usual)):
            return False
        for each in scripts or [script]:
            if not all(
                stays(cell.run(each, w)) for w in _further(own, each.reads.intersection(data))
            ):
                return False
        if self._further_results is None:
            found = (ours.run_once(ours.reference, world) for world in _further(own, data))
            self._further_results = list(filter(None, found))
        moves = (not ours.is_equal(name, left[name], usual) for left in self._further_results)
        return sum(moves) >= FEWEST_MOVES


def _further(own: World, data: Collection[str]) -> Iterator[World]:
    """Disturb each variable by itself, and shuffle its rows, whose order an answer may use."""
    for seed, strength in enumerate(FURTHER_STRENGTHS):
        rng, values = np.random.default_rng(seed), dict(own.values)
        for name in sorted(values.keys() & data):
            with suppress(TypeError, ValueError):  # a kind of column that takes no other values
                values[name] = disturbed(values[name], strength, rng)
            if hasattr(values[name], "iloc"):
                values[name] = values[name].sample(frac=1, random_state=seed)
        yield replace(own, values=values | {OTHER_DATA: partial(other_data, strength, rng)})


def _types_something(script: Script, value: int | str) -> bool:
    """Tell whether the code holds the value, or any number that is more than an axis.

    If not, it reads the result off the data's shape, as `len(table)` counts distinct names.
    """
    nodes = (node for line in script.lines for node in ast.walk(ast.parse(line.source)))
    typed = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return value in typed or any(isinstance(x, int | float) and x not in (0, 1) for x in typed)
