"""The look that the lesson's figures and its lab share."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours. A shape, a hatch or a label always says the same thing again.
BLUE, SKY, GREEN, ORANGE, RED = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00"
GREY, INK = "#B8B8B8", "#222222"

PREDICTORS = ["Training mean", "BMI alone", "All ten"]
PREDICTOR_COLOURS = [GREY, SKY, BLUE]
OUTCOMES: dict[str, dict[str, Any]] = {
    "found": {"marker": "^", "color": GREEN},
    "missed": {"marker": "X", "color": RED},
    "false alarm": {"marker": "D", "facecolor": "white", "edgecolor": ORANGE, "linewidth": 1.6},
    "cleared": {"marker": "o", "color": "#D5D5D5"},
}


def new_figure(width: float, height: float) -> Figure:
    # Without pyplot, a figure needs no backend and leaves the student's own plots alone.
    return Figure(figsize=(width, height), layout="constrained", facecolor="white")


def label(axes: Axes, title: str, x: str = "", y: str = "") -> None:
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold", color=INK)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def as_png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=130)
    return buffer.getvalue()


def show(figure: Figure, description: str) -> None:
    # Not IPython's `Image`, which takes no description in the version that Colab has.
    picture = {"image/png": b64encode(as_png(figure)).decode("ascii"), "text/plain": description}
    look = {"width": round(90 * figure.get_figwidth()), "alt": description}
    display(picture, metadata={"image/png": look}, raw=True)


def draw_bars(
    axes: Axes,
    names: Sequence[str],
    values: Sequence[float],
    texts: Sequence[str],
    colours: Sequence[str],
    limit: float,
) -> None:
    """Labelled bars from the top down. The first is the baseline, and is hatched."""
    bars = axes.barh(names, values, color=colours, height=0.62, edgecolor="white")
    bars[0].set_hatch("//")
    axes.bar_label(bars, texts, padding=4)
    axes.set(xlim=(0, 1.2 * limit), xticks=[])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines["bottom"].set_visible(False)


def draw_people(axes: Axes, outcomes: Sequence[str], columns: int, rows: int) -> None:
    """One mark a person, in reading order, with a key that counts each outcome."""
    row, column = np.divmod(np.arange(len(outcomes)), columns)
    for outcome, look in OUTCOMES.items():
        here = np.array(outcomes) == outcome
        size = 42 if outcome == "false alarm" else 75
        axes.scatter(column[here], row[here], s=size, label=f"{outcome}: {here.sum()}", **look)
    axes.set(xlim=(-0.7, columns - 0.3), ylim=(rows - 0.3, -0.7))
    axes.set_axis_off()
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=4,
        frameon=False,
        columnspacing=0.9,
        handletextpad=0.1,
    )
