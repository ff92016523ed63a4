"""Tells the decoration of a plot, such as a dot on its peak, from its data.

Where the reference draws marks of the same kind, an extra one must look unlike the student's
right ones. Otherwise marking every point would pass for marking the outliers.
"""

from collections import Counter
from typing import Any

import numpy as np

from .values import Rules, is_same

Panel = dict[str, Any]


def without_decoration(got: Panel, wanted: Panel, rules: Rules) -> Panel:
    """Return the panel without the marks that only decorate it, or their names in its legend."""
    bare = got | {"legend": list(got["legend"])}
    for kind, looks in got["looks"].items():
        # An empty scatter in the reference means that there is nothing to mark in this case.
        if kind in wanted.get("empty", ()) and kind not in got["empty"] and not wanted[kind]:
            continue
        data, right = ([_data(kind, mark) for mark in panel[kind]] for panel in (got, wanted))
        extra = _extra(kind, data, looks, right, rules)
        needed = {look for place, look in enumerate(looks) if place not in extra}
        dropped = {
            place
            for place in extra
            if looks[place] not in needed and (kind != "lines" or _is_straight(data[place]))
        }
        if len(data) - len(dropped) < len(right):
            continue  # some of them are meant as data, and are wrong
        bare[kind] = [mark for place, mark in enumerate(got[kind]) if place not in dropped]
        for name in {looks[place][0] for place in dropped}:
            if name in bare["legend"]:
                bare["legend"].remove(name)
    return bare


def _data(kind: str, mark: Any) -> Any:
    return mark if kind == "points" else mark[0]


def _extra(
    kind: str, got: list[Any], looks: list[Any], wanted: list[Any], rules: Rules
) -> set[int]:
    """Return the places of the marks that are left when each wanted one has found its match."""
    if len(got) <= len(wanted):
        return set()
    # Of a point and the dot that highlights it, the one that looks like the others is the data.
    how_common = Counter(looks)
    left = sorted(range(len(got)), key=lambda place: -how_common[looks[place]])
    points = np.array(got, float) if kind == "points" else None
    for right in wanted:
        tries = left
        if points is not None:  # there may be thousands, so only the nearest is compared
            tries = [left[int(np.abs(points[left] - right).sum(axis=1).argmin())]]
        match = next((place for place in tries if is_same(got[place], right, rules)), None)
        if match is None:
            break
        left.remove(match)
    return set(left)


def _is_straight(line: dict[str, Any]) -> bool:
    points = np.column_stack([line["x data"], line["y data"]])
    steps = (points - points[0]) / np.maximum(np.ptp(points, axis=0), np.finfo(float).tiny)
    return bool(np.linalg.matrix_rank(steps, tol=1e-6) < 2)
