"""Judges a function that draws, by reducing its figure to data.

Colours, sizes and the order of drawing do not count, and neither does which function drew a thing.
Decoration costs nothing.
"""

import base64
import importlib
import io
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import time
from itertools import permutations
from typing import Any

from autograder.words import counted

from .decoration import without_decoration
from .figures import read_figure
from .probes import Probe
from .redrawing import redrawn
from .values import Rules, Wrong, compare, is_same, show
from .values.table import capitalised

PICTURE_PIXELS = 640  # along its longer side
LABELS = {"xlabel": "label on its x axis", "ylabel": "label on its y axis", "title": "title"}
MARKS = {
    "lines": "data line",
    "levels": "horizontal line",
    "uprights": "vertical line",
    "images": "image",
}
_one_at_a_time = threading.RLock()  # pyplot has one current figure for all threads


@dataclass(kw_only=True)
class Drawing(Probe):
    axes: bool = False  # whether the function is given axes to draw on, as `ax`
    axes_at: int | None = None  # their position, unless they are passed by name
    exact_labels: bool = False
    as_picture: bool = False

    gives_values = False

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with _own_figures() as (plt, made):
            given = plt.gca() if self.axes else None
            supplied = ("ax", self.axes_at, given) if given else None
            result = self.call(function, arguments, supplied)
            first = result[0] if isinstance(result, tuple) and result else result  # as in `fig, ax`
            figures = [*(getattr(x, "figure", None) for x in (given, first)), *reversed(made())]
            figure = next((f for f in figures if isinstance(f, plt.Figure) and _is_used(f)), None)
            if figure is None:
                raise Wrong("Nothing was drawn.", "nothing-drawn")
            if given and figure is not given.figure and not self.as_picture:
                problem = "It opens a figure of its own. Draw on the axes that are given as `ax`."
                raise Wrong(problem, "own-figure")
            return _picture(figure) if self.as_picture else read_figure(figure)

    def for_picture(self) -> Probe:
        return replace(self, as_picture=True)

    def picture_of(self, expected: Any) -> str:
        with _one_at_a_time:
            return _picture(redrawn(expected))

    def for_self_check(self, expected: Any) -> Any:
        return [{key: panel[key] for key in panel if key != "looks"} for panel in expected]

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        if type(got) is not list or len(got) != len(expected):
            count = len(got) if type(got) is list else 0
            raise Wrong(
                f"The figure should have {counted(len(expected), 'panel')}, but it has {count}."
            )
        for number, (panel, wanted) in enumerate(zip(got, expected, strict=True), start=1):
            if wanted["unread"]:
                raise TypeError(f"a plot with {wanted['unread'][0]} in it cannot be compared")
            what = f"panel {number}" if len(expected) > 1 else "the plot"
            try:
                self._compare_panel(without_decoration(panel, wanted, rules), wanted, what, rules)
            except (TypeError, LookupError, AttributeError, ValueError, OverflowError):
                raise Wrong("The figure could not be read.") from None

    def alike(self, first: Any, second: Any, rules: Rules) -> bool:
        try:
            self.compare(first, second, rules)
            self.compare(second, first, rules)
        except (Wrong, TypeError, LookupError):
            return False
        return True

    def _compare_panel(self, got: Any, wanted: Any, what: str, rules: Rules) -> None:
        start = what.capitalize()
        names = []
        if wanted["points"] and got["lines"] and not (got["points"] or wanted["lines"]):
            problem = f"{start} joins its points with a line. Draw them as separate points."
            raise Wrong(problem, "points-joined")
        dates = wanted.get("dates", [])  # a self-check from an earlier release has none
        for kind, noun in MARKS.items():
            if len(got[kind]) != len(wanted[kind]):
                count = counted(len(wanted[kind]), noun)
                raise Wrong(
                    f"{start} should have {count}, but it has {len(got[kind])}.", f"count-of-{kind}"
                )
            try:
                names += _match_marks(got[kind], wanted[kind], f"{noun} in {what}", rules)
            except Wrong:
                if dates or got["dates"]:
                    _compare_as_dated(got, wanted, kind, what, rules)
                raise
        if got["breaks"] and not wanted["breaks"]:
            raise Wrong(f"{start} has a line that breaks at a missing value.", "line-broken")
        for kind in ("points", "bars"):
            if len(got[kind]) != len(wanted[kind]):
                count = counted(len(wanted[kind]), kind[:-1])
                raise Wrong(f"{start} should have {count}, but it has {len(got[kind])}.")
        for point, right in zip(got["points"], wanted["points"], strict=True):
            if not is_same(point, right, rules):
                should = f"It should be at {show(_dated_point(right, dates))}."
                found = f"has a point at {show(_dated_point(point, got['dates']))}"
                raise Wrong(f"Going from the left, {what} {found}. {should * rules.reveal}")
        _compare_bars(got["bars"], wanted["bars"], what, rules)
        for axis in "xy":
            compare(
                got[f"{axis}scale"], wanted[f"{axis}scale"], f"the {axis} scale of {what}", Rules()
            )
        for key, words in LABELS.items():
            if wanted[key] and not got[key]:
                raise Wrong(f"{start} needs a {words}.", "label-missing")
        axis_labels = [(got[key], wanted[key]) for key in ("xlabel", "ylabel")]
        _refuse_a_swap(axis_labels, f"axis labels of {what}", "axis")
        labels = {_plain(wanted[key]) for key in LABELS}
        for key, words in LABELS.items():
            others = set() if key == "title" else labels  # a title may repeat an axis's label
            self._compare_words(got[key], wanted[key], others, start, f"the {words}")
        if wanted["legend"]:
            self._compare_legend(got["legend"], wanted["legend"], names, what)

    def _compare_legend(
        self, got: list[str], wanted: list[str], pairs: list[tuple[str, str]], what: str
    ) -> None:
        start = what.capitalize()
        if len(got) < len(wanted):
            entries = counted(len(wanted), "name")
            raise Wrong(f"{start} needs a legend with {entries} in it.", "legend-missing")
        _refuse_a_swap(pairs, f"names in the legend of {what}", "line")
        names = {_plain(right) for _, right in pairs}
        for name, right in pairs:
            self._compare_words(name, right, names, start, "a name in its legend")
        if self.exact_labels:
            have = {_plain(name) for name in got}
            for name in wanted:
                if _plain(name) not in have:
                    raise Wrong(f"The legend of {what} should have the name {name!r}.")

    def _compare_words(
        self, got: str, wanted: str, others: set[str], start: str, where: str
    ) -> None:
        """Accept any wording but that of the `others`, unless exact labels are asked for."""
        is_anothers = _plain(got) in others - {""}
        if wanted and _plain(got) != _plain(wanted) and (self.exact_labels or is_anothers):
            raise Wrong(
                f"{start} has {show(got)} as {where}, where it should have {wanted!r}.",
                "wrong-label",
            )


