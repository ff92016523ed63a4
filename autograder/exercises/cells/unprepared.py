"""Judge a cell that prepares rows for the student's own wrong model, where ours prepares its own.

One who scales outside a Pipeline must scale again before each prediction. That is right for their
model and wrong for ours, so their cell is run with its fitted transformers doing nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from autograder.sandbox.scripts import Line, Reading

from .results import Results
from .students_cell import Script, StudentsCell
from .worlds import World


class Unchanged:
    def fit(self, *_: Any, **__: Any) -> "Unchanged":
        return self

    def transform(self, rows: Any, *_: Any, **__: Any) -> Any:
        return rows

    fit_transform = transform


def disarm(notebook: dict[str, Any], names: Iterable[str]) -> None:
    """Replace each transformer among these variables. This runs in the child."""
    for name in names:
        value = notebook.get(name)
        if hasattr(type(value), "fit_transform") and not hasattr(value, "predict"):
            notebook[name] = Unchanged()


def count_steps(model: Any) -> int:
    if not hasattr(model, "predict"):
        return 1
    return len(getattr(getattr(model, "best_estimator_", model), "steps", [model]))


def left_unprepared(cell: StudentsCell, slips: Sequence[str], world: World) -> Results:
    """Return what the cell leaves with our Pipeline, if the student's model has fewer steps."""
    world = replace(world, values={**world.values, "_disarm": disarm, "_count": count_steps})
    if not any(_lacks_steps(cell, name, world) for name in slips):
        return {}
    script, lines = cell.script(cell.names), list[Line]()
    own = {each.statement.source for each in cell.statements if each.place > cell.position.begins}
    for line in script.lines:
        lines.append(line)
        if line.source not in own:
            lines.append(Line(f"_disarm(globals(), {sorted(line.binds - world.values.keys())})"))
        elif ".fit" in line.source:
            return {}  # a transformer that is fitted again here would be a slip of this cell's own
    return cell.run(Script(tuple(lines), script.reads | {"_disarm"}), world).results


def _lacks_steps(cell: StudentsCell, name: str, world: World) -> bool:
    ours = count_steps(world.values[name])
    if ours == 1:
        return False
    script = Script((Line(f"_steps = _count({name})"),), frozenset({"_count"}))
    theirs = cell.run(script, world, [Reading("_steps")]).results["_steps"]
    return isinstance(theirs, int) and theirs < ours
