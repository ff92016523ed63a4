"""Draws a self-check's message for JupyterLab's light and dark themes, and as plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, repeat

from autograder.words import text_and_tables

# Each state has a symbol and words of its own, so colour is never the only sign.
LOOKS = {
    "passed": ("✓", "#009E73"),
    "form": ("●", "#56B4E9"),
    "partly": ("◐", "#E69F00"),
    "failed": ("✗", "#D55E00"),
    "referred": ("◇", "#56B4E9"),
    "waiting": ("○", "#888888"),
    "hint": ("?", "#E69F00"),
}
CELL = "padding:.15em .7em;text-align:right;white-space:nowrap;border-bottom:1px solid #8884"


def inline_html(text: str) -> str:
    """Make the text safe for a page, and set each of its `names` as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def _message_html(message: str) -> str:
    html = ""
    for lines, rows in text_and_tables(message):
        text = "\n".join(lines).strip("\n")
        if rows:
            html += _table_html(rows)
        elif text.strip():
            html += f'<div style="margin-top:.3em;white-space:pre-wrap">{inline_html(text)}</div>'
    return html


def _table_html(table_rows: list[list[str]]) -> str:
    rows = ""
    for number, texts in enumerate(table_rows):
        cells = map(escape, texts)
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
        body = "".join(map(_message_html, self.lines))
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
