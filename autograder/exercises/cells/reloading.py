"""Give other data to a cell that loads its own, since changing the data above it does nothing."""

import ast
import copy
import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

from autograder.sandbox.scripts import Line

LOADS_DATA = re.compile(r"(read|fetch)_\w+|load\w*|open|genfromtxt|default_rng|RandomState")
SEPARATORS = {".csv": ",", ".tsv": "\t"}  # other files may hold data where no change reaches
OTHER_DATA = "_other_data"  # the name by which the rewritten statements call `other_data`


class CannotDisturb(BaseException):
    """The experiment would prove nothing. A student's `except Exception` must not hide that."""


def each_load_disturbed(
    lines: tuple[Line, ...], loaders: Collection[str]
) -> Iterator[tuple[Line, ...]]:
    """Yield the statements once for each place that gets data, with that place disturbed.

    Two places at once might undo each other. `loaders` adds the notebook's own names for them.
    """
    names = set(loaders)

    def loads(name: str) -> bool:
        return name in names or bool(LOADS_DATA.fullmatch(name))

    for number, line in enumerate(lines):
        tree = ast.parse(line.source)
        places: list[ast.expr] = []
        for node in ast.walk(tree):
            match node:
                case ast.alias(name=name, asname=str(other)) if loads(name):
                    names.add(other)
                case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name, ctx=ast.Load()):
                    if loads(name):
                        places.append(node)
        wrapped = [(place, f"{OTHER_DATA}({ast.unparse(place)})") for place in places]
        if places and isinstance(tree.body[0], ast.Assign):
            # Change the whole value too, since a formula may add its own pattern to what was drawn.
            whole = tree.body[0].value
            wrapped.append((whole, f"{OTHER_DATA}({ast.unparse(whole)}, is_loaded=False)"))
        for place, code in wrapped:
            # deepcopy's memo makes it put the new code where this place would have been copied.
            other_tree = copy.deepcopy(tree, {id(place): ast.parse(code, mode="eval").body})
            changed = replace(line, source=ast.unparse(other_tree))
            yield (*lines[:number], changed, *lines[number + 1 :])


def other_data(change: Callable[[Any], Any], value: Any, is_loaded: bool = True) -> Any:
    """Change some data, or all that a function returns. This runs in the child."""
    if not is_loaded:
        return change(value)
    if callable(value):
        return lambda *given, **named: other_data(change, value(*given, **named))
    if isinstance(value, io.TextIOWrapper) and (sep := SEPARATORS.get(str(value.name)[-4:])):
        import pandas as pd

        with value:
            table = other_data(change, pd.read_csv(value, sep=sep))
        return io.StringIO(table.to_csv(index=False, sep=sep))
    other = change(value)
    if other is value or _has_fixed_parts(value):
        raise CannotDisturb
    return other


def _has_fixed_parts(value: Any) -> bool:
    """Tell whether a table has data in its index, dates, or numbers that were read as text."""
    if not hasattr(value, "iloc"):
        return False
    import pandas as pd

    table = pd.DataFrame(value)
    text = table.select_dtypes(exclude=["number", "bool"])  # among which dates count as numbers
    has_numbers = any(pd.to_numeric(c, errors="coerce").notna().any() for _, c in text.items())
    return has_numbers or table.index.name is not None or table.index.dtype.kind != "i"
