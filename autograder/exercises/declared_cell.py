"""A cell is declared as a function from the variables above it to those that it leaves."""

import ast
import inspect
from collections.abc import Callable
from typing import Any

from autograder.student.values import Rules

from .cells.script_cell import ScriptCell
from .code import definition_of
from .declared_code import DeclaredAnswer, ParentExercise
from .leaks.held_out import require_form

CELL_OPTIONS = ("tolerance", "ordered", "ignore_index", "without", "dtypes", "held_out")


class DeclaredCell(DeclaredAnswer):
    def __init__(self, exercise: ParentExercise, reference: Any, options: dict[str, Any]) -> None:
        super().__init__(exercise, reference, options, CELL_OPTIONS)
        held_out = options.get("held_out", ())
        require_form(held_out, self.__name__)
        compared = {n: v for n, v in options.items() if n not in ("without", "held_out")}
        rules = Rules(**compared, reveal=False)
        self.part = ScriptCell(_names_returned(reference), reference, self.known, rules, 1)
        self.part.title = exercise.title
        self.part.method = self.method
        self.part.held_out = held_out

    def start(self, code: Callable[..., Any]) -> Callable[..., Any]:
        """Hand students the body of this function to edit, in place of an empty cell."""
        self.part.start = code
        return code

    def notes_for_the_author(self) -> list[str]:
        return [
            f"`{name}` stays the same when the data above its cell changes, so a student who types "
            "its value in earns the marks. Ask for a result that depends on the data's values in "
            "its place, or for a function, which is tried on other inputs."
            for name in self.part.may_be_typed_in()
        ]


def _names_returned(reference: Any) -> list[str]:
    if inspect.isfunction(reference):
        match definition_of(reference).tree:
            case ast.FunctionDef(body=[*_, ast.Return(value=ast.expr() as value)]):
                items = value.elts if isinstance(value, ast.Tuple) else [value]
                names = [item.id for item in items if isinstance(item, ast.Name)]
                if names and len(set(names)) == len(items):
                    return names
    raise ValueError(
        f"`{reference.__name__}` must end by returning the variables that the cell leaves, "
        "by name, as in `return X_train, X_test`"
    )
