"""These helpers word messages so that a beginner can read them."""

LONGEST = 240


class Foreign:
    """This stands for an object that lives in another process. Only its type's name is known."""

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name


def shorten(text: str, longest: int = LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 row" or "3 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
