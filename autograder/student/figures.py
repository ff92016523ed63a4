"""Reads a matplotlib figure as plain data: its lines, points, bars, labels, legend and scales."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

UNDRAWN = ("None", "none", "", " ")
Look = tuple[str, str]  # a mark's name in the legend, and its style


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
    panel["looks"] = {kind: [] for kind in ("lines", "levels", "uprights", "points")}
    panel["breaks"], panel["empty"] = 0, []
    panel["dates"] = [name for name in "xy" if _shows_dates(getattr(axes, f"{name}axis"))]
    panel["sideways"] = any(getattr(c, "orientation", "") == "horizontal" for c in axes.containers)
    for line in axes.lines:
        points = np.array(line.get_xydata(), float)
        if line.get_transform() == axes.transData:
            points[:, 0] = _as_days(axes, points[:, 0])
        look = _look(line, axes, line.get_color(), line.get_linestyle(), line.get_marker())
        if line.get_linestyle() in UNDRAWN:
            _add_points(panel, points, look)
        else:
            _add_line(panel, points, look)
    for group in axes.collections:
        kind = type(group).__name__
        if kind == "PathCollection":
            points = np.ma.filled(group.get_offsets().astype(float), np.nan)
            shape = [len(path) for path in group.get_paths()[:1]], group.get_sizes()[:1]
            _add_points(panel, points, _look(group, axes, group.get_facecolor()[:1], shape))
        elif kind == "LineCollection":
            look = _look(group, axes, group.get_color()[:1], group.get_linestyle()[:1])
            for segment in group.get_segments():
                _add_line(panel, segment, look)
            if not group.get_segments():
                panel["empty"] += ["levels", "uprights"]
        elif kind == "QuadMesh":
            panel["images"].append((np.ma.filled(group.get_array().astype(float), np.nan), ""))
        else:
            panel["unread"].append("a filled area or a contour")
    if len(axes.patches) > len(panel["bars"]):
        panel["unread"].append("a shape that is no bar")
    # Rounded for sorting, so that noise in one coordinate cannot change the order.
    places = [[float(f"{x:.6g}") for x in point] for point in panel["points"]]
    order = sorted(range(len(places)), key=places.__getitem__)
    panel["points"] = [panel["points"][place] for place in order]
    panel["looks"]["points"] = [panel["looks"]["points"][place] for place in order]
    return panel


def _look(artist: Any, axes: Any, colour: Any, *style: Any) -> Look:
    """Describe how a mark looks. A colour that matplotlib may have picked tells nothing."""
    from matplotlib import rcParams
    from matplotlib.colors import to_hex, to_rgba_array

    automatic = map(to_hex, rcParams["axes.prop_cycle"].by_key().get("color", []))
    chosen = set(map(to_hex, to_rgba_array(colour))).difference(automatic)
    return _legend_name(artist, axes), repr([sorted(chosen), *style])


def _add_points(panel: dict[str, Any], points: np.ndarray, look: Look) -> None:
    drawn = [tuple(point) for point in points.tolist() if np.isfinite(point).all()]
    name, style = look
    panel["points"] += drawn
    panel["looks"]["points"] += [(name, f"{style}, alone: {len(drawn) == 1}")] * len(drawn)
    if not drawn:
        panel["empty"].append("points")


def _add_line(panel: dict[str, Any], points: np.ndarray, look: Look) -> None:
    """Add a line to the panel. A flat one is kept as its height alone, whatever drew it."""
    is_drawn = np.isfinite(points).all(axis=1)
    points = points[is_drawn]
    if not len(points):
        return
    panel["breaks"] += int(np.sum(np.diff(np.flatnonzero(is_drawn)) > 1))
    x, y = points.T if tuple(points[0]) <= tuple(points[-1]) else points[::-1].T
    data: Any
    if len(x) > 1 and np.ptp(y) == 0:
        kind, data = "levels", float(y[0])
    elif len(x) > 1 and np.ptp(x) == 0:
        kind, data = "uprights", float(x[0])
    else:
        kind, data = "lines", {"x data": x, "y data": y}
    panel[kind].append((data, look[0]))
    panel["looks"][kind].append(look)


def _shows_dates(axis: Any) -> bool:
    converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
    return any(word in type(converter).__name__ for word in ("Date", "Period"))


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
