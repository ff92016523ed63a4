"""Draws a figure again from the data that was read from it, with none of its author's words."""

from typing import Any


def redrawn(panels: list[dict[str, Any]]) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, max(4.8, 2.4 * len(panels))), layout="constrained")
    for axes, panel in zip(figure.subplots(len(panels), squeeze=False).flat, panels, strict=True):
        _draw_panel(axes, panel)
    return figure


def _draw_panel(axes: Any, panel: dict[str, Any]) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    for image, _ in panel["images"]:
        is_in_bytes = image.ndim == 3 and image.max() > 1
        axes.imshow(image / 255 if is_in_bytes else image)
    for line, _ in panel["lines"]:
        axes.plot(line["x data"], line["y data"], marker=".")
    for height, _ in panel["levels"]:
        axes.axhline(height, color="grey")
    for place, _ in panel["uprights"]:
        axes.axvline(place, color="grey")
    if panel["points"]:
        axes.scatter(*zip(*panel["points"], strict=True))
    if panel["bars"]:
        _draw_bars(axes, panel)
    for name in "xy":
        if panel[f"{name}scale"] in ("log", "symlog", "logit"):
            axes.set(**{f"{name}scale": panel[f"{name}scale"]})
        if name in panel["dates"]:
            axis = getattr(axes, f"{name}axis")
            axis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=8))
            axis.set_major_formatter(ConciseDateFormatter(locator))


def _draw_bars(axes: Any, panel: dict[str, Any]) -> None:
    names, places, lengths = zip(*panel["bars"], strict=True)
    gap = min((b - a for a, b in zip(places, places[1:], strict=False) if b > a), default=1)
    labels = None if names == places else [f"{n:g}" if isinstance(n, float) else n for n in names]
    draw = axes.barh if panel["sideways"] else axes.bar
    draw(places, lengths, 0.8 * gap, tick_label=labels)
