"""Run the leak experiment on a cell, with the notebook's own data, for `held_out=`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from autograder.sandbox.scripts import Reading

from .cell_results import Results
from .held_out import FEWEST_ROWS, HeldOut, Inputs, find_rows, is_table, whole_of
from .leak_experiment import LeakExperiment, results_in
from .students_cell import StudentsCell
from .worlds import World

Leave = Callable[[World], Results | None]  # gives what some code leaves in a world


class CellLeaks:
    """Any variable above the cell may be held out, whether or not the reference reads it."""

    def __init__(
        self,
        held_out: HeldOut,
        world: World,
        readings: Iterable[Reading],
        reference: Leave,
        parameters: Sequence[str],
        tolerance: float | None,
    ) -> None:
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
        self.world, self.readings = world, list(readings)
        self._holders = {name for rows in found for name in rows.places}
        # These may have been made from held-out rows, which a right answer could use instead.
        kin = [
            whole_of(name, value)
            for name in parameters
            if name not in self._holders
            and is_table(value := world.values[name])
            and len(value) == found[0].count
        ]
        self._right = reference(world) or {}
        self._variables: dict[str, str] = {}  # the variable that each result belongs to
        run = partial(self._results, reference)
        self.experiment = LeakExperiment(world.values, found, run, tolerance, parameters, kin)

    def in_answer(self, cell: StudentsCell) -> dict[str, str]:
        """Describe the leak in each variable that has one."""

        def leave(afresh: bool, world: World) -> Results:
            names = (reading.name for reading in self.readings)
            return {name: cell.run_in(world, name, afresh).results[name] for name in names}

        leaks = self.in_ours(partial(leave, False))
        # An earlier cell may have overwritten its inputs with leaky ones. That costs only there.
        own = self.in_ours(partial(leave, True)) if leaks else {}
        return {name: leak for name, leak in leaks.items() if name in own}

    def in_ours(self, leave: Leave) -> dict[str, str]:
        leaks: dict[str, str] = {}
        for result, leak in self.experiment.leaks_in(partial(self._results, leave)):
            leaks.setdefault(self._variables[result], leak)
        return leaks

    def _results(self, leave: Leave, inputs: Inputs) -> dict[str, Any]:
        left = leave(World(inputs, self.world.chance))
        if not left:
            return {}
        results: dict[str, Any] = {}
        for reading in self.readings:
            got, right = (self._fixed(reading, each[reading.name]) for each in (left, self._right))
            found = results_in(got, right, f"`{reading.name}`")
            self._variables |= dict.fromkeys(found, reading.name)
            results |= found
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
