"""These rules explain errors with masks and shapes, in NumPy, scikit-learn and matplotlib."""

import ast
from typing import Any

import numpy as np

from autograder.words import counted

from .failure import UNKNOWN, Failure, explains, is_array, is_pandas, is_set, operand_text, text

AMBIGUOUS = r"^ValueError: The truth value of an? \w+ .*is ambiguous"


@explains(rf"{AMBIGUOUS}|^TypeError: .*(?:bitwise_(?:and|or)|'r?(?:and|or)_'|for [&|]:)")
def comparisons_without_brackets(failure: Failure) -> str | None:
    match failure.around(ast.Compare | ast.If | ast.IfExp):
        case (ast.Compare() as chain) | ast.If(ast.Compare() as chain):
            match chain:
                case ast.Compare(first, [one, two], [ast.BinOp(a, sign, b), last]):
                    if isinstance(sign, ast.BitAnd | ast.BitOr):
                        left, right = ast.Compare(first, [one], [a]), ast.Compare(b, [two], [last])
                        symbol = "&" if isinstance(sign, ast.BitAnd) else "|"
                        return (
                            f"`{symbol}` is worked out before a comparison, so each comparison "
                            f"needs brackets: `{text(ast.BinOp(left, sign, right))}`."
                        )
    return None


@explains(AMBIGUOUS)
def truth_of_many(failure: Failure) -> str | None:
    # pandas raises this one call down. Any deeper, and it is a library's own test that failed.
    below = failure.place.tb_next if failure.place else None
    if below and below.tb_frame.f_code.co_name not in ("__bool__", "__nonzero__"):
        return None
    node = failure.node
    is_branch = isinstance(node, ast.If | ast.While | ast.IfExp | ast.Assert)
    test = node.test if is_branch else node
    # Python may point at an operand, when it is the word above that asked for its truth.
    if not is_branch and not isinstance(test, ast.BoolOp | ast.UnaryOp):
        parent = failure.path[1]
        if (
            isinstance(test, ast.Call)
            and failure.called in ("max", "min")
            and len(test.args) == 2
            and isinstance(test.func, ast.Name)
        ):
            name = failure.called
            return f"`{name}` compares single values. `np.{name}imum` works entry by entry."
        if isinstance(test, ast.Call):
            return None
        is_branch = getattr(parent, "test", None) is test
        if isinstance(parent, ast.BoolOp | ast.UnaryOp) and len(getattr(test, "ops", [0])) == 1:
            test = parent
    match test:
        case ast.UnaryOp(ast.Not(), mask):
            value = failure.value(mask)
            is_tested = is_branch or getattr(failure.path[1], "test", None) is test
            if not is_tested and (_is_mask(value) or isinstance(mask, ast.Compare | ast.Call)):
                return (
                    f"`not` works on one value. To flip each entry, write `~{operand_text(mask)}`."
                )
            if is_tested and is_array(value) and not _is_mask(value):
                it = text(mask)
                return f"`not` cannot tell whether an array is empty. `len({it}) == 0` can."
            return f"`not` works on one value, but `{text(mask)}` holds many."
        case ast.BoolOp(sign, operands):
            word, symbol = ("and", "&") if isinstance(sign, ast.And) else ("or", "|")
            values = [failure.value(operand) for operand in operands]
            pairs = zip(operands, values, strict=True)
            are_masks = all(
                _is_mask(v) or (v is UNKNOWN and isinstance(o, ast.Compare)) for o, v in pairs
            )
            if are_masks and not is_branch:
                joined = f" {symbol} ".join(map(operand_text, operands))
                return f"`{word}` works on single values. Entry by entry, it is `{joined}`."
            for operand, value in zip(operands, values, strict=True):
                if is_array(value) and value.size > 1:
                    return (
                        "One True or False is needed here, "
                        f"but `{text(operand)}` holds {value.size} values."
                    )
        case ast.Compare(first, [one, two], [middle, last]) if is_array(failure.value(middle)):
            left, right = ast.Compare(first, [one], [middle]), ast.Compare(middle, [two], [last])
            both = text(ast.BinOp(left, ast.BitAnd(), right))
            return f"A chain of comparisons works on one value. Entry by entry, it is `{both}`."
        case _ if is_branch and is_array(value := failure.value(test)):
            return (
                "A condition needs one True or False, "
                f"but `{text(test)}` holds {value.size} values."
            )
    return None


