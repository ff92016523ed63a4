"""The probe for a function that draws. Its figure is reduced to data, and judged by that.

Colours, sizes and the order of drawing do not count, and neither does which function drew a thing.
"""

import base64
import importlib
import io
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from .figures import read_figure
from .probes import Probe
from .values import Rules, Wrong, compare, is_same, show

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

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        if type(got) is not list or len(got) != len(expected):
            count = len(got) if type(got) is list else 0
            raise Wrong(
                f"The figure should have {_some(len(expected), 'panel')}, but it has {count}."
            )
        for number, (panel, wanted) in enumerate(zip(got, expected, strict=True), start=1):
            if wanted["unread"]:
                raise TypeError(f"a plot with {wanted['unread'][0]} in it cannot be compared")
            what = f"panel {number}" if expected[1:] else "the plot"
            try:
                self._compare_panel(panel, wanted, what, rules)
            except (TypeError, LookupError, AttributeError, ValueError):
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
        for kind, noun in MARKS.items():
            if len(got[kind]) != len(wanted[kind]):
                count = _some(len(wanted[kind]), noun)
                raise Wrong(
                    f"{start} should have {count}, but it has {len(got[kind])}.", f"count-of-{kind}"
                )
            names += _match(got[kind], wanted[kind], f"{noun} in {what}", rules)
        if got["breaks"] and not wanted["breaks"]:
            raise Wrong(f"{start} has a line that breaks at a missing value.", "line-broken")
        for kind in ("points", "bars"):
            if len(got[kind]) != len(wanted[kind]):
                count = _some(len(wanted[kind]), kind[:-1])
                raise Wrong(f"{start} should have {count}, but it has {len(got[kind])}.")
        for point, right in zip(got["points"], wanted["points"], strict=True):
            if not is_same(point, right, rules):
                should = f"It should be at {show(right)}." if rules.reveal else ""
                raise Wrong(f"Going from the left, {what} has a point at {show(point)}. {should}")
        _compare_bars(got["bars"], wanted["bars"], what, rules)
        for axis in "xy":
            compare(
                got[f"{axis}scale"], wanted[f"{axis}scale"], f"the {axis} scale of {what}", Rules()
            )
        for key, words in LABELS.items():
            if wanted[key] and not got[key]:
                raise Wrong(f"{start} needs a {words}.", "label-missing")
        self._compare_words([(got[k], wanted[k], f"the {LABELS[k]}") for k in LABELS], start)
        if wanted["legend"]:
            if len(got["legend"]) < len(wanted["legend"]):
                entries = _some(len(wanted["legend"]), "name")
                raise Wrong(f"{start} needs a legend with {entries} in it.", "legend-missing")
            self._compare_words([(*pair, "a name in its legend") for pair in names], start)
            have = {_plain(name) for name in got["legend"]}
            for name in wanted["legend"] if self.exact_labels else []:
                if _plain(name) not in have:
                    raise Wrong(f"The legend of {what} should have the name {name!r}.")

    def _compare_words(self, labels: list[tuple[str, str, str]], start: str) -> None:
        """Any wording will do, unless it is exact labels that are asked for or it is another's."""
        ours = {_plain(wanted) for _, wanted, _ in labels} - {""}
        for got, wanted, where in labels:
            is_anothers = _plain(got) in ours and "title" not in where
            if wanted and _plain(got) != _plain(wanted) and (self.exact_labels or is_anothers):
                raise Wrong(
                    f"{start} has {show(got)} as {where}, where it should have {wanted!r}.",
                    "wrong-label",
                )


def _match(got: list[Any], wanted: list[Any], noun: str, rules: Rules) -> list[tuple[str, str]]:
    """Each mark is its data and its name. Returns the names of those that belong together."""
    left, unmatched, names = list(got), [], []
    for data, name in wanted:
        alike = [n for n, mark in enumerate(left) if is_same(mark[0], data, rules)]
        if alike:
            best = min(alike, key=lambda n: _plain(left[n][1]) != _plain(name))
            names.append((left.pop(best)[1], name))
        else:
            unmatched.append((data, name))
    for data, name in unmatched:
        nearest = min(left, key=lambda mark: _plain(mark[1]) != _plain(name))
        what = f"the {name!r} {noun}" if name else f"{'a' if wanted[1:] else 'the'} {noun}"
        if isinstance(data, dict):
            for axis in data:
                compare(nearest[0][axis], data[axis], f"the {axis} of {what}", rules)
        compare(nearest[0], data, what, rules)
    return names


def _compare_bars(got: list[Any], wanted: list[Any], what: str, rules: Rules) -> None:
    """A bar is known by the name under it, or else by where it stands."""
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


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _is_used(figure: Any) -> bool:
    return any(axes.has_data() for axes in figure.axes)


def _picture(figure: Any) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=PICTURE_PIXELS / max(figure.get_size_inches()))
    return base64.b64encode(png.getvalue()).decode()


@contextmanager
def _own_figures() -> Iterator[tuple[Any, Callable[[], list[Any]]]]:
    """The call starts on an empty figure, and cannot show or close what it draws."""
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
