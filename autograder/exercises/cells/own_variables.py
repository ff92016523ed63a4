"""Follow a student's earlier slip: find it, and run the reference on the variables that it left."""

from collections.abc import Collection
from typing import Any

import numpy as np

from autograder.sandbox.forks import within_limits
from autograder.sandbox.scripts import Reading
from autograder.student.values import Wrong, as_array, is_tensor, uncomparable
from autograder.student.values.readers import unlabelled

from .our_cells import OurCells
from .results import Results, are_equal, parameters_of
from .students_cell import StudentsCell
from .worlds import World

MOST_GROWTH = 10  # a student's variable may be this many times the size of ours


def slips_above(ours: OurCells, cell: StudentsCell) -> list[str]:
    """Name the earlier answers that the cell needs, and that do not hold the right value."""
    read = set(parameters_of(ours.reference)).union(*map(cell.reads, cell.names))
    return wrong_among(read, ours, cell)


def wrong_among(names: Collection[str], ours: OurCells, cell: StudentsCell) -> list[str]:
    declared = (n for n in cell.position.declared if n in names and n in ours.own.values)
    return [name for name in declared if _is_wrong(name, ours, cell)]


def _is_wrong(name: str, ours: OurCells, cell: StudentsCell) -> bool:
    if not (known := ours.above(name)):
        return False
    reading, right = known
    (theirs,) = cell.read([reading])
    if typed := cell.position.typed.get(name):
        return not typed.accepts(theirs)
    return not are_equal(reading, theirs, right, ours.rules)


def on_own_variables(ours: OurCells, cell: StudentsCell) -> Results:
    """Return what the reference leaves when it is given the student's own earlier answers.

    Only plain data of about the right size is taken. A model stays ours.
    """
    taken, world = {}, ours.own
    wanted = {*parameters_of(ours.reference), *(n for r in cell.readings for n in r.rows)}
    for name in wanted & set(cell.position.declared):
        if cell.overwrites(name):
            return {}  # what it holds now is this cell's own doing
        (theirs,) = cell.read([Reading(name)])
        if _is_like(theirs, world.values[name]):
            taken[name] = theirs

    def results() -> Results:
        values = {**world.values, **{n: _in_form_of(world.values[n], taken[n]) for n in taken}}
        return ours.run_once(ours.reference, World(values, world.chance)) or {}

    return within_limits(results, cell.session.limits) or {}


def _in_form_of(ours: Any, theirs: Any) -> Any:
    """Give the student's value the type that the reference is written for."""
    if is_tensor(ours):
        return ours.new_tensor(unlabelled(theirs), requires_grad=ours.requires_grad)
    if isinstance(ours, np.ndarray):
        return np.asarray(unlabelled(theirs))
    if not hasattr(ours, "iloc") or hasattr(theirs, "iloc"):
        return theirs
    if ours.ndim == 1:
        return type(ours)(theirs, name=ours.name)
    fits = np.shape(theirs)[1] == ours.shape[1]
    return type(ours)(theirs, columns=ours.columns) if fits else theirs


def _is_like(theirs: Any, ours: Any) -> bool:
    if theirs is ... or uncomparable(theirs) or uncomparable(ours):
        return False
    if is_tensor(ours) and not _are_numbers(theirs):
        return False
    theirs, ours = (unlabelled(each) if is_tensor(each) else each for each in (theirs, ours))
    try:
        sizes = np.size(theirs), np.size(ours)
        return np.ndim(theirs) == np.ndim(ours) and max(sizes) <= MOST_GROWTH * min(sizes)
    except (ValueError, RuntimeError):  # it is ragged, or a list of tensors with gradients
        return False


def _are_numbers(value: Any) -> bool:
    try:
        as_array([value], "it")
    except Wrong:
        return False
    return True
