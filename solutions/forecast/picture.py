import pandas as pd
from matplotlib.axes import Axes

from autograder.checks import exercise
from solutions.forecast.samples import dates

HINTS = [
    "`ax.plot(series, label=...)` draws a Series against its dates, in the order of its rows.",
    "Call `sort_index()` on each Series first.",
    "Finish with `ax.set_xlabel(...)`, `ax.set_ylabel(...)` and `ax.legend()`.",
]
picture = exercise("Draw the forecast", points=4, hints=HINTS, keeps_arguments=True)


@picture.plot
def plot_forecast(actual: pd.Series, forecast: pd.Series, ax: Axes) -> None:
    """Draws both Series on `ax` as lines in date order, with axis labels and a legend."""
    ax.plot(actual.sort_index(), label="what happened")
    ax.plot(forecast.sort_index(), label="forecast")
    ax.set_xlabel("day of the forecast")
    ax.set_ylabel("tomorrow's high (°C)")
    ax.legend()


MARCH, GAPPED = dates("03-01", "03-02", "03-03"), dates("06-01", "06-02", "06-05")
UNSORTED = dates("09-03", "09-01", "09-04", "09-02")

SCATTERED = "missing or unsorted days"
plot_forecast.example(pd.Series([12.0, 9.0, 10.0], MARCH), pd.Series([10.0, 12.0, 9.0], MARCH))
APRIL = dates("04-05", "04-01", "04-02")
plot_forecast.example(
    pd.Series([14.0, 11.0, 16.0], APRIL),
    pd.Series([13.0, 15.0, 12.0], APRIL),
    advice="Join the points in date order, straight across a missing day.",
    edge_case=SCATTERED,
)
JULY = dates("07-01", "07-02", "07-03", "07-04")
plot_forecast.case(
    pd.Series([24.0, 28.0, 23.0, 26.0], JULY), pd.Series([22.0, 24.5, 27.0, 25.0], JULY)
)
plot_forecast.case(
    pd.Series([21.0, 25.0, 18.0], GAPPED),
    pd.Series([19.5, 21.0, 22.0], GAPPED),
    edge_case=SCATTERED,
)
plot_forecast.case(
    pd.Series([17.0, 22.0, 15.0, 20.0], UNSORTED),
    pd.Series([19.0, 21.0, 18.0, 23.0], UNSORTED),
    edge_case=SCATTERED,
)


@plot_forecast.mistake
def unsorted(actual: pd.Series, forecast: pd.Series, ax: Axes) -> None:
    """A line joins the rows in the order given, so it doubles back in time. Sort by date first."""
    ax.plot(actual, label="what happened")
    ax.plot(forecast, label="forecast")
    ax.set_xlabel("day of the forecast")
    ax.set_ylabel("tomorrow's high (°C)")
    ax.legend()


@plot_forecast.mistake
def no_dates(actual: pd.Series, forecast: pd.Series, ax: Axes) -> None:
    """The x axis counts rows. Put the dates on it, so that a missing day takes up room."""
    ax.plot(actual.sort_index().to_numpy(), label="what happened")
    ax.plot(forecast.sort_index().to_numpy(), label="forecast")
    ax.set_xlabel("day of the forecast")
    ax.set_ylabel("tomorrow's high (°C)")
    ax.legend()


@plot_forecast.mistake
def broken_at_a_gap(actual: pd.Series, forecast: pd.Series, ax: Axes) -> None:
    """A missing value breaks the line. Join the days that you have, straight across the gap."""
    ax.plot(actual.sort_index().asfreq("D"), label="what happened")
    ax.plot(forecast.sort_index(), label="forecast")
    ax.set_xlabel("day of the forecast")
    ax.set_ylabel("tomorrow's high (°C)")
    ax.legend()


@plot_forecast.right
def with_pandas(actual: pd.Series, forecast: pd.Series, ax: Axes) -> Axes:
    both = pd.DataFrame({"model": forecast, "truth": actual}).sort_index()
    return both.plot(ax=ax, xlabel="date", ylabel="degrees", marker="o")


@plot_forecast.right
def from_lists(actual: pd.Series, forecast: pd.Series, ax: Axes) -> None:
    days = sorted(actual.index)
    for series, style in (forecast, "--"), (actual, "-"):
        ax.plot(days, [series[day] for day in days], style)
    ax.set(xlabel="date", ylabel="high")
    ax.legend(["predicted", "measured"])