@explains(r"^TypeError: numpy boolean subtract")
def masks_subtracted(failure: Failure) -> str | None:
    if not isinstance(failure.node, ast.BinOp):
        return None
    left, right = map(operand_text, failure.operands)
    return (
        "Arrays of True and False cannot be subtracted. "
        f"As ones and zeros they can: `{left}.astype(int) - {right}.astype(int)`."
    )


@explains(r"^ValueError: (?:Expected a 2-dimensional container|1D data passed to a transformer)")
def one_name_for_a_list_of_columns(failure: Failure) -> str | None:
    model = failure.value(failure.node.func.value)
    first = vars(model).get("steps", [(None, model)])[0][1]
    named = [
        column
        for _, step, column in vars(first)["transformers"]
        if isinstance(column, str) and type(step).__module__.startswith("sklearn.preprocessing")
    ]
    if not named:
        return None
    return (
        f"The column transformer was given {named[0]!r}, which picks a flat column. "
        f"Its step needs a table, which a list of names picks: `[{named[0]!r}]`."
    )


@explains(r"^ValueError: Found input variables with inconsistent numbers")
def split_unpacked_in_another_order(failure: Failure) -> str | None:
    used = [{n.id for n in ast.walk(o) if isinstance(n, ast.Name)} for o in failure.operands]
    scope = failure.around(ast.FunctionDef | ast.Module)
    for line in ast.walk(scope):
        match line:
            case ast.Assign(
                [ast.Tuple([ast.Name(a), ast.Name(b), _, _])],
                ast.Call(ast.Name("train_test_split"), [first, second]),
            ) if a in used[0] and b in used[1] and failure.called == "fit":
                if sum(is_set(node, b) for node in ast.walk(scope)) == 1:
                    return (
                        f"`{b}` is the test part of `{text(first)}`: `train_test_split` gives "
                        f"both parts of `{text(first)}`, and then both of `{text(second)}`."
                    )
    return None


@explains(r"^ValueError: Expected (?:2D array, got 1D array|a 2-dimensional container)")
def flat_for_a_table(failure: Failure) -> str | None:
    given = failure.node.args[0]
    value, it = failure.value(given), operand_text(given)
    if (
        not isinstance(failure.node.func, ast.Attribute)
        or _shape(value) is None
        or np.ndim(value) != 1
    ):
        return None
    needs = f"`{failure.called}` needs a table with a row for each example, but `{it}` is flat"
    model = failure.value(failure.node.func.value)
    columns = getattr(model, "__dict__", {}).get("n_features_in_")
    if columns != 1 and not failure.called.startswith("fit"):
        return f"{needs}. As one row, it is `[{it}]`." if len(value) == columns else f"{needs}."
    targets = _shape(failure.value(failure.node.args[1])) if failure.node.args[1:] else None
    if targets and len(targets) == 2 and targets[1] > 1:
        return f"{needs}. The table goes first, and the targets second."
    if targets and targets[0] != len(value):
        return f"{needs}."
    if is_pandas(value, "Series"):
        return f"{needs}. As one column, it is `{it}.to_frame()`."
    return f"{needs}. As one column, it is `np.reshape({text(given)}, (-1, 1))`."


@explains(
    r"^ValueError: (?:Found input variables with inconsistent numbers|x and y must (?:have"
    r"|be the) same"
    r"|Number of labels=|All arrays must be of the same length|Can only compare identically"
    r"|shape mismatch: objects cannot be broadcast|.*Lengths must match)"
)
def other_lengths(failure: Failure) -> str | None:
    if isinstance(failure.node, ast.Call):
        stratify = [k.value for k in failure.node.keywords if k.arg == "stratify"]
        given = [*failure.node.args, *stratify]
    else:
        stratify, given = [], failure.operands
    sized = [(node, shape[0]) for node in given if (shape := _shape(failure.value(node)))]
    (first, length), *others = sized
    for node, other in others:
        if other != length:
            if node in stratify:
                return (
                    f"`stratify` needs one label for each row that is split, but `{text(first)}` "
                    f"has {counted(length, 'row')} and `{text(node)}` has {other}."
                )
            return (
                f"`{text(first)}` has length {length} and `{text(node)}` has length {other}, "
                "so they cannot be paired up."
            )
    return None


