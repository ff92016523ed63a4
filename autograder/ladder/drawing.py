"""Draws a ladder as inline SVG, and as plain text.

Everything takes the colour of the text around it, and shapes and words carry the meaning, so it
suits a light page, a dark page and a printer alike.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape

from .record import Bar, Ladder, Score

WIDTH, ROW = 300, 26


@dataclass(frozen=True)
class Rung:
    """One line of the drawing. Only the student's own has an interval."""

    name: str
    value: float
    remark: str = ""
    interval: Score | None = None


def as_text(ladder: Ladder) -> str:
    """Return the ladder on the practice rows, with the best score at the top."""
    rungs = _rungs(ladder)
    number = number_format(_numbers(rungs))
    width = max(len(rung.name) for rung in rungs)
    lines = [
        f"{rung.name:<{width}}  {number(rung.value)}  {_remark(rung, number)}".rstrip()
        for rung in rungs
    ]
    return "\n".join([_caption(ladder), *lines])


def as_html(ladder: Ladder) -> str:
    """Return the ladder on the practice rows, with the best score at the top."""
    return f"<pre>{escape(as_text(ladder))}</pre>"


def number_format(values: Iterable[float]) -> Callable[[float], str]:
    """Return a way to write scores, with enough decimals to tell these ones apart."""
    finite = [value for value in values if math.isfinite(value)] or [0]
    spread = max(finite) - min(finite) or abs(finite[0]) or 1
    decimals = min(max(2 - math.floor(math.log10(spread)), 0), 8)
    return lambda value: f"{value:.{decimals}f}"


def _caption(ladder: Ladder) -> str:
    way = "higher" if ladder.higher_is_better else "lower"
    return f"{ladder.metric} on the practice rows ({way} is better)"


def _rungs(ladder: Ladder) -> list[Rung]:
    rungs = [Rung(bar.name, bar.practice, _worth(bar)) for bar in reversed(ladder.bars)]
    if ladder.best is not None:
        rungs.insert(0, Rung("best possible", ladder.best))
    if ladder.practice:
        rungs.append(Rung("your model", ladder.practice.value, interval=ladder.practice))
    return sorted(rungs, key=lambda rung: rung.value, reverse=ladder.higher_is_better)


def _worth(bar: Bar) -> str:
    sign = {True: "✓ cleared, ", False: "✗ not cleared, ", None: ""}[bar.cleared]
    return f"{sign}{bar.share:.0%} of the points"


def _remark(rung: Rung, number: Callable[[float], str]) -> str:
    if rung.interval:
        return f"95% interval {number(rung.interval.low)} to {number(rung.interval.high)}"
    return rung.remark


def _numbers(rungs: list[Rung]) -> list[float]:
    ends = [end for rung in rungs if (own := rung.interval) for end in (own.low, own.high)]
    return [rung.value for rung in rungs] + ends
