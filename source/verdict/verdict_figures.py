"""The lesson's figures. They only draw: every count and score is passed in by the notebook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

# Okabe-Ito colours. Shapes, hatches and direct labels repeat whatever a colour says.
BLUE, ORANGE, VERMILION, GREY = "#0072B2", "#E69F00", "#D55E00", "#BBBBBB"


def split_scores(right_counts: np.ndarray, n: int, mean: float, deviation: float) -> None:
    """One dot for each split, over a band of one standard deviation either side of the mean."""
    axes = _axes(8, 3, "One method, many splits: each dot is the baseline on one split")
    centre, reach = float(mean) * n, float(deviation) * n
    axes.axvspan(centre - reach, centre + reach, color="#E8E8E8")
    stacks = Counter(right_counts.tolist())
    for count, height in stacks.items():
        axes.plot([count] * height, range(1, height + 1), "o", color=BLUE, markersize=12)
    top = max(stacks.values()) + 1
    axes.vlines(centre, 0, top - 0.2, color="black", linestyle="--")
    axes.text(centre, top, "mean ± one standard deviation", ha="center")
    axes.set(xlabel=f"validation images right, of {n}", ylabel="splits", ylim=(0.3, top + 0.6))
    axes.set_yticks(range(1, top))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    plt.show()


def disputed_images(
    images: np.ndarray, labels: np.ndarray, network: np.ndarray, baseline: np.ndarray
) -> None:
    """Every image on which the two models give different answers, with both answers."""
    rows = np.flatnonzero(network != baseline)
    figure = plt.figure(figsize=(1.35 * len(rows), 2.6), layout="constrained")
    figure.suptitle("Every image on which the two models answer differently")
    for row, axes in zip(rows, figure.subplots(1, len(rows), squeeze=False)[0], strict=True):
        axes.imshow(images[row].reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
        lines = [
            f"{name}: {answers[row]} {'✓' if answers[row] == labels[row] else '✗'}"
            for name, answers in [("network", network), ("baseline", baseline)]
        ]
        axes.set(xticks=[], yticks=[], title=f"label {labels[row]}", xlabel="\n".join(lines))
    plt.show()


def coin_tosses(heads: Sequence[int], network_wins: int, baseline_wins: int) -> None:
    """How many sequences of tosses give each result; the lopsided ones are hatched."""
    tosses = network_wins + baseline_wins
    axes = _axes(8, 3.4, f"All {len(heads)} ways for {tosses} fair tosses to fall")
    lead = abs(network_wins - baseline_wins)
    for wins, ways in sorted(Counter(heads).items()):
        look: dict[str, Any] = {"color": GREY}
        if abs(2 * wins - tosses) >= lead:
            look = {"color": ORANGE, "hatch": "//"}
        bars = axes.bar(f"{wins}–{tosses - wins}", ways, edgecolor="white", **look)
        axes.bar_label(bars)
    note = f"hatched: at least as\nlopsided as {network_wins}–{baseline_wins}"
    axes.text(0.99, 0.95, note, transform=axes.transAxes, ha="right", va="top")
    axes.set(xlabel="network's wins – baseline's wins", ylabel="ways")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.12)
    plt.show()


def intervals(title: str, rows: Mapping[str, tuple[float, Sequence[float]]]) -> None:
    """Named accuracies, each with the two ends of its interval."""
    axes = _axes(8, 1.3 + 0.6 * len(rows), title)
    for place, (score, ends) in enumerate(rows.values()):
        score, low, high = float(score), float(ends[0]), float(ends[1])
        axes.plot([low, high], [place, place], "|-", color=BLUE, linewidth=2, markersize=10)
        axes.plot(score, place, "o", color="black")
        axes.text(score, place - 0.17, f"{score:.3f}", ha="center")
        for end, side, shift in [(low, "right", -5), (high, "left", 5)]:
            axes.annotate(
                f"{end:.3f}", (end, place), (shift, -3), textcoords="offset points", ha=side
            )
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(xlabel="accuracy, with its 95% Wilson interval", ylim=(len(rows) - 0.5, -0.7))
    axes.margins(x=0.12)
    plt.show()


def winners(scores: Mapping[int, Sequence[float]]) -> None:
    """The winner's mean validation and fresh scores, by the number of models in the contest."""
    axes = _axes(8, 3.6, "Equally good models: the winner only looks better")
    sizes = list(scores)
    validation, fresh = np.array(list(scores.values()), dtype=float).T
    for name, means, style, colour in [
        ("on the set that chose it", validation, "o-", VERMILION),
        ("on fresh images", fresh, "s--", BLUE),
    ]:
        axes.plot(sizes, means, style, color=colour)
        label = f"{name}: {means[-1]:.3f}"
        axes.annotate(label, (sizes[-1], means[-1]), (0, 9), textcoords="offset points", ha="right")
    axes.set(xscale="log", xlabel="models tried", ylabel="winner's mean accuracy")
    axes.set_xticks(sizes, [str(size) for size in sizes])
    axes.minorticks_off()
    axes.margins(y=0.18)
    plt.show()


def _axes(width: float, height: float, title: str) -> Axes:
    axes = plt.figure(figsize=(width, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(title)
    return axes
