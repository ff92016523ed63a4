"""An `Asker` uses objects that stay in another process, where an `Owner` holds them."""

import socket
from collections.abc import Callable
from itertools import islice
from types import ModuleType
from typing import Any

from . import from_child, to_child
from .handles import MOST_ITEMS, Handle, details_of, make_handle
from .outcomes import Lacking, QuotedLine, Raised


class Channel:
    """This is the judge's end of a socket that carries whole messages."""

    outgoing: ModuleType = to_child
    incoming: ModuleType = from_child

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
    outgoing, incoming = from_child, to_child


class Asker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._asked = 0
        self._is_reading = False

    def ask(self, request: str, *arguments: Any) -> Any:
        if self._is_reading:
            # The reply is made so that reading it would use one of its handles.
            raise from_child.Garbled
        asked = self._asked = self._asked + 1
        self._channel.write(self._channel.outgoing.pack([asked, request, arguments], self._refer))
        match self._reply():
            case [int(number), str("returned"), value] if number == asked:
                return value
            case [int(number), str("raised"), details] if number == asked:
                raise read_raised(details)
        raise from_child.Garbled

    def _reply(self) -> Any:
        return self._receive()

    def _receive(self) -> Any:
        self._is_reading = True
        try:
            return self._channel.incoming.receive(self._channel.read, self._resolve)
        finally:
            self._is_reading = False

    def _refer(self, value: Any) -> Any:
        if isinstance(value, Handle) and value._ask == self.ask:
            return value._number
        if isinstance(value, Handle):
            raise TypeError(
                f"an object of type {type(value).__name__} cannot be passed as an argument"
            )
        return None  # the judge sends a copy

    def _resolve(self, details: Any) -> Any:
        match details:
            case [int(number), list(classes), bool(can_call)] if set(map(type, classes)) == {str}:
                return make_handle(self.ask, number, classes, can_call)
        raise from_child.Garbled


def read_raised(details: Any) -> Raised:
    match details:
        case [str(kind), str(message), list(lines), str(cause), str(values)]:
            made = Lacking if kind == "AttributeError" else Raised
            quoted = [_read_line(line) for line in lines[:8]]
            return made(kind[:100], message[:1000], quoted, cause[:1000], values[:1000])
    raise from_child.Garbled


def _read_line(details: Any) -> QuotedLine:
    match details:
        case [str(cell), int(number), str(text)]:
            return QuotedLine(cell[:300], number, text[:200])
    raise from_child.Garbled


class Owner:
    """An owner answers requests until the channel closes. The method `on_x` serves request `x`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._objects: list[Any] = []

    def serve(self) -> None:
        while True:
            try:
                message = self._receive()
            except (EOFError, ConnectionError):
                return
            self._answer(*message)

    def _receive(self) -> Any:
        return self._channel.incoming.receive(self._channel.read, self._objects.__getitem__)

    def _answer(self, number: int, request: str, arguments: tuple[Any, ...]) -> None:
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
        return [type(error).__name__, str(error), [], "", ""]

    def on_attribute(self, number: int, name: str) -> Any:
        return getattr(self._objects[number], name)

    def on_item(self, number: int, key: Any) -> Any:
        return self._objects[number][key]

    def on_items(self, number: int) -> list[Any]:
        items = list(islice(self._objects[number], MOST_ITEMS + 1))
        if len(items) > MOST_ITEMS:
            raise ValueError(f"it gives more than {MOST_ITEMS:,} items")
        return items

    def on_length(self, number: int) -> int:
        return len(self._objects[number])

    def on_call(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        function: Callable[..., Any] = self._objects[number]
        return function(*arguments, **keywords)

    def _refer(self, value: Any) -> Any:
        self._objects.append(value)
        return [len(self._objects) - 1, *details_of(value)]


class Peer(Asker, Owner):
    """Each of two peers may use the other's objects, even to work out its answer to the other."""

    def __init__(self, channel: Channel) -> None:
        Asker.__init__(self, channel)
        Owner.__init__(self, channel)

    def _reply(self) -> Any:
        while (message := self._receive())[1] not in ("returned", "raised"):
            self._answer(*message)
        return message

    def _refer(self, value: Any) -> Any:
        side = Asker if isinstance(value, Handle) else Owner
        return side._refer(self, value)

    def _resolve(self, details: Any) -> Any:
        return self._objects[details] if type(details) is int else super()._resolve(details)
