"""These rules explain errors with the labels and the columns of pandas."""

import ast

import numpy as np

from autograder.words import listed

from ..values import show
from .failure import Failure, explains, is_pandas, near_miss, operand_text, text


@explains(r"^(?:KeyError|InvalidIndexError)")
def missing_label(failure: Failure) -> str | None:
    if not isinstance(failure.node, ast.Subscript):
        return None
    owner, index = failure.operands
    table, key, it = failure.value(owner), failure.value(index), operand_text(owner)
    is_position = isinstance(key, int | np.integer)
    if isinstance(owner, ast.Attribute) and owner.attr == "loc" and is_position:
        it = operand_text(owner.value)
        return f"`loc` goes by label, and `{it}` has no row {key}. `iloc` goes by position."
    is_loc = isinstance(owner, ast.Attribute) and owner.attr == "loc"
    if is_loc and is_pandas(key, "DatetimeIndex") and "not in index" in failure.words:
        return (
            f"`loc` needs every label to be there, and some of `{text(index)}` are not. "
            "`reindex` gives NaN for those."
        )
    # Among labels that are numbers, as those of `value_counts` are, a label may have been meant.
    if is_pandas(table, "Series") and is_position and (key < 0 or table.index.dtype.kind in "OM"):
        position = f"{it}.iloc[{text(index)}]"
        return f"`{it}[...]` looks for the label {key}. By position, it is `{position}`."
    if is_pandas(table, "Series") and (is_position or isinstance(key, str)):
        return (
            f"`{it}[...]` goes by label, and has no {show(key)}. "
            f"Its labels are {show(list(table.index))}."
        )
    if not is_pandas(table, "DataFrame"):
        return None
    if isinstance(key, tuple) and all(isinstance(k, str) and k in table.columns for k in key):
        return f"Several columns go in a list, so with double brackets: `{it}[{show(list(key))}]`."
    if isinstance(key, tuple) and any(isinstance(k, slice) for k in key):
        by = "loc" if any(isinstance(k, str) for k in key) else "iloc"
        return f"A DataFrame takes rows and columns together through `{it}.{by}[...]`."
    if is_position or (isinstance(key, np.ndarray) and key.dtype.kind == "i"):
        return f"`{it}[...]` picks columns by name. `{it}.iloc[...]` picks rows by position."
    if isinstance(index, ast.Constant) and isinstance(key, str):
        held = failure.variables.get(key)
        if isinstance(held, str) and held in table.columns:
            return (
                f"In quotes, {show(key)} is taken as a column's name. "
                f"The variable `{key}` holds the name, so it takes no quotes: `{it}[{key}]`."
            )
    return _missing_column(it, table, key)


@explains(r"^KeyError: .(?:Columns not found|None of .* are in the .columns)")
def values_for_column_names(failure: Failure) -> str | None:
    index = failure.node.slice
    if is_pandas(failure.value(index), "Series"):
        return f"These brackets take names of columns, but `{text(index)}` is a Series of values."
    return None


@explains(r"^KeyError")
def missing_column_in_a_call(failure: Failure) -> str | None:
    if failure.called not in ("drop", "groupby", "sort_values", "set_index"):
        return None
    owner = failure.node.func.value
    table, key = failure.value(owner), failure.value(failure.operands[0])
    if is_pandas(table, "Series") and failure.called == "groupby" and isinstance(key, str):
        return (
            f"`{text(owner)}` is a Series, so it has no column {show(key)}. "
            "Give `groupby` the column itself, from the table that has it."
        )
    if not is_pandas(table, "DataFrame"):
        return None
    keywords = {keyword.arg for keyword in failure.node.keywords}
    if failure.called == "drop" and not keywords & {"axis", "columns"}:
        if set(key if isinstance(key, list) else [key]) <= set(table.columns):
            return (
                "`drop` looks among the rows unless you write "
                f"`columns={text(failure.operands[0])}`."
            )
        return None
    return _missing_column(operand_text(owner), table, key)


def _missing_column(it: str, table: object, key: object) -> str | None:
    columns = list(table.columns)  # type: ignore[attr-defined]
    for name in key if isinstance(key, list) else [key]:
        if isinstance(name, str) and name not in columns:
            if name in table.index.names:  # type: ignore[attr-defined]
                return f"{show(name)} is the index of `{it}`, and not a column: `{it}.index`."
            if meant := near_miss(name, columns):
                return (
                    f"`{it}` has no column {show(name)}, but it has {show(meant)}. "
                    "Did you mean that?"
                )
            return f"`{it}` has no column {show(name)}. Its columns are {show(columns)}."
    return None


@explains(r"^ValueError: No axis named|^TypeError: .*(?:__call__\(\) takes|unhashable)")
def indexer_with_round_brackets(failure: Failure) -> str | None:
    if failure.called in ("loc", "iloc"):
        return f"`{failure.called}` takes square brackets: `{text(failure.node.func)}[...]`."
    return None


@explains(
    r"^(?:Type|Value|Index)Error: .*(?:non-integer key|Location based indexing"
    r"|iloc requires numeric|cannot do positional indexing)"
)
def label_for_a_position(failure: Failure) -> str | None:
    key = failure.value(failure.node.slice)
    parts = key if isinstance(key, tuple | list) else [key]
    parts = [end for p in parts for end in ((p.start, p.stop) if isinstance(p, slice) else [p])]
    if failure.node.value.attr == "iloc" and any(isinstance(part, str) for part in parts):
        return "`iloc` takes positions, which are whole numbers, and no names or dates."
    return None


@explains(r"^AttributeError: Can only use \.dt accessor")
def not_dates_yet(failure: Failure) -> str | None:
    it = text(failure.node.value)
    if isinstance(failure.value(failure.node.value).iloc[0], str):
        return f"`{it}` holds text, and not dates yet. `pd.to_datetime({it})` turns it into dates."
    return None


@explains(
    r"^(?:Value|Type)Error: .*(?:could not convert string|with (?:string )?dtype|dtype 'str'"
    r"|to numeric)"
)
def text_among_the_numbers(failure: Failure) -> str | None:
    for operand in [getattr(failure.node.func, "value", None), *failure.operands[:1]]:
        table = failure.value(operand)
        if operand and is_pandas(table, "DataFrame"):
            names = [name for name, column in table.items() if isinstance(column.iloc[0], str)]
            if len(names) == 1:
                return (
                    f"`{failure.called}` needs numbers, but the column {show(names[0])} "
                    f"of `{text(operand)}` holds text."
                )
    return None


@explains(r"^ValueError: The feature names should.*unseen at fit time:\n((?:- [^\n]*\n?)+)$")
def dropped_only_to_fit(failure: Failure, lines: str) -> str | None:
    names = [line.removeprefix("- ") for line in lines.splitlines()]
    return (
        f"The model was fitted without {listed(names)}, which the table that it is now given "
        "still has. A column must be dropped both times. A pipeline whose first step drops it "
        "does that for you."
    )