def _refuse_a_swap(pairs: list[tuple[str, str]], which: str, bearer: str) -> None:
    """Raise Wrong if a label is another axis's or line's. A pair is a label and the right one."""
    for (first, first_right), (second, second_right) in permutations(pairs, 2):
        if not _plain(first) or not first_right or _plain(first) == _plain(first_right):
            continue
        if _plain(first) != _plain(second_right):
            continue
        if _plain(second) == _plain(first_right):
            problem = f"The {which} are swapped: {show(first)} and {show(second)}."
        elif _plain(second) in ("", _plain(first)):
            problem = f"Among the {which}, {show(first)} is on the wrong {bearer}."
        else:
            question = f"Are {show(first)} and {show(second)} swapped?"
            problem = f"Among the {which}, {show(first)} is on the wrong {bearer}. {question}"
        raise Wrong(problem, "wrong-label")


def _compare_as_dated(got: Any, wanted: Any, kind: str, what: str, rules: Rules) -> None:
    """Word a difference in dates, and not in the days that matplotlib counts."""
    dates = wanted.get("dates", [])
    for axis in dates:
        if axis not in got["dates"]:
            raise Wrong(f"The {axis} axis of {what} should show dates, but it does not.")
    drawn, right = (
        [(_dated_mark(kind, data, axes), name) for data, name in panel[kind]]
        for panel, axes in [(got, got["dates"] if "dates" in wanted else []), (wanted, dates)]
    )
    _match_marks(drawn, right, f"{MARKS[kind]} in {what}", rules)


def _dated_mark(kind: str, data: Any, dates: list[str]) -> Any:
    if kind == "lines":
        return {key: _as_dates(days) if key[0] in dates else days for key, days in data.items()}
    axis = {"levels": "y", "uprights": "x"}.get(kind)
    return _as_dates([data])[0] if axis in dates else data


def _dated_point(point: Any, dates: list[str]) -> tuple[Any, ...]:
    pairs = zip("xy", point, strict=True)
    return tuple(_as_dates([value])[0] if axis in dates else value for axis, value in pairs)


