"""The lesson's figures. They only draw: every row and score is passed in by the notebook."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

# Okabe-Ito colours. Shapes, hatches and direct labels repeat whatever a colour says.
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#E69F00", "#009E73", "#BBBBBB"
LOOKS = {"Adelie": (BLUE, "o"), "Chinstrap": (ORANGE, "^"), "Gentoo": (GREEN, "s")}
BILL_LENGTH, FLIPPER, MASS = 0, 2, 3


def species(rows: ArrayLike, labels: ArrayLike) -> None:
    """A mark for each bird, by the lengths of its flipper and its bill."""
    points = np.asarray(rows)[:, [FLIPPER, BILL_LENGTH]]
    (axes,) = _panels(6.4, 4.2, "The training birds")
    _birds(axes, points, np.asarray(labels))
    axes.set(xlabel="flipper length (mm)", ylabel="bill length (mm)")
    axes.legend(frameon=False)
    plt.show()


def neighbours(raw: ArrayLike, scaled: ArrayLike, labels: ArrayLike) -> None:
    """One Chinstrap and the five birds nearest to it in mass and bill, raw and standardised."""
    names = np.asarray(labels)
    points = np.asarray(raw)[:, [MASS, BILL_LENGTH]]
    chinstraps = np.flatnonzero(names == "Chinstrap")
    star = chinstraps[points[chinstraps, 0].argmax()]
    standardised = np.asarray(scaled)[:, [MASS, BILL_LENGTH]]
    rulers = {"in grams and millimetres": points, "after standardising": standardised}
    panels = _panels(9, 4.2, "Who is near the starred Chinstrap, by mass and bill?", columns=2)
    for axes, (title, measured) in zip(panels, rulers.items(), strict=True):
        near = np.linalg.norm(measured - measured[star], axis=1).argsort()[1:6]
        _birds(axes, points, names)
        for bird in near:
            axes.plot(*points[[star, bird]].T, color="black", linewidth=0.8)
        axes.scatter(points[near, 0], points[near, 1], s=90, facecolors="none", edgecolors="black")
        axes.plot(*points[star], "*", color=ORANGE, markeredgecolor="black", markersize=16)
        axes.set(title=title, xlabel="body mass (g)", ylabel="bill length (mm)")
    panels[0].legend(frameon=False, loc="lower right")
    plt.show()


def folds() -> None:
    """Which rows fit and which rows score in each of five rounds, beside the unused test rows."""
    (axes,) = _panels(8, 2.8, "Five folds, all cut from the training rows")
    for turn in range(5):
        for fold in range(5):
            colour, word = (ORANGE, "score") if fold == turn else ("#CFE6F5", "fit")
            axes.barh(f"round {turn + 1}", 0.96, left=fold, color=colour)
            axes.text(fold + 0.48, turn, word, ha="center", va="center")
    axes.barh(2, 2, height=4.8, left=5.3, color=GREY)
    axes.text(6.3, 2, "test rows:\nnot used", ha="center", va="center")
    axes.invert_yaxis()
    axes.set(xticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    plt.show()


def ladder(title: str, scores: Mapping[str, float]) -> None:
    """A bar for each accuracy. The first, which is the baseline, is grey."""
    accuracies = [float(score) for score in scores.values()]
    (axes,) = _panels(8, 1.2 + 0.45 * len(scores), title)
    colours = [GREY] + [BLUE] * (len(scores) - 1)
    bars = axes.barh(list(scores), accuracies, color=colours)
    axes.bar_label(bars, fmt="%.3f", padding=4)
    axes.invert_yaxis()
    axes.set(xlabel="accuracy on the test rows", xlim=(0, 1.08))
    plt.show()


def _birds(axes: Axes, points: np.ndarray, labels: np.ndarray) -> None:
    for name, (colour, marker) in LOOKS.items():
        own = points[labels == name]
        axes.scatter(own[:, 0], own[:, 1], s=18, color=colour, marker=marker, alpha=0.7, label=name)


def _panels(width: float, height: float, title: str, columns: int = 1) -> list[Axes]:
    figure = plt.figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title)
    panels = list(figure.subplots(1, columns, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return panels
