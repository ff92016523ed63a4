"""What an answer depends on, read from the code. It decides only whether to judge again."""

from collections.abc import Iterable, Sequence

from autograder.intake.statements import ANYTHING, statements


def reach(names: Iterable[str], sources: Sequence[str]) -> set[str]:
    """The names, and every name that the statements behind them read."""
    found = set(names)
    waiting = [statement for source in sources for statement in statements(source) or ()]
    while used := [s for s in waiting if s.binds & found or s.changes & found and s.reads - found]:
        for statement in used:
            found |= statement.reads
        waiting = [statement for statement in waiting if statement not in used]
    return found


def disturbs(sources: Sequence[str], names: set[str]) -> bool:
    """Whether running these cells may have changed any of the names."""
    watched = names | {ANYTHING}
    return any(
        (statement.binds | statement.changes) & watched
        for source in sources
        for statement in statements(source) or ()
    )
