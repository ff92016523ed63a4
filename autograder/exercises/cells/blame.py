"""Tell a student which earlier cell a cell was judged apart from."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from autograder.exercises.parts import Verdict
from autograder.words import listed

from .students_cell import Position

FORGIVEN = (
    "{}. This cell was judged apart from that, so that the earlier mistake costs you only once."
)
WRONG_BESIDES = (
    "{}, but that may not be the only cause: this cell is not right with the right values either."
)


def with_blame(verdict: Verdict, position: Position, lost: Collection[str]) -> Verdict:
    """Name the cell behind the verdict's slips, if that lost the marks for one of its variables.

    Otherwise they differ from ours only as the author allows, such as by a tolerance.
    """
    assert verdict.slips
    makers, given_at = position.makers, position.given_at

    def sources(name: str) -> Iterator[str]:
        if name in lost:
            yield name
        elif name in makers:
            for above in makers[name].parameters:
                if above in position.declared and given_at[above] < given_at[name]:
                    yield from sources(above)

    found = {source for name in verdict.slips.names for source in sources(name)}
    names = [name for name in position.declared if name in found]
    if not names:
        return replace(verdict, slips=None)
    maker = makers.get(names[0])
    who = f'Your cell for "{maker.title}"' if maker else "An earlier cell"
    what = listed([name for name in names if makers.get(name) is maker])
    note = FORGIVEN if verdict.slips.are_forgiven else WRONG_BESIDES
    return replace(
        verdict, slips=None, correction=note.format(f"{who} did not leave the right {what}")
    )
