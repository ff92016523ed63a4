"""The desk tells a marker what it has done, and asks before it does what would cost marks."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flask import g, request

from .memory import memory

MOST_WARNINGS = 30


class Undo(NamedTuple):
    """The form that takes a change back."""

    action: str
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class Message:
    text: str
    undo: Undo | None = None
    is_warning: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Unconfirmed(Exception):
    def __init__(self, question: str, button: str, back: str) -> None:
        super().__init__(question)
        self.question, self.button, self.back = question, button, back


def tell(text: str, undo: Undo | None = None) -> None:
    """Say this once, on the marker's next page."""
    _own().append(Message(text, undo))


def warn(*texts: str) -> None:
    """Say these on each of the marker's pages, until they are dismissed."""
    new = [text for text in dict.fromkeys(texts) if text not in {each.text for each in _own()}]
    _own().extend(Message(text, is_warning=True) for text in new[:MOST_WARNINGS])


def dismiss(ids: list[str]) -> None:
    _own()[:] = [message for message in _own() if message.id not in ids]


def take_messages() -> list[Message]:
    messages = list(_own())
    dismiss([message.id for message in messages if not message.is_warning])
    return messages


def ask_first(question: str, button: str, back: str) -> None:
    """Go on only once the marker has agreed to these very words. The form must hold no file.

    The question should count the marks that would fall. If that count changes while it is open,
    the words differ, and the marker is asked again.
    """
    if request.form.get("agreed") != question:
        raise Unconfirmed(question, button, back)


def _own() -> list[Message]:
    return memory().messages[g.term.marker.id]
