"""Defines the kinds of value that stand for a file: a path, and a file that is held in memory."""

import io
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from .table import Kind, Write


class FilePath(Kind):
    classes, noun = ("pathlib.PurePath",), "a Path"

    def words(self, value: Any) -> str:
        return self.noun

    def spell(self, value: Any, write: Write) -> str:
        return f"Path({write(value.as_posix())})"

    def code(self, value: Any, write: Write) -> str:
        return f"pathlib.{self.spell(value, write)}"

    def key(self, value: Any) -> Hashable:
        return "path", value.as_posix()

    def parts(self, value: Any) -> list[Any]:
        return [value.as_posix()]

    def rebuild(self, *parts: Any) -> Any:
        return Path(*parts)


class FileInMemory(Kind):
    classes, noun = ("_io.BytesIO", "_io.StringIO"), "a file in memory"

    def words(self, value: Any) -> str:
        return self.noun

    def spell(self, value: Any, write: Write) -> str:
        name = "BytesIO" if isinstance(value, io.BytesIO) else "StringIO"
        return f"{name}({_contents(value)!r})"

    def code(self, value: Any, write: Write) -> str:
        return f"io.{self.spell(value, write)}"

    def key(self, value: Any) -> Hashable:
        return "file", _contents(value)

    def parts(self, value: Any) -> list[Any]:
        contents = _contents(value)
        is_binary = isinstance(contents, bytes)
        text = contents.decode("latin-1") if is_binary else contents
        return [text, is_binary, 0 if value.closed else value.tell()]

    def rebuild(self, *parts: Any) -> Any:
        text, is_binary, place = parts
        file = io.BytesIO(text.encode("latin-1")) if is_binary else io.StringIO(text)
        file.seek(min(place, len(text)))
        return file


def _contents(file: Any) -> Any:
    return "" if file.closed else file.getvalue()
