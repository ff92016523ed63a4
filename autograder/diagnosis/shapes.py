"""Find a pattern in how wrong results differ from the right ones, whatever the exercise.

A pattern is reported only if it holds on every case that failed. Its sentence states what was
seen, and only asks about the cause.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from autograder.student.values import Rules, Wrong, is_same, kind_for, plain
from autograder.student.values.frames import has_table
from autograder.student.values.readers import unlabelled

from .evidence import Cause, Trial
from .formulas import Numbers, relation_in

UNFIT = (Wrong, TypeError, ValueError, LookupError, AttributeError, OverflowError)
AT_THE_END = ("last-left-out", "one-too-many")
Same = Callable[[Any, Any], bool]


def pattern_in(trials: Sequence[Trial], rules: Rules) -> Cause | None:
    def same(got: Any, expected: Any) -> bool:
        return is_same(got, expected, rules)

    failed = [trial for trial in trials if trial.failed]
    if any(same(trial.got, trial.expected) for trial in failed):
        return None  # it failed for another reason, such as changing its argument
    # If just one input of several loses or gains an entry, it may be the last one by chance.
    is_lone = len(failed) == 1 < len(trials)
    shapes = [row for row in SHAPES if not (is_lone and row[0] in AT_THE_END)]
    for subject, views in _views(trials, rules):
        for id, holds, sentence in shapes:
            with suppress(*UNFIT):
                if all(holds(trial, same) for trial in views if trial.failed):
                    return Cause(id, f"{subject} {sentence}")
        with suppress(*UNFIT), np.errstate(all="ignore"):
            if found := relation_in([_numbers(trial) for trial in views], rules):
                return Cause(found[0], f"{subject} {found[1]}")
    return None


def _views(trials: Sequence[Trial], rules: Rules) -> Iterator[tuple[str, Sequence[Trial]]]:
    """Yield the whole results, and then just the wrong places of a tuple, a dict or a table."""
    yield "Your result", trials
    with suppress(*UNFIT):
        split = [{place: pair for place, *pair in _pairs(t.got, t.expected)} for t in trials]
        wrong = {
            p: None for each in split for p, (a, b) in each.items() if not is_same(a, b, rules)
        }
        if 0 < len(wrong) < min(map(len, split)):
            views = []
            for trial, each in zip(trials, split, strict=True):
                got, expected = zip(*(each[place] for place in wrong), strict=True)
                if len(wrong) == 1:
                    got, expected = got[0], expected[0]
                views.append(replace(trial, got=got, expected=expected))
            names = [re.sub(r"^in the result, | (of|in) the result$", "", place) for place in wrong]
            subject = " and ".join(names[:4])
            if len(names) > 4:
                subject += " and so on"
            if len(names) > 1:
                subject = f"each of {subject}"
            yield f"The rest is right, but {subject}", views


def _pairs(got: Any, expected: Any) -> list[Any]:
    expected = plain(expected)
    return kind_for(expected).pairs(plain(got), expected, "the result", Rules()) or []


def _numbers(trial: Trial) -> Numbers:
    def gather(got: Any, expected: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        got, expected = plain(got), plain(expected)
        if numbers := kind_for(expected).numbers(got, expected):
            yield numbers
        elif pairs := _pairs(got, expected):
            for _, item, wanted in pairs:
                yield from gather(item, wanted)
        elif not is_same(got, expected):
            raise ValueError("they differ in more than their numbers")

    found = list(gather(trial.got, trial.expected))
    got, expected = (np.concatenate([pair[side].ravel() for pair in found]) for side in (0, 1))
    sizes = [len(a) for a in trial.arguments if isinstance(a, list | np.ndarray) or has_table(a)]
    return Numbers(got, expected, sizes[0] if sizes else 0)


def _rows(value: Any) -> list[Any]:
    rows = unlabelled(value)
    if not isinstance(rows, list | tuple | np.ndarray):
        raise TypeError("it has no rows")
    return list(rows)


def _is_unchanged(trial: Trial, same: Same) -> bool:
    return np.ndim(trial.arguments[0]) > 0 and same(trial.got, trial.arguments[0])


def _is_transposed(trial: Trial, same: Same) -> bool:
    is_table = has_table(trial.got) and not isinstance(trial.got, list | tuple)
    got = trial.got if is_table else np.array(_rows(trial.got))
    return got.ndim == 2 and min(got.shape) > 1 and same(got.T, trial.expected)


def _has_an_extra_axis(trial: Trial, same: Same) -> bool:
    got = np.array(_rows(trial.got))
    expected = np.asarray(unlabelled(trial.expected))
    return got.ndim > expected.ndim and same(got.squeeze(), expected.squeeze())


def _has_two_swapped(trial: Trial, same: Same) -> bool:
    pairs = _pairs(trial.got, trial.expected)
    wrong = [(got, expected) for _, got, expected in pairs if not same(got, expected)]
    return len(wrong) == 2 and all(
        same(a[0], b[1]) and same(b[0], a[1]) for a, b in combinations(wrong, 2)
    )


def _is_reversed(trial: Trial, same: Same) -> bool:
    return not has_table(trial.expected) and same(_rows(trial.got)[::-1], trial.expected)


def _is_reordered(trial: Trial, same: Same) -> bool:
    if has_table(trial.expected) or isinstance(trial.expected, dict):
        return is_same(trial.got, trial.expected)  # which it failed only because order counts
    got, expected = (np.array(_rows(value)).tolist() for value in (trial.got, trial.expected))
    return len(set(map(repr, expected))) > 1 and same(sorted(got), sorted(expected))


def _has_other_labels(trial: Trial, same: Same) -> bool:
    got, expected = (
        list(value.values()) if isinstance(value, dict) else unlabelled(value)
        for value in (trial.got, trial.expected)
    )
    is_labelled = isinstance(trial.expected, dict) or hasattr(trial.expected, "axes")
    return is_labelled and kind_for(trial.got) is kind_for(trial.expected) and same(got, expected)


def _has_its_index_as_a_column(trial: Trial, same: Same) -> bool:
    if not (has_table(trial.got) and has_table(trial.expected)):
        return False
    got = trial.got.set_index(list(trial.expected.index.names))
    return same(got.squeeze(axis=1) if trial.expected.ndim == 1 else got, trial.expected)


def _is_another_type(trial: Trial, same: Same) -> bool:
    with suppress(Wrong):  # it may be what a container holds that has the wrong type
        pairs = [pair for _, *pair in _pairs(trial.got, trial.expected) if not same(*pair)]
        if pairs and not has_table(trial.expected):
            return all(_is_another_type(Trial((), a, b, True), same) for a, b in pairs)

    def bare(value: Any) -> Any:
        if isinstance(value, str):
            return float(value)
        if isinstance(value, set | frozenset | dict):
            return list(value.values()) if isinstance(value, dict) else sorted(value)
        return np.squeeze(unlabelled(value))

    got, expected = plain(trial.got), plain(trial.expected)
    if isinstance(expected, set | frozenset):
        got = sorted(_rows(got))
    return kind_for(trial.got) is not kind_for(expected) and same(bare(got), bare(expected))


def _lacks_its_last(trial: Trial, same: Same) -> bool:
    rows = _rows(trial.expected)
    return bool(rows) and not has_table(trial.expected) and same(_rows(trial.got), rows[:-1])


def _has_one_too_many(trial: Trial, same: Same) -> bool:
    return _lacks_its_last(replace(trial, got=trial.expected, expected=trial.got), same)


def _is_one_column(trial: Trial, same: Same) -> bool:
    is_cut = has_table(trial.got) and has_table(trial.expected) and trial.expected.ndim == 2
    return is_cut and same(trial.got, trial.expected[trial.got.name])


def _is_short(trial: Trial, same: Same) -> bool:
    return _is_part(trial.got, trial.expected, same)


def _is_long(trial: Trial, same: Same) -> bool:
    return _is_part(trial.expected, trial.got, same)


def _is_part(small: Any, large: Any, same: Same) -> bool:
    """Tell whether `small` is `large` with some of its entries, rows or columns left out."""
    if isinstance(small, set | frozenset):
        return bool(small) and small < large
    if isinstance(small, dict):
        return 0 < len(small) < len(large) and same({key: large[key] for key in small}, small)
    if hasattr(small, "axes") and has_table(small) and has_table(large):
        return 0 < small.size < large.size and same(large.loc[(*small.axes,)], small)
    few, many = _rows(small), _rows(large)
    left = iter(many[:2000])
    return 1 < len(few) < len(many) and all(any(same(b, a) for b in left) for a in few)


SHAPES: list[tuple[str, Callable[[Trial, Same], bool], str]] = [
    (
        "returns-its-argument",
        _is_unchanged,
        "is just the argument that went in, with nothing changed.",
    ),
    (
        "transposed",
        _is_transposed,
        "is the right table on its side: its rows should be its columns.",
    ),
    (
        "extra-axis",
        _has_an_extra_axis,
        "has the right values, inside one pair of brackets too many.",
    ),
    (
        "results-swapped",
        _has_two_swapped,
        "has the right values, but two of them have changed places.",
    ),
    ("reversed", _is_reversed, "has the right values, in the opposite order."),
    (
        "another-order",
        _is_reordered,
        "has the right values, in another order. Reread which is asked for.",
    ),
    (
        "index-as-column",
        _has_its_index_as_a_column,
        "has the right values, but the rows' labels are in a column. They should be the index.",
    ),
    ("other-labels", _has_other_labels, "has the right values, but not under the right labels."),
    (
        "another-type",
        _is_another_type,
        "has the right values, but not in the type that is asked for.",
    ),
    ("one-column", _is_one_column, "is one column of the right table. Return the whole table."),
    ("last-left-out", _lacks_its_last, "is right, except that its last entry is missing."),
    ("one-too-many", _has_one_too_many, "is right, except for one entry too many at its end."),
    ("entries-missing", _is_short, "has only right entries, but too few of them."),
    (
        "entries-extra",
        _is_long,
        "has all that it should, but also something that should be left out.",
    ),
]
