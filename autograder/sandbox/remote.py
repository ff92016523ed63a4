"""Using objects that stay in another process: the side that owns them, and the side that asks."""

import socket
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.student.words import Foreign

from . import parcels, wire
from .outcomes import Raised


class Handle(Foreign):
    """An object in the other process, such as a fitted model."""

    def __init__(self, asker: "Asker", number: int, type_name: str) -> None:
        super().__init__(type_name)
        self._asker, self._number = asker, number

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._asker.ask("attribute", self._number, name)


class CallableHandle(Handle):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._asker.ask("call", self._number, arguments, keywords)


class Channel:
    """The judge's end of a socket that carries whole messages."""

    outgoing: ModuleType = parcels
    incoming: ModuleType = wire

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def write(self, data: bytes) -> None:
        self.connection.sendall(data)

    def read(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            count = self.read_some(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return data

    def read_some(self, into: memoryview) -> int:
        return self.connection.recv_into(into)


class ChildsChannel(Channel):
    outgoing, incoming = wire, parcels


class Asker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._asked = 0

    def ask(self, request: str, *arguments: Any) -> Any:
        self._asked += 1
        self._channel.write(
            self._channel.outgoing.pack([self._asked, request, arguments], self._refer)
        )
        match self._channel.incoming.receive(self._channel.read, self._resolve):
            case [int(number), str("returned"), value] if number == self._asked:
                return value
            case [int(number), str("raised"), details] if number == self._asked:
                raise read_raised(details)
        raise wire.Garbled

    def _refer(self, value: Any) -> int:
        if isinstance(value, Handle) and value._asker is self:
            return value._number
        raise TypeError(f"an object of type {type(value).__name__} cannot be passed as an argument")

    def _resolve(self, details: Any) -> Handle:
        match details:
            case [int(number), str(type_name), bool(is_callable)]:
                return (CallableHandle if is_callable else Handle)(self, number, type_name)
        raise wire.Garbled


def read_raised(details: Any) -> Raised:
    match details:
        case [str(kind), str(message), list(lines)] if all(isinstance(x, str) for x in lines):
            return Raised(kind[:100], message[:1000], [line[:300] for line in lines[:8]])
    raise wire.Garbled


class Owner:
    """Answers requests until the channel closes. A request `x` is served by the method `on_x`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._objects: list[Any] = []

    def serve(self) -> None:
        while True:
            try:
                number, request, arguments = self._channel.incoming.receive(
                    self._channel.read, self._objects.__getitem__
                )
            except (EOFError, ConnectionError):
                return
            try:
                value = getattr(self, f"on_{request}")(*arguments)
                reply = self._channel.outgoing.pack([number, "returned", value], self._refer)
            except BaseException as error:
                reply = self._channel.outgoing.pack(
                    [number, "raised", self.describe(error)], self._refer
                )
            self.send(reply)

    def send(self, reply: bytes) -> None:
        self._channel.write(reply)

    def describe(self, error: BaseException) -> list[Any]:
        return [type(error).__name__, str(error), []]

    def on_attribute(self, number: int, name: str) -> Any:
        return getattr(self._objects[number], name)

    def on_call(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        function: Callable[..., Any] = self._objects[number]
        return function(*arguments, **keywords)

    def _refer(self, value: Any) -> list[Any]:
        self._objects.append(value)
        return [len(self._objects) - 1, type(value).__name__, callable(value)]