def _as_dates(days: Any) -> list[Any]:
    from matplotlib.dates import num2date

    moments = [num2date(day).replace(tzinfo=None) for day in days]
    return [moment.date() if moment.time() == time() else moment for moment in moments]


def _match_marks(
    got: list[Any], wanted: list[Any], noun: str, rules: Rules
) -> list[tuple[str, str]]:
    """Pair each wanted mark with one that was drawn, and return the names of each pair.

    A mark is its data and its name. Raise Wrong if one of them has no match.
    """
    left, unmatched, names = list(got), [], []
    for data, name in wanted:
        alike = [n for n, mark in enumerate(left) if is_same(mark[0], data, rules)]
        if alike:
            best = min(alike, key=lambda n: _plain(left[n][1]) != _plain(name))
            names.append((left.pop(best)[1], name))
        else:
            unmatched.append((data, name))
    for data, name in unmatched:
        nearest = min(left, key=lambda mark: _distance(mark, (data, name), rules))
        article = "a" if len(wanted) > 1 else "the"
        what = f"the {show(nearest[1])} {noun}" if nearest[1] else f"{article} {noun}"
        if isinstance(data, dict):
            _compare_points(nearest[0], data, what, rules)
        compare(nearest[0], data, what, rules)
    return names


def _compare_points(got: Any, wanted: Any, what: str, rules: Rules) -> None:
    """Say how a line differs from the right one, by its points."""
    drawn, right = (
        list(zip(line["x data"], line["y data"], strict=False)) for line in (got, wanted)
    )
    if len(drawn) != len(right):
        raise Wrong(f"{capitalised(what)} should join {len(right)} points, but joins {len(drawn)}.")
    if right == sorted(right) and is_same(sorted(drawn), right, rules):
        raise Wrong(
            f"{capitalised(what)} has the right points, but joins them in the wrong order. "
            "Sort them by what is on the x axis before you draw."
        )
    for number, points in enumerate(zip(drawn, right, strict=True), 1):
        for axis, value, right_value in zip("xy", *points, strict=True):
            compare(value, right_value, f"the {axis} value of point {number} of {what}", rules)


def _distance(mark: Any, wanted: Any, rules: Rules) -> tuple[bool, bool]:
    """Rank a wrong mark as a try at the wanted one: by the heights that it has, then by name."""
    (data, name), (right, right_name) = mark, wanted
    same_heights = isinstance(right, dict) and is_same(
        sorted(data["y data"]), sorted(right["y data"]), rules
    )
    return not same_heights, _plain(name) != _plain(right_name)


def _compare_bars(got: list[Any], wanted: list[Any], what: str, rules: Rules) -> None:
    """Compare the bars' lengths. A bar is known by the name under it, or else by its place."""
    if not any(isinstance(bar[0], str) for bar in wanted) and is_same(
        [bar[1:] for bar in got], [bar[1:] for bar in wanted], rules
    ):
        return  # they stand in the right places, whatever was written under them
    if not rules.ordered:
        got, wanted = (sorted(bars, key=lambda bar: _place(bar[0])) for bars in (got, wanted))
    for bar, right in zip(got, wanted, strict=True):
        if not is_same(_place(bar[0]), _place(right[0]), rules):
            raise Wrong(
                f"{what.capitalize()} has a bar at {show(bar[0])}, not at {show(right[0])}."
            )
        compare(bar[2], right[2], f"the length of the bar at {show(right[0])}", rules)


def _place(name: Any) -> tuple[str, float]:
    return (_plain(name), 0.0) if isinstance(name, str) else ("", float(name))


def _plain(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label.casefold()))


def _is_used(figure: Any) -> bool:
    return any(axes.has_data() for axes in figure.axes)


def _picture(figure: Any) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=PICTURE_PIXELS / max(figure.get_size_inches()))
    return base64.b64encode(png.getvalue()).decode()


@contextmanager
def _own_figures() -> Iterator[tuple[Any, Callable[[], list[Any]]]]:
    """Start the call on an empty figure, and keep it from showing or closing what it draws."""
    plt: Any = importlib.import_module("matplotlib.pyplot")

    with _one_at_a_time:
        before, show_all, close = set(plt.get_fignums()), plt.show, plt.close

        def made() -> list[Any]:
            return [plt.figure(number) for number in plt.get_fignums() if number not in before]

        plt.figure()
        plt.show = plt.close = lambda *_, **__: None
        try:
            yield plt, made
        finally:
            plt.show, plt.close = show_all, close
            for figure in made():
                plt.close(figure)
