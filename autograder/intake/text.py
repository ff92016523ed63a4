"""Turns bytes into text, however an editor or a spreadsheet saved them."""

import json

# A byte that is not UTF-8 is read as a surrogate, and then as the letter that Windows meant.
WINDOWS_TEXT = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}


def decode(content: bytes) -> tuple[str, str | None]:
    """Return the text, and the name of its encoding if that is not plain UTF-8."""
    encoding = json.detect_encoding(content)
    if encoding.startswith("utf-8"):
        try:
            return content.decode(encoding), None if encoding == "utf-8" else "UTF-8 with a BOM"
        except UnicodeDecodeError:
            text = content.decode(encoding, "surrogateescape").translate(WINDOWS_TEXT)
            return text, "Windows-1252"
    return content.decode(encoding, "replace"), encoding.upper()[:6]


def printable(text: str) -> str:
    """Replace lone surrogates and drop NULs, which no file or database will take."""
    return text.encode(errors="replace").decode().replace("\0", "")
