"""Keeps workers from judging more work at once than the machine has memory for.

The number of workers is settled at the start, by the course's limits. A challenge may ask for more
memory, and may be published at any time afterwards.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    def __init__(self) -> None:
        self._running: list[float] = []  # for each job, the most that may run while it does
        self._changed = threading.Condition()
        self._first_in_line = threading.Lock()  # or small jobs could keep passing a large one

    @contextmanager
    def among(self, most: float) -> Iterator[None]:
        """Wait for a turn, during which at most this many jobs run, with this one."""
        with self._first_in_line, self._changed:
            self._changed.wait_for(lambda: len(self._running) < min([most, *self._running]))
            self._running.append(most)
        try:
            yield
        finally:
            with self._changed:
                self._running.remove(most)
                self._changed.notify()
