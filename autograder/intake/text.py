"""Bytes to text, however an editor or a spreadsheet saved them."""

import codecs
import json


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-text", _as_windows_text)


def decode(content: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that is not plain UTF-8."""
    encoding = json.detect_encoding(content)
    if encoding.startswith("utf-8"):
        try:
            return content.decode(encoding), None if encoding == "utf-8" else "UTF-8 with a BOM"
        except UnicodeDecodeError:
            return content.decode(encoding, "windows-text"), "Windows-1252"
    return content.decode(encoding, "replace"), encoding.upper()[:6]


def printable(text: str) -> str:
    """Without lone surrogates and NULs, which no file or database will take."""
    return text.encode(errors="replace").decode().replace("\0", "")
