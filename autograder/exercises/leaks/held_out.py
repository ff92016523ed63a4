"""Find the held-out rows in every input that holds them, and make inputs in which they differ."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.student.values.containers import Sparse

Inputs = Mapping[str, Any]
# Names of inputs that are held out whole, or for each name a function that picks its rows.
HeldOut = Sequence[str] | Mapping[str, Callable[..., Any]]
# A column's label is its name if it has one, its position, and how many columns its table has.
Label = tuple[Any, int, int]
MOST_CLASSES = 20  # a column of whole numbers with more values than this is a measurement
# A measurement is moved by this many times its own range. Columns take the distances in turn.
HIGH_DISTANCES, MIXED_DISTANCES = (2, 5, 1, 3), (0, 100, 100)
MOST_COMPARED = 100  # columns by which a row is looked up
FEWEST_ROWS = 4  # two in each half
UNKNOWN = -1


def require_form(held_out: Any, owner: str) -> None:
    is_picked = isinstance(held_out, Mapping) and all(map(callable, held_out.values()))
    if not (is_picked or isinstance(held_out, list | tuple)):
        raise TypeError(
            f'`held_out` of `{owner}` should be a list of names, such as ["X_test"], or a dict '
            "that gives each name a function to pick its held-out rows"
        )


def require_parameters(held_out: Any, parameters: Sequence[str], owner: str) -> None:
    require_form(held_out, owner)
    for name in held_out:
        if name not in parameters:
            raise ValueError(
                f"`held_out` names `{name}`, which is not a parameter of `{owner}`. "
                f"Choose from: {', '.join(parameters)}"
            )


@dataclass(frozen=True, eq=False)
class HeldOutRows:
    """This says where the held-out rows of one input are, in it and in the others."""

    name: str
    places: dict[str, np.ndarray]  # for each input, the position of each of those rows
    fixed: frozenset[Label] = frozenset()  # the columns that decide which rows are held out

    @property
    def count(self) -> int:
        return len(self.places[self.name])

    def changed(self, inputs: Inputs, ways: tuple[str, str], seed: int = 0) -> dict[str, Any]:
        """Change every other row in the first way, and the rest in the second. "" keeps them."""
        own = self.places[self.name]
        # A row that has an equal elsewhere stays, since its equal may be a training row.
        is_known = np.all([places != UNKNOWN for places in self.places.values()], axis=0)
        result = dict(inputs) | {name: _editable(inputs[name]) for name in self.places}
        for label, column in _columns(inputs[self.name]).items():
            if label in self.fixed:
                continue
            values = column[own]
            new = {way: _changed(column, own, way, label, seed) for way in set(ways) if way}
            for half, way in enumerate(ways):
                if way:
                    values[half::2] = new[way][half::2]
            for name, places in self.places.items():
                _write(result[name], label, places[is_known], values[is_known])
        return {name: _like(inputs[name], value) for name, value in result.items()}


def find_rows(held_out: HeldOut, inputs: Inputs, parameters: Sequence[str]) -> list[HeldOutRows]:
    for name in held_out:
        if name in inputs and not is_table(inputs[name]):
            raise TypeError(
                f"`{name}` is held out, so it must be an array, a list, a table or a sparse matrix "
                f"of at most {Sparse.LARGEST:,} entries, counting its zeros"
            )
    if isinstance(held_out, Mapping):
        picked = [
            _picked(n, pick, inputs, parameters) for n, pick in held_out.items() if n in inputs
        ]
        return [rows for rows in picked if rows.count]
    others = {n: value for n, value in inputs.items() if n not in held_out and is_table(value)}
    found: list[HeldOutRows] = []
    # Labels cannot be found by their values, so they go last and follow their rows.
    for name in sorted((n for n in held_out if n in inputs), key=lambda n: -np.ndim(inputs[n])):
        part, places = inputs[name], {name: np.arange(length_of(inputs[name]))}
        known = [(length_of(inputs[n]), at) for rows in found for n, at in rows.places.items()]
        for other, whole in others.items():
            guesses = [at for n, at in known if (n, len(at)) == (length_of(whole), length_of(part))]
            if (at := _places_in(whole, part, guesses)) is not None:
                places[other] = at
        found.append(HeldOutRows(name, places))
    return found


def with_classes_of(original: Any, changed: Any) -> Any:
    """Undo the changes to a column of labels, or to a table's columns that hold classes."""
    if changed is original or np.shape(changed) != np.shape(original):
        return changed
    if np.ndim(original) == 1:
        return original
    result = _editable(changed)
    for label, column in _columns(original).items():
        if not _is_measurement(column[_is_present(column)]):
            _write(result, label, np.arange(len(column)), column)
    return _like(original, result)


def whole_of(name: str, table: Any) -> HeldOutRows:
    return HeldOutRows(name, {name: np.arange(length_of(table))})


