"""Reads a matplotlib figure as plain data: its lines, points, bars, labels, legend and scales."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

UNDRAWN = ("None", "none", "", " ")


def read_figure(figure: Any) -> list[dict[str, Any]]:
    panels = [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]
    return [_read_panel(axes) for axes in panels]


def _read_panel(axes: Any) -> dict[str, Any]:
    legends = filter(None, [axes.get_legend(), *axes.figure.legends])
    panel: dict[str, Any] = {
        "xlabel": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or axes.figure.get_supylabel(),
        "title": "".join(map(axes.get_title, ("left", "center", "right")))
        or axes.figure.get_suptitle(),
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
        "images": [(np.ma.filled(i.get_array().astype(float), np.nan), "") for i in axes.images],
        "bars": sorted(_bars(axes), key=lambda bar: bar[1]),
    }
    panel |= {kind: [] for kind in ("lines", "levels", "uprights", "points", "unread")}
    panel["breaks"] = 0
    for line in axes.lines:
        points = np.array(line.get_xydata(), float)
        if line.get_transform() == axes.transData:
            points[:, 0] = _as_days(axes, points[:, 0])
        if line.get_linestyle() in UNDRAWN:
            panel["points"] += points.tolist()
        else:
            _add_line(panel, points, _legend_name(line, axes))
    for group in axes.collections:
        kind = type(group).__name__
        if kind == "PathCollection":
            panel["points"] += np.ma.filled(group.get_offsets().astype(float), np.nan).tolist()
        elif kind == "LineCollection":
            for segment in group.get_segments():
                _add_line(panel, segment, _legend_name(group, axes))
        elif kind == "QuadMesh":
            panel["images"].append((np.ma.filled(group.get_array().astype(float), np.nan), ""))
        else:
            panel["unread"].append("a filled area or a contour")
    if len(axes.patches) > len(panel["bars"]):
        panel["unread"].append("a shape that is no bar")
    # Rounded for sorting, so that noise in one coordinate cannot change the order.
    drawn = [point for point in panel["points"] if np.isfinite(point).all()]
    panel["points"] = sorted(map(tuple, drawn), key=lambda p: [float(f"{x:.6g}") for x in p])
    return panel


def _add_line(panel: dict[str, Any], points: np.ndarray, name: str) -> None:
    """Add a line to the panel. A flat one is kept as its height alone, whatever drew it."""
    is_drawn = np.isfinite(points).all(axis=1)
    points = points[is_drawn]
    if not len(points):
        return
    panel["breaks"] += int(np.sum(np.diff(np.flatnonzero(is_drawn)) > 1))
    x, y = points.T if tuple(points[0]) <= tuple(points[-1]) else points[::-1].T
    if len(x) > 1 and np.ptp(y) == 0:
        panel["levels"].append((float(y[0]), name))
    elif len(x) > 1 and np.ptp(x) == 0:
        panel["uprights"].append((float(x[0]), name))
    else:
        panel["lines"].append(({"x data": x, "y data": y}, name))


def _as_days(axes: Any, x: np.ndarray) -> np.ndarray:
    """Turn a time axis of pandas, which counts periods, into the days that matplotlib counts."""
    if not getattr(axes, "freq", None):
        return x
    import pandas as pd
    from matplotlib.dates import date2num

    periods = pd.PeriodIndex.from_ordinals(x.astype(np.int64), freq=axes.freq)
    return np.asarray(date2num(periods.to_timestamp()))


def _legend_name(artist: Any, axes: Any) -> str:
    """Find an artist's name in the legend. `legend(["a", "b"])` names lines in drawing order."""
    label, legend = str(artist.get_label()), axes.get_legend()
    names = [text.get_text() for text in legend.get_texts()] if legend else []
    if label in names or not names:
        return "" if label.startswith("_") else label
    lines = list(axes.lines)
    return names[lines.index(artist)] if artist in lines[: len(names)] else ""


def _bars(axes: Any) -> Iterator[tuple[Any, float, float]]:
    """Yield the name or number under each bar, its position, and its length."""
    for bars in axes.containers:
        if type(bars).__name__ != "BarContainer":
            continue
        is_upright = bars.orientation != "horizontal"
        axis = axes.xaxis if is_upright else axes.yaxis
        ticks = _tick_names(axis)
        for bar in bars:
            centre = float(bar.get_center()[0 if is_upright else 1])
            tick = min(ticks, key=lambda tick: abs(tick - centre), default=None)
            name = ticks[tick] if tick is not None and abs(tick - centre) < 0.5 else centre
            yield name, centre, float(bar.get_height() if is_upright else bar.get_width())


def _tick_names(axis: Any) -> dict[float, Any]:
    """Read the names that were given to the ticks, but not numbers that matplotlib chose."""
    if type(axis.get_major_formatter()).__name__ in ("ScalarFormatter", "LogFormatterSciNotation"):
        return {}
    names: dict[float, Any] = {}
    for place, label in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False):
        names[float(place)] = label.get_text()
        with suppress(ValueError):
            names[float(place)] = float(label.get_text())
    return names
