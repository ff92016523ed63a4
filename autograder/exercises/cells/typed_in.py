"""Tell by experiment whether a variable's value was typed in, and not computed from the data."""

import ast
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.sandbox.scripts import Line
from autograder.student.values import plain

from .literals import literal_in
from .our_cells import OurCells
from .reloading import OTHER_DATA, each_load_disturbed, other_data
from .results import Results, parameters_of
from .students_cell import Rerun, Script, StudentsCell
from .worlds import World, count_rows, disturbed, shortened_unless, with_fewer_rows

FURTHER_STRENGTHS = np.linspace(0.2, 0.9, 15).tolist()
SHARES_KEPT = (0.7, 0.5, 0.3, 0.15)  # of the rows, for a variable that no other values move
FEWEST_MOVES = 5  # of the reference in the further worlds, for standing still to be no accident


class TypedIn:
    def __init__(self, ours: OurCells) -> None:
        self._ours = ours
        self._further_results: list[Results] | None = None  # of the reference
        self._smaller: dict[str, World | None] = {}

    def can_show(self, name: str, data: Collection[str]) -> bool:
        """Tell whether any other data moves the reference's value."""
        return bool(self._ours.worlds_that_move(name) or self._smaller_world(name, data))

    def shows(self, cell: StudentsCell, name: str, value: Any) -> bool:
        """Tell whether the student's value stays as it is wherever the reference's moves."""
        ours, own = self._ours, self._ours.own

        def stays(rerun: Rerun) -> bool:
            return not rerun.failed and ours.is_equal(name, rerun.results[name], value)

        def is_written_out() -> bool:
            """Tell whether literals alone give the value, so that no load can matter."""
            source = "\n".join(line.source for line in cell.script([name]).lines)
            if not (literal := literal_in(name, source)):
                return False
            line = Line(f"{name} = {literal}", frozenset([name]), frozenset())
            return stays(cell.run(replace(cell.script([name]), lines=(line,)), own))

        moving = ours.worlds_that_move(name)
        if not moving:
            # Rows are dropped from each variable by itself, so a count that was taken above does
            # not follow. Only code that uses nothing from above can be judged in such a world.
            if not (_stands_alone(cell, name, plain(value)) or is_written_out()):
                return False
            smaller = self._smaller_world(name, cell.position.data)
            return smaller is not None and stays(cell.run_in(smaller, name))
        worlds = [w for w in moving if not ours.is_equal(name, value, ours.expected(w)[name])]
        if not worlds or not all(stays(cell.run_in(world, name)) for world in worlds):
            return False
        script, usual, data = cell.script([name]), ours.expected(own)[name], cell.position.data
        loads = each_load_disturbed(script.lines, cell.loaders(name))
        scripts = [Script(lines, script.reads | {OTHER_DATA}) for lines in loads]
        is_discrete = isinstance(plain(usual), int | str)
        if scripts and is_written_out():
            return True
        if self._counts_a_part(cell, name, value, scripts):
            return False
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

    def _counts_a_part(
        self, cell: StudentsCell, name: str, value: Any, loading: Sequence[Script]
    ) -> bool:
        """Tell whether the value follows the length of some data that the reference does not read.

        Where each class has a table of its own, the lengths say all that the labels do, and other
        values in those tables move nothing.
        """
        ours, own = self._ours, self._ours.own
        lengths = {count_rows(own.values[each]) for each in parameters_of(ours.reference)}
        shortened = partial(shortened_unless, lengths)
        trials = [(each, {OTHER_DATA: partial(other_data, shortened)}) for each in loading]
        for each in sorted(cell.reads(name).intersection(cell.position.data, own.values)):
            with suppress(TypeError, ValueError):  # it has a shape, but gives no rows
                if (shorter := shortened(own.values[each])) is not own.values[each]:
                    trials.append((cell.script([name]), {each: shorter}))
        reruns = (
            cell.run(script, replace(own, values={**own.values, **changed}))
            for script, changed in trials
        )
        return any(not r.failed and not ours.is_equal(name, r.results[name], value) for r in reruns)

    def _smaller_world(self, name: str, data: Collection[str]) -> World | None:
        """Find a world with fewer rows in which the reference leaves another value."""
        if name not in self._smaller:
            worlds = _smaller(self._ours.own, data)
            self._smaller[name] = next((w for w in worlds if self._moves_in(w, name)), None)
        return self._smaller[name]

    def _moves_in(self, world: World, name: str) -> bool:
        ours = self._ours
        usual, left = ours.expected(ours.own)[name], ours.run_once(ours.reference, world)
        # A result that only gets shorter is no sign, since `np.zeros(178)` is a right answer.
        if not left or _length(left[name]) != _length(usual):
            return False
        return not ours.is_equal(name, left[name], usual)


def _length(value: Any) -> Any:
    return len(value) if isinstance(value, list | tuple | dict) else getattr(value, "shape", ())


def _smaller(own: World, data: Collection[str]) -> Iterator[World]:
    for share in SHARES_KEPT:
        values = dict(own.values)
        for name in values.keys() & data:
            with suppress(TypeError, ValueError):  # it has a shape, but gives no rows
                values[name] = with_fewer_rows(values[name], share)
        yield replace(own, values=values)


def _stands_alone(cell: StudentsCell, name: str, value: Any) -> bool:
    """Tell whether the code types a number, and neither reads a variable from above nor loads."""
    script = cell.script([name])
    if cell.reads(name) & cell.given_at.keys() or not _types_something(script, value):
        return False
    return not any(each_load_disturbed(script.lines, cell.loaders(name)))


def _further(own: World, data: Collection[str]) -> Iterator[World]:
    """Disturb each variable by itself, and shuffle its rows, whose order an answer may use."""
    for seed, strength in enumerate(FURTHER_STRENGTHS):
        rng, values = np.random.default_rng(seed), dict(own.values)
        for name in sorted(values.keys() & data):
            with suppress(TypeError, ValueError):  # a kind of column that takes no other values
                values[name] = disturbed(values[name], strength, rng)
            if hasattr(values[name], "iloc"):
                values[name] = values[name].sample(frac=1, random_state=seed)
        change = partial(disturbed, strength=strength, rng=rng)
        yield replace(own, values=values | {OTHER_DATA: partial(other_data, change)})


def _types_something(script: Script, value: Any) -> bool:
    """Tell whether the code holds the value, or any number that is more than an axis.

    If not, it reads the result off the data's shape, as `len(table)` counts distinct names.
    """
    nodes = (node for line in script.lines for node in ast.walk(ast.parse(line.source)))
    typed = [node.value for node in nodes if isinstance(node, ast.Constant)]
    if np.isscalar(value) and value in typed:
        return True
    return any(isinstance(x, int | float) and x not in (0, 1) for x in typed)
