"""The lesson's figures. They only draw: every count and score is passed in by the notebook."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Okabe-Ito colours. Hatches and direct labels repeat whatever a colour says.
BLUE, SKY, ORANGE, VERMILION, GREY = "#0072B2", "#56B4E9", "#E69F00", "#D55E00", "#BBBBBB"
TRAINING: dict[str, Any] = {"color": SKY, "edgecolor": "white"}
VALIDATION: dict[str, Any] = {"color": ORANGE, "edgecolor": "white", "hatch": "//"}
SEALED: dict[str, Any] = {"color": "#DDDDDD", "edgecolor": "white", "hatch": "xx"}
DIGITS = np.arange(10)


def project_at_a_glance(image: np.ndarray, label: int) -> None:
    """Pixels in, ten classes out, and the two bars that a network must clear."""
    figure = _figure(10, 2.8)
    pixels, classes, bars = figure.subplots(1, 3, width_ratios=[1, 1.25, 1.6])
    _draw_digit(pixels, image)
    pixels.set(title="In: 64 pixels", anchor="N")

    classes.set(title="Out: one of ten classes", xlim=(-2.2, 4.8), ylim=(-2, 3))
    classes.axis("off")
    classes.annotate("", (-0.7, 0.5), (-2.1, 0.5), arrowprops={"arrowstyle": "-|>", "lw": 2})
    for digit in range(10):
        face, ink = (BLUE, "white") if digit == label else ("#EEEEEE", "#444444")
        box = {"boxstyle": "circle", "facecolor": face, "edgecolor": "none"}
        place = (digit % 5, 1 - digit // 5)
        classes.text(*place, str(digit), color=ink, size=14, ha="center", va="center", bbox=box)

    bars.set(title="Two bars for a network to clear", xlim=(0, 1), ylim=(0, 1), xticks=[])
    bars.set(yticks=[], ylabel="score: higher is better")
    bars.spines[["top", "right"]].set_visible(False)
    for height, colour, dashes, name in [
        (0.25, VERMILION, "--", "a rule that never looks at the image"),
        (0.7, BLUE, "-", "a simple model of the pixels"),
    ]:
        bars.hlines(height, 0.05, 0.88, color=colour, linestyle=dashes, linewidth=3)
        bars.text(0.05, height + 0.04, name)
        bars.text(0.91, height, "?", size=18, va="center", weight="bold")
    plt.show()


def pixel_values(image: np.ndarray, label: int) -> None:
    """One image, with each pixel's value written on it."""
    axes = _figure(4.2, 4.2).subplots()
    _draw_digit(axes, image)
    for (row, column), value in np.ndenumerate(image.reshape(8, 8)):
        ink = "white" if value > 8 else "#222222"
        axes.text(column, row, f"{value:.0f}", color=ink, ha="center", va="center")
    axes.set_title(f"The digit {label}, as the computer sees it")
    plt.show()


def examples_and_means(X: np.ndarray, y: np.ndarray, means: ArrayLike) -> None:
    """Three images of each class above that class's mean image."""
    mean_rows = np.asarray(means, dtype=float).reshape(10, 64)
    figure = _figure(10, 4.8)
    rows = figure.add_gridspec(2, 1, height_ratios=[2.3, 1])
    upper, lower = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    upper.suptitle("Three training images of each digit")
    lower.suptitle("The mean image of each digit")
    for (row, digit), axes in np.ndenumerate(upper.subplots(3, 10)):
        _draw_digit(axes, X[y == digit][row])
    for digit, axes in enumerate(lower.subplots(1, 10)):
        _draw_digit(axes, mean_rows[digit])
        axes.set_xlabel(str(digit), size=12)
    plt.show()


