"""Gathers what is known of an error: the expression that failed, and the values in it."""

import ast
import builtins
import difflib
import linecache
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from types import ModuleType, TracebackType
from typing import Any

import numpy as np

from autograder.words import shorten

Rule = Callable[..., str | None]
RULES: list[tuple[str, Rule]] = []
DATA_ATTRIBUTES = {"shape", "size", "values", "T", "columns", "index", "loc", "iloc"}
HARMLESS_METHODS = {"sum", "mean", "max", "min", "std", "isna", "notna", "unique", "to_numpy"}
BUILT_IN_DATA = (int, float, bool, str, list, tuple, dict, set, range, slice, type(None))
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}


class Unknown:
    """This stands for a value that could be found only by running the student's code again."""


UNKNOWN = Unknown()


def explains(pattern: str) -> Callable[[Rule], Rule]:
    """Enter a rule for the errors that match, as in "TypeError: ...". It is given the groups."""

    def enter(rule: Rule) -> Rule:
        RULES.append((pattern, rule))
        return rule

    return enter


class Failure:
    def __init__(
        self, error: BaseException, is_own: Callable[[str], bool], notebook: Mapping[str, Any]
    ) -> None:
        self.error, self.is_own, self.notebook = error, is_own, notebook
        self.place: TracebackType | None = None  # the last one in the student's own code
        step = error.__traceback__
        while step:
            if is_own(step.tb_frame.f_code.co_filename):
                self.place = step
            step = step.tb_next

    @cached_property
    def words(self) -> str:
        return f"{type(self.error).__name__}: {str(self.error)[:2000]}"

    @property
    def is_direct(self) -> bool:
        """Tell whether the student's expression raised the error, and not code that it called."""
        return self.place is not None and self.place.tb_next is None

    @cached_property
    def variables(self) -> dict[str, Any]:
        own = self.place.tb_frame.f_locals if self.place else {}
        return {**vars(builtins), **self.notebook, **own}

    @cached_property
    def cell(self) -> ast.Module:
        name = self.place.tb_frame.f_code.co_filename if self.place else ""
        return ast.parse("".join(linecache.getlines(name)))

    @cached_property
    def path(self) -> list[Any]:
        """List the nodes from the one that failed out to the whole cell."""
        if not self.place:
            return []
        positions = self.place.tb_frame.f_code.co_positions()
        line, last_line, column, end = next(islice(positions, self.place.tb_lasti // 2, None))
        found: list[Any] = []
        for path in _paths([self.cell]):
            node = path[0]
            if (getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)) != (
                last_line,
                end,
            ):
                continue
            # In a chain of methods over several lines, Python points at the last link only.
            link = node.func if isinstance(node, ast.Call) else node
            is_link = isinstance(link, ast.Attribute) and node.lineno != line == link.end_lineno
            if (node.lineno, node.col_offset) == (line, column) or (is_link and not found):
                found = path
        return found

    @property
    def node(self) -> Any:
        return self.path[0] if self.path else None

    def around(self, kind: Any) -> Any:
        """Find the nearest node of this kind that holds the failed one."""
        return next((node for node in self.path if isinstance(node, kind)), None)

    @property
    def operands(self) -> list[ast.expr]:
        """List the expressions whose values the failed step was working on."""
        match self.node:
            case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
                return [left, right]
            case ast.Subscript(left, right) | ast.AugAssign(left, _, right):
                return [left, right]
            case ast.Call(_, arguments, keywords):
                return [*arguments, *(keyword.value for keyword in keywords)]
            case ast.Attribute(one) | ast.UnaryOp(_, one) | ast.For(_, one):
                return [one]
            case ast.Tuple(ctx=ast.Store()) if isinstance(self.path[1], ast.Assign):
                return [self.path[1].value]
            case ast.ListComp(_, [first, *_]) | ast.GeneratorExp(_, [first, *_]):
                return [first.iter]
            case ast.Name() | ast.Constant():
                return [self.node]
        return []

    @property
    def called(self) -> str:
        """Give the last name of what the failed step calls, such as `fit`."""
        match self.node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                return name
        return ""

    def source_of(self, node: ast.expr) -> ast.expr:
        """Find what a variable was set to, if just one line can have set it.

        Other nodes stay the same. A line that makes a list or a dict cannot be the source of None.
        """
        if not isinstance(node, ast.Name):
            return node
        scope = self.around(ast.FunctionDef | ast.Module)
        settings = [
            path[1]
            for path in _paths([scope])
            if (isinstance(path[0], ast.arg) and path[0].arg == node.id) or is_set(path[0], node.id)
        ]
        if self.value(node) is None:
            made = (ast.List, ast.Dict, ast.ListComp)
            settings = [s for s in settings if not isinstance(getattr(s, "value", None), made)]
        match settings:
            case [ast.Assign(value=value) as line]:
                # Outside a function, another cell may have set it.
                has_run = line in scope.body and line.lineno < node.lineno
                if has_run or isinstance(scope, ast.FunctionDef):
                    return value
        return node

    def value(self, node: ast.expr | None) -> Any:
        """Look the expression's value up, without calling any code of the student's."""
        try:
            return self._value(node)
        except Exception:
            return UNKNOWN

    def _value(self, node: ast.expr | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.variables[name]
            case ast.Attribute(owner, name):
                return _attribute(self._value(owner), name)
            case ast.Tuple(items):
                return tuple(map(self._data, items))
            case ast.List(items):
                return list(map(self._data, items))
            case ast.Slice(lower, upper, step):
                return slice(self._data(lower), self._data(upper), self._data(step))
            case ast.Subscript(owner, index):
                return self._data(owner)[self._data(index)]
            case ast.Compare(left, [sign], [right]):
                return OPERATORS[type(sign)](self._data(left), self._data(right))
            case ast.BinOp(left, ast.Mult(), right):
                factors = self._data(left), self._data(right)
                if all(map(is_number, factors)):  # a list times a number could fill the memory
                    return factors[0] * factors[1]
            case ast.BinOp(left, operation, right):
                return OPERATORS[type(operation)](self._data(left), self._data(right))
            case ast.UnaryOp(unary, operand):
                return OPERATORS[type(unary)](self._data(operand))
            case ast.Call(ast.Name("len"), [argument]) if self.variables["len"] is len:
                return len(self._data(argument))
            case ast.Call(ast.Attribute(owner, name), [], []) if name in HARMLESS_METHODS:
                return getattr(self._data(owner), name)()
        raise LookupError

    def _data(self, node: ast.expr | None) -> Any:
        value = self._value(node)
        if not is_data(value):
            raise LookupError
        return value


def _attribute(owner: Any, name: str) -> Any:
    if is_data(owner) and name in DATA_ATTRIBUTES:
        return getattr(owner, name)
    if is_pandas(owner, "DataFrame") and name in owner.columns and not hasattr(type(owner), name):
        return owner[name]
    if name in getattr(owner, "__dict__", ()):
        return vars(owner)[name]
    method = getattr(type(owner), name)
    if not callable(method) or isinstance(owner, ModuleType | type):
        raise LookupError  # a property would run code
    return getattr(owner, name)


def _paths(path: list[Any]) -> Iterator[list[Any]]:
    yield path
    for child in ast.iter_child_nodes(path[0]):
        yield from _paths([child, *path])


def is_set(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def is_data(value: Any) -> bool:
    return type(value) in BUILT_IN_DATA or package_of(type(value)) in ("numpy", "pandas")


def package_of(thing: Any) -> str:
    return str(getattr(thing, "__module__", "")).partition(".")[0]


def is_pandas(value: Any, *classes: str) -> bool:
    return package_of(type(value)) == "pandas" and type(value).__name__ in classes


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or is_pandas(value, "Series", "DataFrame")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number | np.bool_)


def text(node: ast.AST) -> str:
    return shorten(ast.unparse(node), 70)


def operand_text(node: ast.AST) -> str:
    """Write the expression so that an operator or a dot may stand beside it."""
    is_simple = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.Constant)
    return text(node) if is_simple or isinstance(node, ast.List) else f"({text(node)})"


def one_item_at_a_time(items: ast.AST) -> str:
    return (
        f"A loop over `{text(items)}` gives one item at a time, which cannot fill two names. "
        f"`enumerate({text(items)})` gives each item's position as well."
    )


def near_miss(name: str, known: Iterable[Any]) -> str | None:
    """Find the one known name of which this could be a misspelling."""
    others = {o for o in known if isinstance(o, str) and o != name and not o.startswith("_")}
    alike = [
        other for other in others if other.casefold().strip("_ ") == name.casefold().strip("_ ")
    ]
    if not alike and len(name) > 3:
        alike = [
            other
            for other in others
            if (_is_one_swap(name, other))
            or (
                difflib.SequenceMatcher(None, name, other).ratio() >= 0.85
                and abs(len(name) - len(other)) <= 1
                and _parts_match(name, other)
            )
        ]
    return alike[0] if len(alike) == 1 else None


def _is_one_swap(name: str, other: str) -> bool:
    swaps = (name[:n] + name[n + 1] + name[n] + name[n + 2 :] for n in range(len(name) - 1))
    return other in swaps


def _parts_match(name: str, other: str) -> bool:
    """Tell a misspelling from a sibling: `y_train` is no slip for `X_train`, nor `a2` for `a1`."""
    if name.rstrip("0123456789") == other.rstrip("0123456789"):
        return False
    differing = set(name.split("_")) ^ set(other.split("_"))
    return name.replace("_", "") == other.replace("_", "") or all(len(p) > 2 for p in differing)