def _picked(
    name: str, pick: Callable[..., Any], inputs: Inputs, parameters: Sequence[str]
) -> HeldOutRows:
    """Find the rows that the author's function picks, and the columns by which it picks them."""

    def places(values: Inputs) -> list[int]:
        chosen = np.asarray(pick(*(values[parameter] for parameter in parameters)))
        return list(np.arange(length_of(inputs[name]))[chosen]) if chosen.size else []

    own = places(inputs)
    rows, labels = HeldOutRows(name, {name: np.array(own, int)}), frozenset(_columns(inputs[name]))

    def moves_the_split(columns: frozenset[Label]) -> bool:
        only = replace(rows, fixed=labels - columns)
        try:
            return any(places(only.changed(inputs, (way, way))) != own for way in ("high", "low"))
        except ValueError:  # a stratified split may refuse the new labels
            return True

    if not own or not moves_the_split(labels):
        return rows
    return replace(rows, fixed=frozenset(c for c in labels if moves_the_split(frozenset([c]))))


def training_inputs(
    found: Sequence[HeldOutRows], inputs: Inputs, parameters: Sequence[str]
) -> dict[str, str]:
    """Name the training input that goes with each held-out one, if each has just one."""
    holders = {name for rows in found for name in rows.places}
    pairs = {}
    for rows in (rows for rows in found if rows.name in parameters):
        part = inputs[rows.name]
        alike = [n for n in parameters if n not in holders and _has_form_of(inputs[n], part)]
        if len(alike) != 1 or rows.count != length_of(part):
            return {}
        pairs[rows.name] = alike[0]
    return pairs


def trained_on_held_out(pairs: Mapping[str, str], inputs: Inputs, alone: bool) -> Inputs:
    """Add the held-out rows to the training rows, or put them `alone` in their place."""
    return dict(inputs) | {
        training: inputs[name] if alone else _joined(inputs[training], inputs[name])
        for name, training in pairs.items()
    }


def with_nothing_to_leak(
    found: Sequence[HeldOutRows], pairs: Mapping[str, str], inputs: Inputs
) -> list[Inputs]:
    """Put the training rows in place of the held-out ones, so that a leak does no harm.

    A model may score perfectly on those, so a second version has its held-out labels reversed.
    """
    if not pairs:
        return []
    same = dict(inputs)
    for rows in (rows for rows in found if rows.name in pairs):
        training = inputs[pairs[rows.name]]
        same |= {name: training for name in rows.places if _has_form_of(inputs[name], training)}
    labels = {n: _reversed(same[n]) for n in pairs if np.ndim(same[n]) == 1}
    return [same, same | labels]


def _reversed(labels: Any) -> Any:
    if is_pandas(labels):
        return labels.iloc[::-1].set_axis(labels.index)
    return _like(labels, _editable(labels)[::-1].copy())


def is_table(value: Any) -> bool:
    if isinstance(value, list):
        try:
            return np.asarray(value).dtype != object
        except ValueError:
            return False
    if is_sparse(value):
        return bool(np.prod(value.shape, dtype=float) <= Sparse.LARGEST)  # it gets filled in
    return is_pandas(value) or (hasattr(value, "__array__") and getattr(value, "ndim", 0) > 0)


def is_pandas(value: Any) -> bool:
    return hasattr(type(value), "iloc")


def is_sparse(value: Any) -> bool:
    return hasattr(type(value), "toarray")


def length_of(table: Any) -> int:
    return int(table.shape[0]) if is_sparse(table) else len(table)


def is_free_text(table: Any) -> bool:
    """Tell a column of texts, which features are made from, from a column of labels."""
    texts = {each for each in table if isinstance(each, str)}
    return len(texts) > max(MOST_CLASSES, len(table) / 2)


def _has_form_of(value: Any, part: Any) -> bool:
    return (
        type(value) is type(part) and is_table(value) and np.shape(value)[1:] == np.shape(part)[1:]
    )


def _joined(first: Any, second: Any) -> Any:
    if is_pandas(first):
        import pandas as pd

        return pd.concat([first, second])
    return _like(first, np.concatenate([_editable(first), _editable(second)]))


