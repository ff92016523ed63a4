"""Tell by experiment whether a cell acts like a wrong cell of ours."""

from collections.abc import Sequence

from autograder.exercises.known import Mistake

from .following import following, reloads
from .our_cells import Code, OurCells
from .results import Results
from .students_cell import StudentsCell
from .worlds import World


def listed_mistake(
    ours: OurCells, mistakes: Sequence[Mistake], cell: StudentsCell, right: Results
) -> tuple[Mistake | None, list[str]]:
    """Find the known mistake that the cell acts like, and the variables that it spoils.

    A mistake may give the right value on the notebook's own data, by luck. The cell must then
    act like it in every world.
    """
    wrong = [name for name in ours.names if name not in right]
    for mistake in mistakes:
        error = ours.error_of(mistake.answer)
        if error and any(cell.run_in(ours.own, name).failed == error for name in wrong):
            return mistake, []
        spoiled = ours.spoiled_by(mistake.answer, [ours.own])
        if right.keys() & spoiled:
            continue
        if spoiled and _acts_like(ours, cell, mistake.answer, ours.own, spoiled):
            return mistake, spoiled
        if not spoiled and acts_like_everywhere(ours, cell, mistake.answer):
            return mistake, ours.spoiled_by(mistake.answer, ours.worlds)
    return None, []


def acts_like_everywhere(
    ours: OurCells, cell: StudentsCell, wrong: Code, follows_loads: bool = False
) -> bool:
    spoiled = ours.spoiled_by(wrong, ours.worlds)
    follows = follows_loads and reloads(cell, spoiled)
    # A right answer is cleared by any world that shows the fault, and may have run in the first.
    worlds = sorted([*ours.moved_in, ours.own], key=lambda w: not ours.spoiled_by(wrong, [w]))
    return bool(spoiled) and all(_acts_like(ours, cell, wrong, w, spoiled, follows) for w in worlds)


def are_wrong_alike(ours: OurCells, answer: Code, wrong: Code) -> bool:
    """Decide for a cell of ours what `acts_like_everywhere` decides for a student's."""
    spoiled = ours.spoiled_by(wrong, ours.worlds)
    pairs = ((ours.results_of(answer, w), ours.results_of(wrong, w)) for w in ours.worlds)
    return bool(spoiled) and all(
        got and faulty and all(ours.is_equal(name, got[name], faulty[name]) for name in spoiled)
        for got, faulty in pairs
    )


def _acts_like(
    ours: OurCells,
    cell: StudentsCell,
    wrong: Code,
    world: World,
    names: Sequence[str],
    follows_loads: bool = False,
) -> bool:
    faulty = ours.results_of(wrong, world)
    if faulty is None:
        return False
    followed = None
    if follows_loads:
        followed = cell.run(*following(cell, cell.script(names), ours.own, world)).results
    for name in names:
        got = (followed or cell.run_in(world, name).results)[name]
        is_same_fault = isinstance(got, str) and got == faulty[name]
        if not (is_same_fault or ours.is_equal(name, got, faulty[name])):
            return False
    return True
