"""Serves reference functions to a child, so that one mistake costs once. Their code stays here."""

import inspect
import os
import resource
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from autograder.limits import MEGABYTE, Limits
from autograder.sandbox.cleanup import close_all_but, kill_group
from autograder.sandbox.launcher import can_fork
from autograder.sandbox.linux.confine import die_with_parent, lower_limit
from autograder.sandbox.remote import Channel, Owner
from autograder.sandbox.session import Served

References = Mapping[str, Callable[..., Any]]
MODEL_METHODS = ("predict", "predict_proba", "decision_function", "score", "transform", "fit")


class Server(Owner):
    def __init__(self, connection: socket.socket, references: References) -> None:
        super().__init__(Channel(connection))
        self._references = references

    def on_corrected(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        reference = self._references[name]
        # The student's own version may take more, such as a `verbose` switch.
        return reference(*arguments[: len(inspect.signature(reference).parameters)], **keywords)

    def on_attribute(self, number: int, name: str) -> Any:
        is_fitted_value = name.endswith("_") and not name.startswith("_")
        if name not in MODEL_METHODS and not is_fitted_value:
            raise AttributeError(f"the corrected model does not offer `{name}`")
        return super().on_attribute(number, name)


@contextmanager
def serving(references: References, limits: Limits) -> Iterator[Served]:
    """Yield the socket for the child. The arguments are a student's, so the work is bounded."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        if not can_fork():
            threading.Thread(target=_serve, args=(ours.dup(), references), daemon=True).start()
            yield Served(theirs)
            return
        if not (pid := os.fork()):
            try:
                die_with_parent()
                silence = os.open(os.devnull, os.O_WRONLY)
                for stream in (1, 2):  # a student could make a reference print or warn without end
                    os.dup2(silence, stream)
                close_all_but([ours.fileno()])
                room = psutil.Process().memory_info().vms + int(limits.memory_mb * MEGABYTE)
                lower_limit(resource.RLIMIT_AS, room)
                lower_limit(resource.RLIMIT_CORE, 0)
                _serve(ours, references)
            finally:
                os._exit(0)
        ours.close()
        try:
            yield Served(theirs, pid)
        finally:
            kill_group(pid)
            os.waitpid(pid, 0)


def _serve(connection: socket.socket, references: References) -> None:
    with connection, suppress(Exception):  # the child has gone, or sent junk
        Server(connection, references).serve()
