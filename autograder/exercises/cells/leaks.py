"""Run the leak experiment on a cell, with the notebook's own data, for `held_out=`."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import Any

from autograder.exercises.leaks.experiment import LeakExperiment, Run, results_in
from autograder.exercises.leaks.held_out import (
    FEWEST_ROWS,
    HeldOut,
    Inputs,
    find_rows,
    is_table,
    length_of,
    whole_of,
    with_classes_of,
)
from autograder.sandbox.scripts import Reading
from autograder.words import listed

from .our_cells import Code, OurCells
from .results import Results, parameters_of
from .students_cell import Script, StudentsCell
from .worlds import World

Leave = Callable[[World], Results | None]  # gives what some code leaves in a world


class CellLeaks:
    """Any variable above the cell may be held out, whether or not the reference reads it."""

    def __init__(self, held_out: HeldOut, ours: OurCells) -> None:
        world, parameters = ours.own, parameters_of(ours.reference)
        for name in held_out:
            if name not in world.values:
                tables = ", ".join(n for n, value in world.values.items() if is_table(value))
                raise ValueError(
                    f"`held_out` names `{name}`, which is no variable of a provided or a declared "
                    f"cell above. Choose from: {tables}"
                )
        found = find_rows(held_out, world.values, parameters)
        if min((rows.count for rows in found), default=0) < FEWEST_ROWS:
            raise ValueError(f"to look for leaks, hold out at least {FEWEST_ROWS} rows")
        self.world, self.readings, self._ours = world, list(ours.readings.values()), ours
        self._holders = {name for rows in found for name in rows.places}
        # These may have been made from held-out rows, which a right answer could use instead.
        kin = [
            whole_of(name, value)
            for name in parameters
            if name not in self._holders
            and is_table(value := world.values[name])
            and length_of(value) == found[0].count
        ]
        self._wholes = self._holders - set(held_out)
        self._right = ours.expected(world)
        run, tolerance = self._runner_of_ours(ours.reference), ours.rules.tolerance
        self.experiment = LeakExperiment(world.values, found, run, tolerance, parameters, kin)

    def in_answer(self, cell: StudentsCell) -> str | None:
        """Describe the first leak that shows. One is enough, since it costs the whole cell."""
        script, afresh = cell.script(cell.names), cell.script(cell.names, afresh=True)
        # An earlier cell may have overwritten its inputs with leaky ones. That costs only there.
        own = cache(lambda: dict(self._leaks_in(cell, afresh)))
        for result, leak in self._leaks_in(cell, script):
            if afresh == script or result in own():
                if wholes := sorted(self._wholes.intersection(script.reads, afresh.reads)):
                    return f"{leak} Your code reads {listed(wholes)}, with the held-out rows in it."
                return leak
        return None

    def in_ours(self, code: Code) -> bool:
        return any(self.experiment.leaks_in(self._runner_of_ours(code)))

    def _runner_of_ours(self, code: Code) -> Run:
        asked_about = (name for each in self.readings for name in each.rows + each.raw_rows)
        reads = {*parameters_of(code), *asked_about}
        return self._runner(partial(self._ours.run_once, code), reads)

    def _leaks_in(self, cell: StudentsCell, script: Script) -> Iterator[tuple[str, str]]:
        if script.reads.isdisjoint(self._holders):
            return iter(())  # no change to the held-out rows could reach it
        run = self._runner(lambda world: cell.run(script, world).results, script.reads)
        if script.may_split_by_class:
            return self.experiment.leaks_in(lambda inputs: run(self._with_same_split(inputs)))
        return self.experiment.leaks_in(run)

    def _with_same_split(self, inputs: Inputs) -> Inputs:
        """Leave the classes in the whole tables alone, so that a split by class falls as before.

        If it fell otherwise, a right answer would follow the held-out labels just as a leak does.
        """
        if inputs is self.world.values:
            return inputs
        kept = {n: with_classes_of(self.world.values[n], inputs[n]) for n in self._wholes}
        return {**inputs, **kept}

    def _runner(self, leave: Leave, reads: Collection[str]) -> Run:
        """Spare the code each change to variables that it does not read."""
        usual = self.world.values
        unchanged: dict[str, Any] | None = None

        def run(inputs: Inputs) -> dict[str, Any]:
            nonlocal unchanged
            if any(inputs[name] is not usual[name] for name in usual if name in reads):
                return self._results(leave, inputs)
            # The notebook's own values are run whenever asked for, since that is what shows chance.
            if unchanged is None or inputs is usual:
                unchanged = self._results(leave, inputs)
            return unchanged

        return run

    def _results(self, leave: Leave, inputs: Inputs) -> dict[str, Any]:
        left = leave(World(inputs, self.world.chance))
        if not left:
            return {}
        results: dict[str, Any] = {}
        for reading in self.readings:
            got, right = (self._fixed(reading, each[reading.name]) for each in (left, self._right))
            results |= results_in(got, right, f"`{reading.name}`")
        return results

    def _fixed(self, reading: Reading, value: Any) -> Any:
        """Take a model's answers for one table, and if possible for one that never changes."""
        if reading.items:
            if type(value) is not list or len(value) != len(reading.items):
                return None
            pairs = zip(reading.items, value, strict=True)
            return {key: self._fixed(each, item) for (key, each), item in pairs}
        if not reading.method:
            return value
        rows = min(reading.rows, key=self._holders.__contains__)
        match value.get(rows) if type(value) is dict else None:
            case [old, blended]:
                return old if rows in self._holders else [old, blended]
        return None
