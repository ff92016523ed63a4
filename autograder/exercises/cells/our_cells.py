"""Keep what the reference and the listed mistakes leave in each world, which serves a whole class.

Nothing here comes from a student's code.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from autograder.exercises.data_files import BEING_LOADED
from autograder.sandbox.scripts import Reading, error_text
from autograder.student.values import Rules

from .results import Results, are_equal, left_by, parameters_of, reading_for
from .worlds import World

Code = Callable[..., Any]  # a cell of ours, which is written as a function


class OurCells:
    """A cell runs in a world when it is first asked about there, and never again."""

    def __init__(self, names: Sequence[str], reference: Code, rules: Rules) -> None:
        self.names, self.reference, self.rules = names, reference, rules
        self.worlds: list[World] = []  # the first is the notebook's own data
        self.readings: dict[str, Reading] = {}
        self._data = BEING_LOADED.get()
        self._results: dict[tuple[Code, World], Results | None] = {}
        self._errors: dict[tuple[Code, World], str] = {}
        self._spoiled: dict[tuple[Code, World], list[str]] = {}
        self._above: dict[str, tuple[Reading, Any] | None] = {}

    @property
    def own(self) -> World:
        return self.worlds[0]

    def settle(self, worlds: Sequence[World]) -> list[dict[str, Any] | None]:
        """Take the worlds above the cell, and return what the reference leaves in each.

        It must work in the first. Another in which it fails is dropped, and gets None.
        """
        own, parameters = worlds[0], parameters_of(self.reference)
        left: list[dict[str, Any] | None] = [first := left_by(self.reference, self.names, own)]
        self.readings = {n: reading_for(n, first[n], parameters, own) for n in self.names}
        for world in worlds[1:]:
            try:
                left.append(left_by(self.reference, self.names, world))
            except Exception:
                left.append(None)
        for world, values in zip(worlds, left, strict=True):
            if values is not None:
                self.worlds.append(world)
                self._results[self.reference, world] = self._read(values, world)
        return left

    def results_of(self, code: Code, world: World) -> Results | None:
        """Return what the cell leaves in one of our worlds, or None if it fails there."""
        if (code, world) not in self._results:
            try:
                self._results[code, world] = self._run(code, world)
            except Exception as error:
                self._results[code, world] = None
                self._errors[code, world] = error_text(error)
        return self._results[code, world]

    def error_of(self, code: Code) -> str | None:
        """Return the error with which the cell stops on the notebook's own data, if it does."""
        self.results_of(code, self.own)
        return self._errors.get((code, self.own))

    def run_once(self, code: Code, world: World) -> Results | None:
        """Run the cell in a world that an experiment has made, and keep nothing."""
        try:
            return self._run(code, world)
        except Exception:
            return None

    def expected(self, world: World) -> Results:
        return self.results_of(self.reference, world) or {}

    def is_equal(self, name: str, got: Any, expected: Any) -> bool:
        return got is not ... and are_equal(self.readings[name], got, expected, self.rules)

    def spoiled_by(self, code: Code, worlds: Sequence[World]) -> list[str]:
        """Name the variables that the cell gets wrong in any of these worlds."""
        for world in worlds:
            if (code, world) not in self._spoiled:
                got = self.results_of(code, world)
                wrong = self._differing(got, self.expected(world)) if got else []
                self._spoiled[code, world] = wrong
        return [n for n in self.names if any(n in self._spoiled[code, w] for w in worlds)]

    @cached_property
    def moved_in(self) -> dict[World, list[str]]:
        """For each disturbed world, name the variables of the reference that differ there.

        Those that move the most come first, so that one rerun can answer for every variable.
        """
        usual = self.expected(self.own)
        moved = [(w, self._differing(self.expected(w), usual)) for w in self.worlds[1:]]
        return dict(sorted(moved, key=lambda pair: -len(pair[1])))

    def worlds_that_move(self, name: str) -> list[World]:
        return [world for world, moved in self.moved_in.items() if name in moved]

    def above(self, name: str) -> tuple[Reading, Any] | None:
        """Return how to read a variable from above the cell, and its right value, if it can be."""
        if name not in self._above:
            values = self.own.values
            try:
                reading = reading_for(name, values[name], list(values), self.own)
            except (KeyError, TypeError):
                self._above[name] = None
            else:
                self._above[name] = reading, reading.of(values[name], values)
        return self._above[name]

    def _differing(self, got: Results, expected: Results) -> list[str]:
        return [name for name in self.names if not self.is_equal(name, got[name], expected[name])]

    def _run(self, code: Code, world: World) -> Results:
        arguments = [world.values.get(name) for name in parameters_of(code)]
        with self._data.at_hand(code, arguments):
            return self._read(left_by(code, self.names, world), world)

    def _read(self, left: dict[str, Any], world: World) -> Results:
        return {name: self.readings[name].of(left[name], world.values) for name in self.names}
