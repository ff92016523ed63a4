"""The lesson's figures. They only draw: every forecast and score is passed in by the notebook."""

import calendar
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

# Okabe-Ito colours. Shapes, hatches and direct labels repeat whatever a colour says.
BLUE, ORANGE, VERMILION, GREY = "#0072B2", "#E69F00", "#D55E00", "#BBBBBB"


def four_years(days: pd.DataFrame) -> None:
    """Each day's high, above each day's rain."""
    warmth, rain = _panels(9, 4.2, "Four years of weather in Seattle", rows=2, sharex=True)
    warmth.plot(days.index, days["temp_max"], color=VERMILION, linewidth=0.7)
    warmth.set(ylabel="high (°C)")
    rain.vlines(days.index, 0, days["precipitation"], color=BLUE, linewidth=0.7)
    rain.set(ylabel="rain (mm)")
    _short_dates(rain)
    plt.show()


def today_and_tomorrow(today: pd.Series, tomorrow: pd.Series) -> None:
    """A dot for each day, and the line on which tomorrow would be exactly like today."""
    (axes,) = _panels(5.2, 4.6, "Each dot is one day")
    axes.plot(today, tomorrow, ".", color=BLUE, alpha=0.3)
    axes.axline((0, 0), slope=1, color="black", linestyle="--", label="the same as today")
    axes.set(xlabel="today's high (°C)", ylabel="tomorrow's high (°C)", aspect="equal")
    axes.legend(frameon=False)
    plt.show()


def months(train: pd.DataFrame, usual: Sequence[float]) -> None:
    """The training days by month, with the forecast for each of the twelve months."""
    (axes,) = _panels(8, 3.6, "The calendar's forecast: one number for each month")
    across = train["month"] + (train.index.day - 16) / 40
    axes.plot(across, train["max_tomorrow"], ".", color=GREY, markersize=4, label="a training day")
    numbers = np.arange(1, 13)
    axes.hlines(usual, numbers - 0.42, numbers + 0.42, color=BLUE, linewidth=3, label="forecast")
    axes.set_xticks(numbers, calendar.month_abbr[1:])
    axes.set(xlabel="today's month", ylabel="tomorrow's high (°C)")
    axes.legend(frameon=False, loc="upper left")
    plt.show()


def ladder(title: str, scores: Mapping[str, float], measure: str, decimals: int = 2) -> None:
    """A bar for each forecast. The one named "model" is hatched."""
    (axes,) = _panels(8, 1.2 + 0.45 * len(scores), title)
    for name, score in scores.items():
        colour, hatch = (ORANGE, "//") if name == "model" else (BLUE, "")
        bars = axes.barh(name, float(score), color=colour, hatch=hatch, edgecolor="white")
        axes.bar_label(bars, fmt=f"%.{decimals}f", padding=4)
    axes.invert_yaxis()
    axes.set(xlabel=measure)
    axes.margins(x=0.1)
    plt.show()


def wide_axes(title: str) -> Axes:
    """Empty axes for a plot of your own."""
    (axes,) = _panels(9, 3.6, title)
    axes.tick_params(axis="x", labelsize=8)
    return axes


def gaps(draws: Mapping[str, Mapping[int, Sequence[float]]]) -> None:
    """For each baseline and each length of block, the middle 95% of the resampled gaps."""
    panels = _panels(9, 3.6, "The model's lead in resampled years", columns=len(draws))
    for axes, (baseline, by_block) in zip(panels, draws.items(), strict=True):
        looks: list[dict[str, Any]] = [{"color": GREY}, {"color": BLUE, "histtype": "step"}]
        bins = np.histogram_bin_edges(np.concatenate(list(by_block.values())), 30).tolist()
        for (block, leads), look in zip(by_block.items(), looks, strict=True):
            low, high = np.percentile(leads, [2.5, 97.5])
            label = f"blocks of {block}: 95% in {low:.2f} to {high:.2f}"
            axes.hist(leads, bins, linewidth=2, label=label, **look)
        axes.axvline(0, ymax=0.72, color="black", linestyle="--")
        axes.set(title=f"against “{baseline}”", xlabel="mean gap (°C)", yticks=[])
        axes.spines["left"].set_visible(False)
        axes.margins(y=0.4)
        axes.legend(frameon=False, loc="upper left")
    plt.show()


def two_exams(actual: pd.Series, forecasts: Mapping[str, pd.Series]) -> None:
    """For each way to split, the training days, the test days and the forecasts for them."""
    title = "One model, two exams"
    panels = _panels(9, 5.2, title, rows=len(forecasts), sharex=True)
    for axes, (name, forecast) in zip(panels, forecasts.items(), strict=True):
        axes.plot(actual.drop(forecast.index), ".", color=GREY, markersize=3, label="training day")
        axes.plot(actual.loc[forecast.index], ".", color=BLUE, markersize=4, label="test day")
        axes.plot(forecast, "x", color=VERMILION, markersize=3, label="forecast")
        axes.set(ylabel="tomorrow's high (°C)")
        axes.set_title(name, loc="left", fontsize=11)
    _short_dates(panels[-1])
    plt.figlegend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    plt.show()


def _panels(
    width: float, height: float, title: str, rows: int = 1, columns: int = 1, sharex: bool = False
) -> list[Axes]:
    figure = plt.figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title)
    panels = list(figure.subplots(rows, columns, sharex=sharex, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return panels


def _short_dates(axes: Axes) -> None:
    ticks = AutoDateLocator()
    axes.xaxis.set_major_locator(ticks)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(ticks))