def counts_per_split(train: ArrayLike, val: ArrayLike, whole: ArrayLike) -> None:
    """How each class is divided. The test counts are whatever the other two parts leave."""
    train, val, whole = _per_digit(train), _per_digit(val), _per_digit(whole)
    axes = _digit_axes(_figure(9, 3.8).subplots(), "Every digit is divided alike", "images")
    bottom = np.zeros(10)
    for name, counts, look in [
        ("training", train, TRAINING),
        ("validation", val, VALIDATION),
        ("test (sealed)", whole - train - val, SEALED),
    ]:
        bars = axes.bar(DIGITS, counts, bottom=bottom, **look)
        plate = {"facecolor": look["color"], "edgecolor": "none", "pad": 1.5}
        axes.bar_label(bars, fmt="%.0f", label_type="center", bbox=plate)
        middle = bottom[-1] + counts[-1] / 2
        axes.text(9.55, middle, f"{name}: {counts.sum():,.0f}", va="center")
        bottom = bottom + counts
    axes.set_xlim(-0.6, 11.5)
    plt.show()


def majority_trace(train: ArrayLike, val: ArrayLike, answer: int, score: float) -> None:
    """The majority rule, from the training counts to its validation score."""
    train, val, answer, score = _per_digit(train), _per_digit(val), int(answer), float(score)
    verdict = f"{val[answer]:.0f} of {val.sum():.0f} right = {score:.3f}"
    left, right = _figure(10, 3.5).subplots(1, 2)
    for axes, counts, title, name in [
        (left, train, f"1. Fit: the rule picks {answer}", "training images"),
        (right, val, f"2. Score: {verdict}", "validation images"),
    ]:
        bars = _digit_axes(axes, title, name).bar(DIGITS, counts, color=GREY)
        bars[answer].set(facecolor=BLUE, edgecolor="white", hatch="//")
        axes.bar_label(bars, fmt="%.0f", padding=2)
        axes.margins(y=0.12)
    plt.show()


def recall_per_class(recalls: ArrayLike, title: str) -> None:
    """One bar a class, with the lowest ones hatched."""
    recalls = _per_digit(recalls)
    axes = _digit_axes(_figure(9, 3.4).subplots(), title, "recall on validation")
    bars = axes.bar(DIGITS, recalls, color=SKY)
    for digit in np.flatnonzero(np.isclose(recalls, recalls.min())):
        bars[digit].set(facecolor=VERMILION, edgecolor="white", hatch="//")
    axes.bar_label(bars, fmt="%.3f", padding=2)
    axes.set_ylim(0, 1.1)
    plt.show()


def misread_images(X: np.ndarray, y_true: np.ndarray, y_pred: np.ndarray) -> None:
    """The first twelve images that a model got wrong."""
    figure = _figure(9, 3.8)
    figure.suptitle("Validation images that logistic regression misreads")
    wrong = iter(np.flatnonzero(y_true != y_pred))
    for axes in figure.subplots(2, 6).flat:
        if (row := next(wrong, None)) is None:
            axes.axis("off")
            continue
        _draw_digit(axes, X[row])
        axes.set_xlabel(f"{y_true[row]} read as {y_pred[row]}")
    plt.show()


def training_beside_validation(scores: dict[str, tuple[float, float]]) -> None:
    """Each method's accuracy on its training images and on the validation images."""
    values = np.array(list(scores.values()), dtype=float)
    axes = _figure(9, 3).subplots()
    places = np.arange(len(scores))
    for column, (name, look) in enumerate([("training", TRAINING), ("validation", VALIDATION)]):
        bars = axes.barh(places - 0.19 + 0.38 * column, values[:, column], 0.38, **look)
        axes.bar_label(bars, [f"{value:.3f} on {name}" for value in values[:, column]], padding=4)
    axes.set_yticks(places, list(scores))
    axes.set(title="The two baselines", xlabel="accuracy", xlim=(0, 1.25))
    axes.set_xticks(np.linspace(0, 1, 6))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["bottom"].set_bounds(0, 1)
    plt.show()


def _figure(width: float, height: float) -> Figure:
    return plt.figure(figsize=(width, height), layout="constrained")


def _per_digit(values: ArrayLike) -> np.ndarray:
    """Read before a figure is opened, so that a wrong answer leaves no empty frame behind."""
    return np.asarray(values, dtype=float).reshape(10)


def _draw_digit(axes: Axes, image: np.ndarray) -> None:
    axes.imshow(image.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_color(GREY)


def _digit_axes(axes: Axes, title: str, measure: str) -> Axes:
    axes.set(title=title, xlabel="digit", ylabel=measure, xticks=DIGITS)
    axes.spines[["top", "right"]].set_visible(False)
    return axes