@explains(r"^ValueError: (?:operands could not be broadcast|matmul: |shapes .* not aligned)")
def other_shapes(failure: Failure) -> str | None:
    operands = failure.operands
    if failure.called == "dot" and len(operands) == 1:
        operands = [failure.node.func.value, *operands]
    elif isinstance(failure.node, ast.Call) and failure.called not in ("dot", "matmul"):
        return None
    if any(isinstance(sign, ast.In | ast.NotIn) for sign in getattr(failure.node, "ops", [])):
        return None
    left, right = operands
    first, second = (_shape(failure.value(operand)) for operand in operands)
    if not (first and second):
        return None
    found = f"`{text(left)}` has shape {first} and `{text(right)}` has shape {second}"
    if "broadcast" in failure.words:
        return f"{found}, so their entries cannot be paired up."
    return f"{found}. A product needs as many columns on the left as rows on the right."


@explains(
    r"^IndexError: (?:boolean index did not match|Boolean index has wrong length)"
    r"|^ValueError: Item wrong length"
)
def mask_of_another_length(failure: Failure) -> str | None:
    owner, mask = failure.operands
    items, picks = failure.value(owner), failure.value(mask)
    if _is_mask(picks) and len(items) != len(picks):
        return (
            f"A mask needs one entry for each row, but `{text(owner)}` has {len(items)} "
            f"and `{text(mask)}` has {len(picks)}."
        )
    return None


@explains(r"^AxisError: axis (-?\d+) is out of bounds")
def argument_read_as_axis(failure: Failure, axis: str) -> str | None:
    if failure.called not in ("std", "var", "mean", "sum", "min", "max", "median"):
        return None
    is_function = failure.value(failure.node.func.value) is np
    given = failure.node.args[1 if is_function else 0]
    if failure.value(given) != int(axis):
        return None
    words = f"In that place, `{failure.called}` reads `{text(given)}` as the axis to work along."
    if failure.called in ("std", "var"):
        return f"{words} `ddof` has to be given by name, as in `ddof=1`."
    if failure.called in ("min", "max"):
        return f"{words} Python's own `{failure.called}(a, b)` compares two numbers."
    return words


@explains(r"^IndexError: too many indices|^AxisError|^ValueError: No axis named")
def too_few_dimensions(failure: Failure) -> str | None:
    owner = getattr(getattr(failure.node, "func", None), "value", None)
    if owner is None or not is_array(failure.value(owner)):
        owner = failure.operands[0]
    if failure.called and not any(keyword.arg == "axis" for keyword in failure.node.keywords):
        return None
    shape = _shape(failure.value(owner))
    if not shape or failure.called in ("concatenate", "stack", "loc", "iloc"):
        return None
    return f"`{text(owner)}` has shape {shape}, which is only {counted(len(shape), 'dimension')}."


@explains(r"^TypeError: Cannot interpret '\d+' as a data type")
def shape_without_brackets(failure: Failure) -> str | None:
    if failure.called in ("zeros", "ones", "empty"):
        shape = ", ".join(map(text, failure.node.args))
        return (
            "A shape is one argument, in brackets of its own: "
            f"`{text(failure.node.func)}(({shape}))`."
        )
    return None


@explains(r"^ValueError: X has (\d+) features, but \w+ is expecting (\d+)")
def other_columns(failure: Failure, has: str, wanted: str) -> str | None:
    given = failure.node.args[0]
    if np.shape(failure.value(given))[1] == int(has):
        model = text(failure.node.func.value)
        return (
            f"`{model}` was fitted on {counted(int(wanted), 'column')}, "
            f"but `{text(given)}` has {has}."
        )
    return None


@explains(
    r"^ValueError: (?:Unknown label type: .?continuous|Classification metrics can't .*continuous)"
)
def amounts_for_classes(failure: Failure) -> str | None:
    for operand in failure.operands:
        value = failure.value(operand)
        if is_array(value) and value.ndim == 1 and value.dtype.kind == "f" and (value % 1).any():
            return f"Classes are needed here, but `{text(operand)}` holds numbers with decimals."
    return None


@explains(r"^ValueError: Input (?:\w+ )?contains NaN")
def holds_gaps(failure: Failure) -> str | None:
    for operand in failure.operands:
        value = failure.value(operand)
        if is_array(value) and (gaps := int(np.isnan(np.asarray(value, float)).sum())):
            found = counted(gaps, "missing value")
            return f"`{text(operand)}` holds {found}, which `{failure.called}` cannot work with."
    return None


def _is_mask(value: Any) -> bool:
    return is_array(value) and np.asarray(value).dtype == bool


def _shape(value: Any) -> tuple[int, ...] | None:
    return np.shape(value) if is_array(value) or type(value) in (list, tuple, range) else None
