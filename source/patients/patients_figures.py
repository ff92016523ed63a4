"""The lesson's figures. Each one draws numbers that the notebook hands to it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike
from patients_lesson import BENIGN, MALIGNANT, MEASUREMENTS
from patients_style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PREDICTOR_COLOURS,
    PREDICTORS,
    RED,
    SKY,
    draw_bars,
    draw_people,
    label,
    new_figure,
    show,
)

OUTCOME_OF = {(1, 1): "found", (1, 0): "missed", (0, 1): "false alarm", (0, 0): "cleared"}


def one_question(rule: Any, X: np.ndarray, y: np.ndarray) -> None:
    """Where a fitted rule cuts the training biopsies."""
    while hasattr(rule, "steps"):  # a pipeline, which ends in the tree
        rule = rule.steps[-1][1]
    column, threshold = rule.tree_.feature[0], rule.tree_.threshold[0]
    values, name = X[:, column], MEASUREMENTS[column]
    bins = np.linspace(values.min(), values.max(), 40).tolist()
    figure = new_figure(8, 3.3)
    axes = figure.subplots()
    axes.hist(values[y == BENIGN], bins, color=SKY, label="benign")
    axes.hist(
        values[y == MALIGNANT], bins, histtype="step", hatch="///", color=RED, label="malignant"
    )
    axes.axvline(threshold, color=INK, linestyle="--", label="the rule's threshold")
    axes.legend(frameon=False)
    title = f"The rule's one question: is “{name}” above {threshold:.4f}?"
    label(axes, title, name.capitalize(), "Training biopsies")
    show(figure, f"Histograms of benign and malignant biopsies. {title}")


def guessing_square() -> None:
    """The worked example of guessing, as areas."""
    figure = new_figure(5.6, 3.9)
    axes = figure.subplots()
    tiles = [
        ((0, 0), 0.6, 0.75, "right\n0.75 × 0.6 = 0.45"),
        ((0.6, 0.75), 0.4, 0.25, "right\n0.25 × 0.4 = 0.10"),
        ((0.6, 0), 0.4, 0.75, "wrong"),
        ((0, 0.75), 0.6, 0.25, "wrong"),
    ]
    for (x, y), width, height, text in tiles:
        colour = "#E8E8E8" if text == "wrong" else SKY
        axes.add_patch(Rectangle((x, y), width, height, facecolor=colour, edgecolor="white", lw=3))
        axes.text(x + width / 2, y + height / 2, text, ha="center", va="center")
    axes.set_xticks([0.3, 0.8], ["benign, 0.6", "malignant, 0.4"])
    axes.set_yticks([0.375, 0.875], ["benign,\n0.75", "malignant,\n0.25"])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    label(axes, "Each area is a chance", "The truth (test shares)", "The guess (training shares)")
    show(figure, "A unit square in four tiles. The two where guess and truth agree cover 0.55.")


def guessers(scores: ArrayLike, expected: float, always_benign: float) -> None:
    """Simulated guessers beside the exact expectation and the majority rule."""
    values, counts = np.unique(scores, return_counts=True)
    figure = new_figure(8, 3.3)
    axes = figure.subplots()
    axes.bar(values, counts, width=0.8 * np.diff(values).min(), color=SKY)
    top = counts.max()
    for score, name, dashes in (
        (expected, "your formula", "-"),
        (always_benign, "always benign", ":"),
    ):
        axes.vlines(float(score), 0, 1.08 * top, color=INK, linestyle=dashes)
        axes.text(float(score), 1.1 * top, f"{name}: {float(score):.1%}", ha="center")
    axes.set_ylim(0, 1.25 * top)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    label(axes, f"{counts.sum():,} guessers take the same test", "Accuracy", "Guessers")
    show(figure, "Simulated accuracies pile up around the expected one, below always benign.")


def as_cases_get_rare(scores: dict[int, Sequence[float]]) -> None:
    """Both accuracies and both counts of cases found, for each m."""
    m = list(scores)
    baseline_accuracy, baseline_found, rule_accuracy, rule_found = np.array(
        list(scores.values()), dtype=float
    ).T
    figure = new_figure(9.6, 3.4)
    accuracy, found = figure.subplots(1, 2)
    for axes, baseline, rule in [
        (accuracy, baseline_accuracy, rule_accuracy),
        (found, baseline_found, rule_found),
    ]:
        axes.plot(m, baseline, color=INK, linestyle="--", label="always benign")
        axes.plot(m, rule, color=BLUE, linewidth=2.5, label="the rule")
        axes.legend(frameon=False)
    accuracy.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    across = "Malignant biopsies kept, m (rarer to the left)"
    label(accuracy, "The lead in accuracy changes hands", across, "Accuracy")
    label(found, "Only the rule ever finds a cancer", across, "Cancers found")
    show(figure, "As m falls, always benign overtakes the rule in accuracy, yet finds no cancer.")


def one_dot_a_split(scores: Sequence[Sequence[float]]) -> None:
    """The rule's accuracy on each split, against the baseline's, which never moves."""
    baseline = round(float(scores[0][0]), 6)
    stacks = Counter(round(float(row[2]), 6) for row in scores)
    figure = new_figure(8, 3.6)
    axes = figure.subplots()
    for side, marker, colour, name in [
        (-1, "v", RED, "the rule loses"),
        (0, "s", GREY, "a tie"),
        (1, "^", GREEN, "the rule wins"),
    ]:
        dots = [
            (x, y + 1) for x in stacks if np.sign(x - baseline) == side for y in range(stacks[x])
        ]
        across, up = np.reshape(dots, (-1, 2)).T
        axes.scatter(across, up, marker=marker, color=colour, s=55, label=name)
    axes.axvline(baseline, color=INK, linestyle="--", linewidth=1, zorder=0, label="always benign")
    axes.legend(frameon=False, loc="upper left")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    label(axes, f"{len(scores)} splits, one mark each", "The rule's accuracy", "Splits")
    show(figure, "On most splits the rule is less accurate than always answering benign.")


def screening(sick: Sequence[int], flagged: Sequence[int]) -> None:
    """The student's people."""
    outcomes = [OUTCOME_OF[person] for person in zip(sick, flagged, strict=True)]
    figure = new_figure(6.4, 2.3)
    axes = figure.subplots()
    columns = 20 if len(outcomes) <= 100 else 30
    draw_people(axes, outcomes, columns, rows=-(-len(outcomes) // columns))
    label(axes, "Your screening test")
    show(figure, ", ".join(f"{outcome}: {n}" for outcome, n in Counter(outcomes).items()))


def error_of_constants(constants: ArrayLike, errors: ArrayLike, mean: float) -> None:
    """The training error of each constant prediction."""
    figure = new_figure(7, 3.3)
    axes = figure.subplots()
    axes.plot(constants, errors, color=BLUE, linewidth=2.5)
    axes.axvline(mean, color=INK, linestyle="--", label=f"the training mean, {mean:.1f}")
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False, loc="lower right")
    label(axes, "The bowl is lowest at the mean", "The constant c", "Training error (MSE)")
    show(figure, "The training error is a parabola in the constant, lowest at the training mean.")


def three_errors(errors: Sequence[float], reductions: Sequence[float]) -> None:
    """The three test errors, and how far the two models are below the baseline."""
    notes = ["the baseline", *(f"{float(reduction):.1%} lower" for reduction in reductions)]
    values = [float(error) for error in errors]
    texts = [f"{value:,.0f}  ({note})" for value, note in zip(values, notes, strict=True)]
    figure = new_figure(8, 2.2)
    axes = figure.subplots()
    draw_bars(axes, PREDICTORS, values, texts, PREDICTOR_COLOURS, 1.15 * max(values))
    label(axes, "Mean squared error on the test patients")
    show(figure, "; ".join(f"{name}: {text}" for name, text in zip(PREDICTORS, texts, strict=True)))


def errors_over_splits(errors: Sequence[Sequence[float]]) -> None:
    """Each model's error against the baseline's error on the same split."""
    mean, bmi, full = np.array(errors, dtype=float).T
    ends = [0.95 * mean.min(), 1.03 * mean.max()]
    figure = new_figure(8, 4)
    axes = figure.subplots()
    axes.plot(ends, ends, color=INK, linestyle="--", label="no better than the mean")
    axes.scatter(mean, bmi, marker="o", s=24, color=SKY, label=PREDICTORS[1])
    axes.scatter(mean, full, marker="^", s=24, color=BLUE, label=PREDICTORS[2])
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False, loc="lower center", ncols=3)
    title = f"{len(mean)} splits: a mark below the line beats the baseline"
    label(axes, title, "Error of the training mean", "Error of the model, same split")
    show(figure, "Both models lie below the baseline's line on every split.")
