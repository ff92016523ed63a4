"""The child keeps a bounded copy of what a cell prints and shows."""

import base64
import io
import os
import tempfile
from contextlib import suppress
from typing import Any

DESCRIPTORS = {"stdout": 1, "stderr": 2}
PICTURES = {"image/png": "png", "image/jpeg": "jpeg", "image/svg+xml": "svg"}
SHOWN_TYPES = ["text/plain", "text/markdown", "text/latex", "text/html", *PICTURES]
KINDS = ("stdout", "stderr", "text", "result", "markdown", "html", *PICTURES.values())
PICTURE_ROOM = 4  # times the room for text
SMALLEST_PICTURE = 3000  # characters of base64
LONGEST_VALUE = 200


class Outputs:
    """This holds one cell's outputs, each a kind and a text. Text past the limit is dropped.

    What decides a plain test's mark is kept apart, so that no amount of output can push it out.
    """

    def __init__(self, room: int = 0) -> None:
        self.room, self.picture_room = room, PICTURE_ROOM * room
        self.items: list[list[str]] = []
        self.value: str | None = None  # of the cell's last line, as it is shown
        self.complained = False  # whether the instructor's code wrote to stderr

    def add(self, kind: str, text: str) -> None:
        if self.room <= 0 or not text:
            return
        kept = text[: self.room].encode(errors="replace")[: self.room]
        self.room -= len(kept)
        text = kept.decode(errors="ignore")
        if not self.room:
            text += "\n[output cut short]"
        if kind in DESCRIPTORS and self.items and self.items[-1][0] == kind:
            self.items[-1].append(text)
        else:
            self.items.append([kind, text])

    def add_data(self, kind: str, data: dict[str, Any]) -> None:
        plain, html = (str(data.get(f"text/{name}", "")) for name in ("plain", "html"))
        if kind == "result" and self.value is None:
            self.value = plain[:LONGEST_VALUE]
        if mime := next((mime for mime in PICTURES if data.get(mime)), None):
            self._add_picture(PICTURES[mime], data[mime])
        elif data.get("text/markdown"):
            self.add("markdown", str(data["text/markdown"]))
        elif data.get("text/latex") and plain.startswith("<"):
            self.add(kind, str(data["text/latex"]))
        elif html and (plain[:1] in "<" or ("<table" in html and "sk-container" not in html)):
            self.add("html", html)
        else:
            self.add(kind, plain)

    def _add_picture(self, kind: str, picture: str | bytes) -> None:
        if isinstance(picture, bytes) or kind == "svg":
            content = picture.encode() if isinstance(picture, str) else picture
            picture = base64.b64encode(content).decode()
        # A third of what is left, so that the pictures after it still have room.
        room = self.picture_room // (1 if kind == "svg" else 3)
        if len(picture) > room >= SMALLEST_PICTURE and kind != "svg":
            with suppress(OSError, ValueError):
                kind, picture = "jpeg", _scaled_down(base64.b64decode(picture), room)
        if len(picture) > room:
            self.add("text", "[a figure too large to keep]")
        else:
            self.picture_room -= len(picture)
            self.items.append([kind, picture])

    def collected(self) -> list[list[str]]:
        return [[kind, "".join(pieces)] for kind, *pieces in self.items]


def png_of(figure: Any) -> dict[str, Any]:
    from IPython.core.pylabtools import print_figure

    return {"image/png": print_figure(figure, "png")}


def _scaled_down(content: bytes, room: int) -> str:
    from PIL import Image

    drawn = Image.open(io.BytesIO(content)).convert("RGBA")
    picture = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB")
    while True:
        file = io.BytesIO()
        picture.save(file, "jpeg", quality=80)
        text = base64.b64encode(file.getvalue()).decode()
        if len(text) <= room or min(picture.size) < 20:
            return text
        picture.thumbnail((picture.width * 0.7, picture.height * 0.7))


class Descriptors:
    """This catches what other programs and C libraries write to descriptors 1 and 2."""

    def __init__(self) -> None:
        self._files = {kind: tempfile.TemporaryFile("ab+", 0) for kind in DESCRIPTORS}  # noqa: SIM115
        for kind, file in self._files.items():
            os.dup2(file.fileno(), DESCRIPTORS[kind])

    def take(self, kind: str, most: int) -> str:
        """Return what was written since it was last taken."""
        with suppress(OSError):
            if content := os.pread(self._files[kind].fileno(), most, 0):
                self._files[kind].truncate(0)
                return content.decode(errors="replace")
        return ""
