"""Reads region markers. nbgrader ignores a mistyped one, and so would release what that hides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from traitlets.config import Config

WRITTEN_BY_SYNC = "# `autograder sync` writes this cell and the answer cell from"
# The preprocessor, the stem of its two settings, and its default words.
KINDS = {
    "solution": ("ClearSolutions", "solution", "SOLUTION"),
    "hidden": ("ClearHiddenTests", "test", "HIDDEN TESTS"),
    "scheme": ("ClearMarkScheme", "mark_scheme", "MARK SCHEME"),
}


@dataclass(frozen=True)
class Region:
    begin: str
    end: str

    def inside(self, text: str) -> str:
        lines, is_open = [], False
        for line in text.split("\n"):
            if self.begin in line or self.end in line:
                is_open = self.begin in line
            elif is_open:
                lines.append(line)
        return "\n".join(lines)


def regions(config: Config) -> dict[str, Region]:
    return {
        kind: Region(
            config[owner].get(f"begin_{stem}_delimeter", f"BEGIN {words}"),
            config[owner].get(f"end_{stem}_delimeter", f"END {words}"),
        )
        for kind, (owner, stem, words) in KINDS.items()
    }


def marker_slips(text: str, known: dict[str, Region]) -> Iterator[str]:
    markers = [marker for region in known.values() for marker in (region.begin, region.end)]
    opened: Region | None = None
    for line in text.split("\n"):
        region = next((r for r in known.values() if r.begin in line or r.end in line), None)
        if region is None:
            if meant := _meant(line, markers):
                yield f"`{line.strip()}` looks like a mistyped `{meant}`"
        elif region.begin in line and opened is None:
            opened = region
        elif region.end in line and opened is region:
            opened = None
        else:
            yield f"`{line.strip()}` has no matching marker before it"
    if opened:
        yield f"`{opened.begin}` has no `{opened.end}`"


def _meant(line: str, markers: list[str]) -> str | None:
    if len(line) > 60 or not (line.isupper() or re.match(r"\s*(#|==|<!--)", line)):
        return None
    first, _, rest = " ".join(re.findall("[A-Z]+", line.upper())).partition(" ")
    for marker in markers:
        opener, _, words = marker.upper().strip("#= ").partition(" ")
        synonym = {"BEGIN": "START", "END": "STOP"}.get(opener)
        if _alike(first + rest, opener + words.replace(" ", "")) > 0.95:
            return marker
        if (first == synonym or _alike(first, opener) > 0.65) and _alike(rest, words) > 0.65:
            return marker
    return None


def _alike(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()
