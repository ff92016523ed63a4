"""Draws a ladder as lines of text with a strip of SVG in each, and as plain text.

Everything takes the colour of the text around it, and shapes and words carry the meaning, so it
suits a light page, a dark page and a printer alike.
"""

import math
from dataclasses import dataclass
from html import escape

from .record import Bar, Ladder, Score

ROW = "display:flex;align-items:center;gap:.8em;border-top:1px solid #8884"
MARGIN = 4  # percent of a strip, which keeps the outermost marks whole


@dataclass(frozen=True)
class Rung:
    name: str
    value: float
    remark: str = ""
    own: Score | None = None  # set on the student's own rung
    is_bar: bool = False


def as_text(ladder: Ladder, on_sealed_rows: bool = False) -> str:
    """Return the ladder with the best score at the top."""
    lines = [_caption(ladder, on_sealed_rows)]
    for rung in _rungs(ladder, on_sealed_rows):
        remark = f" ({rung.remark})" if rung.remark else ""
        lines.append(f"{written(rung.value, ladder)}  {rung.name}{remark}")
    return "\n".join(lines)


def as_html(ladder: Ladder, on_sealed_rows: bool = False) -> str:
    """Return the ladder with the best score at the top, and better scores further right."""
    rungs = _rungs(ladder, on_sealed_rows)
    own = ladder.sealed if on_sealed_rows else ladder.practice
    numbers = [rung.value for rung in rungs] + ([own.low, own.high] if own else [])
    finite = [number for number in numbers if math.isfinite(number)] or [0]
    least, spread = min(finite), max(finite) - min(finite)

    def place(value: float) -> float:
        share = min(max((value - least) / spread, 0), 1) if spread else 0.5
        return MARGIN + (100 - 2 * MARGIN) * (share if ladder.higher_is_better else 1 - share)

    interval = sorted([place(own.low), place(own.high)]) if own else []
    rows = "".join(
        f'<div style="{ROW}"><div style="flex:0 0 42%;line-height:1.25;overflow-wrap:anywhere">'
        f"{_strong_if(rung.own, rung.name)}<br><small>{escape(rung.remark)}</small></div>"
        f"{_strip(rung, place(rung.value), interval)}"
        '<div style="flex:0 0 4.5em;text-align:right;font-variant-numeric:tabular-nums">'
        f"{_strong_if(rung.own, written(rung.value, ladder))}</div></div>"
        for rung in rungs
    )
    caption = f'<div style="margin-bottom:.2em">{escape(_caption(ladder, on_sealed_rows))}</div>'
    return f'<div style="max-width:42em;margin:.6em 0">{caption}{rows}</div>'


def written(value: float, ladder: Ladder) -> str:
    """Write a score with as many decimals as the baselines' scores call for."""
    size = max((abs(bar.practice) for bar in ladder.bars), default=1)
    if not 1e-5 < size < 1e7 or abs(value) >= 1e7:
        return f"{value:.4g}"
    power = math.floor(math.log10(size))
    return f"{value:.{max(3 - power, 0) if power >= 0 else 2 - power}f}"


def _caption(ladder: Ladder, on_sealed_rows: bool) -> str:
    rows = "sealed" if on_sealed_rows else "practice"
    way = "higher" if ladder.higher_is_better else "lower"
    return f"The {ladder.metric} on the {rows} rows ({way} is better)"


def _rungs(ladder: Ladder, on_sealed_rows: bool) -> list[Rung]:
    rungs = [] if ladder.best is None else [Rung("the best possible", ladder.best)]
    for bar in reversed(ladder.bars):
        value = bar.sealed if on_sealed_rows else bar.practice
        if value is not None:
            rungs.append(Rung(bar.name, value, _worth(bar), is_bar=True))
    if own := ladder.sealed if on_sealed_rows else ladder.practice:
        interval = f"95% interval {written(own.low, ladder)} to {written(own.high, ladder)}"
        rungs.append(Rung("your model", own.value, interval, own))
    # The sort is stable, so a model that only equals a baseline stays below it.
    return sorted(rungs, key=lambda rung: rung.value, reverse=ladder.higher_is_better)


def _worth(bar: Bar) -> str:
    worth = f"worth {bar.share:.0%}"
    if bar.cleared is None:
        return worth
    return f"{'✓ cleared' if bar.cleared else '✗ not cleared'} on the sealed rows, {worth}"


def _strong_if(own: Score | None, text: str) -> str:
    return f"<strong>{escape(text)}</strong>" if own else escape(text)


def _strip(rung: Rung, at: float, interval: list[float]) -> str:
    """Draw one rung. The student's interval shades them all, to show which are within luck."""
    shapes = '<line x1="0" x2="100%" y1="50%" y2="50%" opacity=".25"/>'
    if interval:
        left, right = interval
        shapes += (
            f'<rect x="{left:.1f}%" width="{right - left:.1f}%" height="100%" '
            'stroke="none" opacity=".12"/>'
        )
    if rung.own:
        shapes += (
            f'<line x1="{left:.1f}%" x2="{right:.1f}%" y1="50%" y2="50%" stroke-width="2"/>'
            f'<circle cx="{at:.1f}%" cy="50%" r="5"/>'
        )
    else:
        look = 'stroke-width="3"' if rung.is_bar else 'stroke-width="2" stroke-dasharray="3 2"'
        shapes += f'<line x1="{at:.1f}%" x2="{at:.1f}%" y1="22%" y2="78%" {look}/>'
    return (
        '<svg aria-hidden="true" fill="currentColor" stroke="currentColor" '
        f'style="flex:1;min-width:0;height:2.9em">{shapes}</svg>'
    )
