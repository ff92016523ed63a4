"""Follow a student's earlier slip: find it, and run the reference on the variables that it left."""

from collections.abc import Callable, Sequence
from functools import cache
from math import inf
from typing import Any

import numpy as np

from autograder.sandbox.forks import within_limits
from autograder.sandbox.scripts import Reading
from autograder.student.values import Wrong, as_array, is_tensor, uncomparable
from autograder.student.values.readers import unlabelled
from autograder.words import listed

from .our_cells import OurCells
from .results import Results, are_equal, left_by, parameters_of
from .students_cell import StudentsCell
from .worlds import World

MOST_GROWTH = 10  # a student's variable may be this many times the size of ours


def slips_above(ours: OurCells, cell: StudentsCell) -> list[str]:
    """Name the earlier answers that the cell needs, and that do not hold the right value."""
    read = set(parameters_of(ours.reference)).union(*map(cell.reads, cell.names))
    needed = (name for name in cell.position.declared if name in read and name in ours.own.values)
    return [n for n in needed if not cell.overwrites(n) and _is_wrong(n, ours, cell)]


def blame_for(slips: Sequence[str], ours: OurCells, cell: StudentsCell) -> str:
    """Name the cell in which these variables first went wrong."""
    names, makers = _first_slips(slips, ours, cell), cell.position.makers
    maker = makers.get(names[0])
    names = [name for name in names if makers.get(name) is maker]
    who = f'Your cell for "{maker.title}"' if maker else "An earlier cell"
    return f"{who} did not leave the right {listed(names)}"


def _first_slips(slips: Sequence[str], ours: OurCells, cell: StudentsCell) -> list[str]:
    """Follow wrong variables up the chain, past each cell that only passed a slip on."""
    makers, given_at = cell.position.makers, cell.position.given_at

    @cache
    def sources(name: str) -> set[str]:
        inputs = makers[name].parameters if name in makers else ()
        above = (n for n in inputs if n in makers and given_at.get(n, inf) < given_at[name])
        wrong = (n for n in above if not cell.is_rewritten(n) and _is_wrong(n, ours, cell))
        return {source for each in wrong for source in sources(each)} or {name}

    found = {source for name in slips for source in sources(name)}
    return [name for name in cell.position.declared if name in found]


def _is_wrong(name: str, ours: OurCells, cell: StudentsCell) -> bool:
    if not (known := ours.above(name)):
        return False
    reading, right = known
    (theirs,) = cell.read([reading])
    if typed := cell.position.typed.get(name):
        return not typed.accepts(theirs)
    return not are_equal(reading, theirs, right, ours.rules)


def on_own_variables(reference: Callable[..., Any], cell: StudentsCell, world: World) -> Results:
    """Return what the reference leaves when it is given the student's own earlier answers.

    Only plain data of about the right size is taken. A model stays ours.
    """
    taken = {}
    wanted = {*parameters_of(reference), *(n for r in cell.readings for n in r.rows)}
    for name in wanted & set(cell.position.declared):
        if cell.overwrites(name):
            return {}  # what it holds now is this cell's own doing
        (theirs,) = cell.read([Reading(name)])
        if _is_like(theirs, world.values[name]):
            taken[name] = theirs

    def results() -> Results:
        values = {**world.values, **{n: _in_form_of(world.values[n], taken[n]) for n in taken}}
        names = [reading.name for reading in cell.readings]
        left = left_by(reference, names, World(values, world.chance))
        return {each.name: each.of(left[each.name], values) for each in cell.readings}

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