def _places_in(whole: Any, part: Any, guesses: list[np.ndarray]) -> np.ndarray | None:
    """Return the position in `whole` of each row of `part`, or None if it does not hold them."""
    if length_of(whole) < length_of(part):
        return None
    if is_pandas(whole) and is_pandas(part) and whole.index.is_unique:
        guesses = [whole.index.get_indexer(part.index), *guesses]
    ours, theirs = _columns(part), _columns(whole)
    shared = {label: found for label in ours if (found := _label_in(theirs, label)) is not None}
    if len(shared) < len(ours) and not (is_pandas(whole) and is_pandas(part) and shared):
        return None
    if len(shared) > 1:
        keys = list(shared)[:: len(shared) // MOST_COMPARED + 1]
        rows = _rows([theirs[shared[key]] for key in keys]), _rows([ours[key] for key in keys])
        guesses = [*guesses, _matches(*rows)]
    for at in guesses:
        is_known = at != UNKNOWN
        pairs = ((theirs[b][at[is_known]], ours[a][is_known]) for a, b in shared.items())
        if is_known.mean() > 0.8 and all(_are_same(a, b) for a, b in pairs):
            return at
    return None


def _are_same(first: np.ndarray, second: np.ndarray) -> bool:
    first, second = first[_is_present(first)], second[_is_present(second)]
    return bool(first.tolist() == second.tolist())


def _rows(columns: list[np.ndarray]) -> list[str]:
    return [repr(row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _matches(whole: list[str], part: list[str]) -> np.ndarray:
    places = defaultdict(list)
    for place, row in enumerate(whole):
        places[row].append(place)
    return np.array([places[row][0] if len(places[row]) == 1 else UNKNOWN for row in part])


def _columns(table: Any) -> dict[Label, np.ndarray]:
    if is_pandas(table):
        named = list(table.items()) if table.ndim == 2 else [(table.name, table)]
        return {(n, i, len(named)): column.to_numpy() for i, (n, column) in enumerate(named)}
    array = _editable(table)
    flat = array.reshape(len(array), int(np.prod(array.shape[1:])))
    return {(None, i, flat.shape[1]): column for i, column in enumerate(flat.T)}


def _label_in(labels: Mapping[Label, Any], label: Label) -> Label | None:
    """Match columns by name where both have one, and otherwise by position."""
    if label in labels:
        return label
    for other in labels:
        is_named = label[0] is not None and other[0] is not None
        if other[0] == label[0] if is_named else other[1:] == label[1:]:
            return other
    return None


def _write(table: Any, label: Label, rows: np.ndarray, values: np.ndarray) -> None:
    if not is_pandas(table):
        table.reshape(len(table), -1)[rows, label[1]] = values
    elif table.ndim == 1:
        table.iloc[rows] = values
    elif found := _label_in({(n, i, table.shape[1]): 0 for i, n in enumerate(table)}, label):
        table.iloc[rows, found[1]] = values


def _editable(table: Any) -> Any:
    if is_pandas(table):
        return table.copy()
    if is_sparse(table):
        return table.toarray(order="C")
    return np.asarray(table.detach() if hasattr(table, "detach") else table).copy(order="C")


def _like(original: Any, value: Any) -> Any:
    """Give an edited array the type of the input that it was made from."""
    if value is original:
        return value
    if isinstance(original, list):
        return value.tolist()
    if is_sparse(original):
        return type(original)(value)
    if hasattr(original, "new_tensor"):
        return original.new_tensor(value, requires_grad=original.requires_grad)
    return value


def _changed(column: np.ndarray, rows: np.ndarray, way: str, label: Label, seed: int) -> Any:
    """Make new values for these rows. A class stays a known class, and a gap stays a gap."""
    _, place, width = label
    values, is_present = column[rows], _is_present(column)
    present = column[is_present]
    if not present.size:
        return values
    is_measurement = _is_measurement(present)
    if way == "mixed" and not (is_measurement and width > 1):
        return np.random.default_rng([seed, place]).permutation(values)
    if not is_measurement:
        _, firsts, counts = np.unique(present.astype(str), return_index=True, return_counts=True)
        rarest_first = present[firsts[np.argsort(counts, kind="stable")]]
        values[is_present[rows]] = rarest_first[0 if way == "high" else min(1, len(counts) - 1)]
        return values
    if way == "low":
        values[is_present[rows]] = present.min()
        return values
    # Unequal distances upset a scaler. They all lead up, so that nothing turns negative.
    distances = HIGH_DISTANCES if way == "high" else MIXED_DISTANCES
    span = float(present.max()) - float(present.min()) or 1.0
    moved = values + span * distances[(place + seed) % len(distances)]
    if values.dtype.kind in "iu":
        moved = np.minimum(moved, np.iinfo(values.dtype).max)
    return moved.astype(values.dtype)


def _is_present(column: np.ndarray) -> np.ndarray:
    """NaN, NaT and NA are not equal to themselves."""
    if column.dtype != object:
        return np.asarray(np.equal(column, column))
    return np.array([each is not None and (each == each) is True for each in column], bool)


def _is_measurement(values: np.ndarray) -> bool:
    if values.dtype.kind == "f":
        return bool((values != np.sign(values)).any())  # unless all are -1, 0 or 1
    return values.dtype.kind in "iu" and len(np.unique(values)) > MOST_CLASSES
