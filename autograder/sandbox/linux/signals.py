"""Before Linux 6.12, the template signals a child's own processes for it.

The filter cannot tell those from other processes, so it refuses them all. Yet even the end of a
`with multiprocessing.Pool()` sends a signal.
"""

import os
import struct
from contextlib import suppress

REQUEST = struct.Struct("ii")  # a process and a signal
KILL = os.kill


class SignalRelay:
    def __init__(self) -> None:
        self._reading, self._writing = os.pipe()

    def fileno(self) -> int:
        return self._reading

    def use_in_child(self) -> int:
        """Make `os.kill` ask the template, and return the descriptor that must stay open."""
        vars(os)["kill"] = self._kill
        return self._writing

    def deliver(self, group: int) -> None:
        """Send the signal that is asked for, if its process belongs to the child's group."""
        with suppress(OSError, struct.error):
            pid, number = REQUEST.unpack(os.read(self._reading, REQUEST.size))
            if pid > 0 and os.getpgid(pid) == group:
                KILL(pid, number)

    def close(self) -> None:
        os.close(self._reading)
        os.close(self._writing)

    def _kill(self, pid: int, number: int) -> None:
        try:
            KILL(pid, number)
        except PermissionError:
            if pid <= 0 or os.getpgid(pid) != os.getpgrp():
                raise
            os.write(self._writing, REQUEST.pack(pid, number))
