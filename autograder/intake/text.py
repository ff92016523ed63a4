"""Turns bytes into text, and text into what can be stored."""

import json


def decode(content: bytes, errors: str = "replace") -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a BOM. No code page is ever guessed."""
    return content.decode(json.detect_encoding(content), errors)


def printable(text: str) -> str:
    """Replace lone surrogates and drop NULs, which no file or database will take."""
    return text.encode(errors="replace").decode().replace("\0", "")
