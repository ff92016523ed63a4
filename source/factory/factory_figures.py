"""The lesson's figures. They only draw: every row and score is passed in by the notebook."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

# Okabe-Ito colours. Shapes, hatches and direct labels repeat whatever a colour says.
BLUE, RED, GREY = "#0072B2", "#D55E00", "#BBBBBB"


def bars(title: str, measure: str, scores: Mapping[str, float]) -> None:
    """A labelled bar for each score, from 0 to 1."""
    (axes,) = _panels(8, 1.2 + 0.45 * len(scores), title)
    drawn = axes.barh(list(scores), [float(score) for score in scores.values()], color=BLUE)
    axes.bar_label(drawn, fmt="%.3f", padding=4)
    axes.invert_yaxis()
    axes.set(xlabel=measure, xlim=(0, 1.08))
    plt.show()


def each_column(parts: pd.DataFrame, cracked: pd.Series) -> None:
    """How each column is spread among the sound parts, and among the cracked ones."""
    title = "One column at a time (each kind of part is scaled to the same area)"
    *panels, key = _panels(10, 4.4, title, rows=2, columns=4)
    for axes, name in zip(panels, parts.columns, strict=True):
        edges = np.histogram_bin_edges(parts[name], 24).tolist()
        sound, faulty = parts[name][cracked == 0], parts[name][cracked == 1]
        axes.hist(sound, edges, density=True, color=GREY, label="sound")
        axes.hist(faulty, edges, density=True, color=RED, histtype="step", lw=2, label="cracked")
        axes.set(xlabel=name, yticks=[])
    key.legend(*panels[0].get_legend_handles_labels(), frameon=False, loc="center")
    key.set_axis_off()
    plt.show()


def two_columns(parts: pd.DataFrame, cracked: pd.Series, across: str, up: str) -> None:
    """A mark for each part, placed by two of its columns."""
    (axes,) = _panels(7, 4.4, "Where are the cracks?")
    sound, faulty = parts[cracked == 0], parts[cracked == 1]
    axes.scatter(sound[across], sound[up], s=8, color=GREY, label="sound")
    axes.scatter(faulty[across], faulty[up], s=18, color=RED, marker="x", label="cracked")
    axes.set(xlabel=across, ylabel=up)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()


def _panels(width: float, height: float, title: str, rows: int = 1, columns: int = 1) -> list[Axes]:
    figure = plt.figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title)
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return panels
