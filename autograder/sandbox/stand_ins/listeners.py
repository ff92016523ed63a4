"""A `multiprocessing.Manager` listens on named pipes in the child's folder, not on a socket.

A client makes a pipe for each direction, and writes their name into the listener's own pipe.
"""

import errno
import os
import secrets
import select
from contextlib import ExitStack
from multiprocessing import connection, util
from pathlib import Path
from typing import Any

NAME_SIZE = 16
ONE_HANDLE: Any = connection.Connection


class TwoPipes(ONE_HANDLE):
    def __init__(self, reading: int, writing: int) -> None:
        super().__init__(reading)
        self._writing = writing
        for end in (reading, writing):
            os.set_blocking(end, True)

    def _send(self, data: bytes) -> None:
        super()._send(data, lambda _, rest: os.write(self._writing, rest))

    def _close(self) -> None:
        os.close(self._writing)
        super()._close()


class Listener:
    def __init__(self, address: str, family: str, backlog: int = 1) -> None:
        if family != "AF_UNIX":
            raise PermissionError(errno.EPERM, "There is no network in grading")
        os.mkfifo(address, 0o600)
        self._address, self._last_accepted = address, None
        self._requests = os.open(address, os.O_RDWR)
        self._unlink = util.Finalize(self, os.unlink, (address,), exitpriority=0)

    def accept(self) -> TwoPipes:
        name = self._address + os.read(self._requests, NAME_SIZE).decode()
        reading = os.open(f"{name}-up", os.O_RDONLY | os.O_NONBLOCK)
        writing = os.open(f"{name}-down", os.O_WRONLY | os.O_NONBLOCK)
        os.write(writing, b"!")
        return TwoPipes(reading, writing)

    def close(self) -> None:
        os.close(self._requests)
        self._unlink()


def connect(address: str) -> TwoPipes:
    if not isinstance(address, str):
        raise PermissionError(errno.EPERM, "There is no network in grading")
    name = secrets.token_hex(NAME_SIZE // 2)
    up, down = Path(f"{address}{name}-up"), Path(f"{address}{name}-down")
    with ExitStack() as stack:
        requests = os.open(address, os.O_WRONLY | os.O_NONBLOCK)
        stack.callback(os.close, requests)
        for pipe in (up, down):
            os.mkfifo(pipe, 0o600)
            stack.callback(pipe.unlink, missing_ok=True)
        # Opened in these ways, neither waits for a listener that may be about to end.
        reading = os.open(down, os.O_RDONLY | os.O_NONBLOCK)
        pipes = TwoPipes(reading, os.open(up, os.O_RDWR))
        os.write(requests, name.encode())
        if reading not in select.select([reading, requests], [], [])[0]:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "The listener has ended")
        os.read(reading, 1)
    return pipes


def install() -> None:
    vars(connection).update(SocketListener=Listener, SocketClient=connect)
