"""Read from the code what an answer depends on, to tell when it must be judged again."""

from collections import defaultdict
from collections.abc import Iterable

from autograder.notebook.statements import ANYTHING, statements


class Dependencies:
    """This tracks the names behind each name, in the cells that have run so far."""

    def __init__(self) -> None:
        self._behind: dict[str, set[frozenset[str]]] = defaultdict(set)
        self._touched_by: dict[str, int] = {}  # the last cell that may have changed each name
        self._cells = 0

    def add(self, source: str) -> None:
        for statement in statements(source) or ():
            for name in statement.binds | statement.changes:
                self._behind[name].add(statement.reads)
                self._touched_by[name] = self._cells
        self._cells += 1

    def of(self, names: Iterable[str]) -> set[str]:
        """Return the names, and every name that the statements behind them read."""
        found, seen = set(names), set[frozenset[str]]()
        waiting = list(found)
        while waiting:
            for reads in self._behind.get(waiting.pop(), set()) - seen:
                seen.add(reads)
                waiting += reads - found
                found |= reads
        return found

    def touched(self, names: Iterable[str], since: int) -> bool:
        """Tell whether a cell after the first `since` may have changed any of the names."""
        return any(self._touched_by.get(name, -1) >= since for name in [*names, ANYTHING])
