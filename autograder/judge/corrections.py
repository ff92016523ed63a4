"""Serve reference functions to a child, so that one mistake costs once. Their code stays here."""

import inspect
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from autograder.limits import Limits
from autograder.sandbox.forks import in_background
from autograder.sandbox.outcomes import ModuleParts
from autograder.sandbox.remote import Channel, Peer
from autograder.sandbox.session import Served
from autograder.sandbox.to_child import is_authors
from autograder.student.values.tensors import is_module

References = Mapping[str, Callable[..., Any]]


class Server(Peer):
    def __init__(self, connection: socket.socket, references: References) -> None:
        super().__init__(Channel(connection))
        self._references = references

    def on_corrected(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        reference = self._references[name]
        takes = inspect.signature(reference).parameters.values()
        if all(parameter.kind != parameter.VAR_POSITIONAL for parameter in takes):
            arguments = arguments[: len(takes)]  # the student's own version may take a `verbose`
        result = reference(*arguments, **keywords)
        return ModuleParts.of(result) if is_module(type(result)) else result

    def on_corrected_tensors(self, name: str, call: dict[str, Any], upstream: Any) -> Any:
        from autograder.sandbox.torch_bridge import answer

        return answer(self._references[name], call, upstream)

    def on_attribute(self, number: int, name: str) -> Any:
        """Give a public attribute, but only of an object of the author's own class.

        The attributes of another object, such as a generator, would lead to the reference's code.
        """
        if name.startswith("_") or not is_authors(type(self._objects[number])):
            raise AttributeError(f"the corrected function's result does not offer `{name}`")
        return super().on_attribute(number, name)


@contextmanager
def serving(references: References, limits: Limits) -> Iterator[Served]:
    """Yield the socket for the child. The arguments are a student's, so the work is bounded."""
    ours, theirs = socket.socketpair()
    with theirs, in_background(partial(_serve, references), ours, limits) as pid:
        yield Served(theirs, pid)


def _serve(references: References, connection: socket.socket) -> None:
    with connection, suppress(Exception):  # the child has gone, or sent junk
        Server(connection, references).serve()
