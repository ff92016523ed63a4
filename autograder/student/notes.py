"""Draws a self-check's message for JupyterLab's light and dark themes, and as plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, repeat

# Each state has a symbol and words of its own, so colour is never the only sign.
LOOKS = {
    "passed": ("✓", "#009E73"),
    "form": ("◐", "#56B4E9"),
    "partly": ("◐", "#E69F00"),
    "failed": ("✗", "#D55E00"),
    "referred": ("◇", "#56B4E9"),
    "waiting": ("○", "#888888"),
    "hint": ("?", "#E69F00"),
}
TABLE = re.compile(r"^(\| .* \|(?:\n\| .* \|)+)$", re.MULTILINE)  # as `inputs.py` writes one
CELL = "padding:.15em .7em;text-align:right;white-space:nowrap;border-bottom:1px solid #8884"


def inline_html(text: str) -> str:
    """Make the text safe for a page, and set each of its `names` as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def _pieces_of(message: str) -> list[tuple[str, str]]:
    """Split a message into its text and its tables. Each table comes with its HTML."""
    pieces = TABLE.split(message)
    return [
        (piece.strip("\n"), _table_html(piece) if place % 2 else "")
        for place, piece in enumerate(pieces)
        if piece.strip()
    ]


def _table_html(lines: str) -> str:
    rows = ""
    for number, line in enumerate(lines.split("\n")):
        cells = (escape(cell.strip()) for cell in line[1:-1].split("|"))
        tags = chain(["th"], repeat("td" if number else "th"))
        row = (
            f'<{tag} style="{CELL}">{cell}</{tag}>' for cell, tag in zip(cells, tags, strict=False)
        )
        rows += f"<tr>{''.join(row)}</tr>"
    table = f'<table style="width:auto;margin:.3em 0;border-collapse:collapse">{rows}</table>'
    return f'<div style="overflow-x:auto">{table}</div>'


@dataclass(frozen=True, repr=False)
class Note:
    state: str
    headline: str
    lines: Sequence[str] = ()
    hints: Sequence[str] = ()
    hint_call: str = ""
    figure: tuple[str, str] = ("", "")  # the same thing as HTML and as text

    def __repr__(self) -> str:
        lines = [*self.figure[1].splitlines(), *self.lines]
        if self.hints:
            lines.append(f"For a hint, run {self.hint_call}")
        return "\n  ".join([f"{LOOKS[self.state][0]} {self.headline}", *lines])

    def _repr_html_(self) -> str:
        symbol, colour = LOOKS[self.state]
        body = "".join(
            table or f'<div style="margin-top:.3em;white-space:pre-wrap">{inline_html(text)}</div>'
            for line in self.lines
            for text, table in _pieces_of(line)
        )
        # The tint is translucent and the text inherits its colour, which suits either theme.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
            f'background:{colour}1a;padding:.6em .9em;border-radius:3px;line-height:1.5">'
            f"<strong>{symbol} {inline_html(self.headline)}</strong>"
            f"{self.figure[0]}{body}{self._nested_hints()}</div>"
        )

    def _nested_hints(self) -> str:
        html = ""
        for number, hint in reversed(list(enumerate(self.hints, start=1))):
            html = (
                '<details style="margin-top:.4em"><summary style="cursor:pointer">'
                f"Hint {number} of {len(self.hints)}</summary>{inline_html(hint)}{html}</details>"
            )
        return html
