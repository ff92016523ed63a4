"""Find a keyword argument of the reference that a wrong cell leaves out. No mark rests on it."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from autograder.errors import Held
from autograder.exercises.code import definition_of
from autograder.exercises.known import Mistake
from autograder.limits import Limits
from autograder.sandbox.forks import within_limits

from .likeness import acts_like_everywhere
from .our_cells import Code, OurCells
from .students_cell import StudentsCell

OMITTED = (
    "Your code gives what comes out when the argument `{}=` is left out. "
    "Look up what it does, and reread the question."
)
# The keywords of these calls are names that the author chose, so there is nothing to look up.
TAKE_ANY_NAME = {"assign", "agg", "aggregate", "dict", "update", "format"}


class Omissions:
    def __init__(self, ours: OurCells) -> None:
        self._ours = ours
        self._finishes: dict[Code, bool] = {}

    def made_by(self, cell: StudentsCell, lost: Sequence[str]) -> Mistake | None:
        """Return the omission that explains every lost variable, if there is one."""
        ours = self._ours
        if any(cell.run_in(ours.own, name).failed for name in lost):
            return None  # a statement that stops with an error only looks like one that does less
        for mistake in self._mistakes:
            if (
                self._can_run(mistake.answer, cell.session.limits)
                and ours.spoiled_by(mistake.answer, [ours.own]) == list(lost)
                and acts_like_everywhere(ours, cell, mistake.answer, follows_loads=True)
            ):
                return mistake
        return None

    @cached_property
    def _mistakes(self) -> list[Mistake]:
        versions = _each_keyword_omitted(self._ours.reference)
        return [Mistake(f"without-{word}", OMITTED.format(word), code) for word, code in versions]

    def _can_run(self, code: Code, limits: Limits) -> bool:
        """Try it in a fork first, since the argument may be all that makes the work end."""
        ours = self._ours
        if code not in self._finishes:
            with suppress(Held):  # advice is never worth holding a submission for
                finishes = within_limits(lambda: bool(ours.run_once(code, ours.own)), limits)
                self._finishes[code] = bool(finishes)
        return self._finishes.get(code, False)


def _each_keyword_omitted(reference: Code) -> Iterator[tuple[str, Code]]:
    """Yield each keyword of the reference, with the cell that passes it to no call."""
    definition = definition_of(reference)
    keywords = (k.arg for call in _calls_in(definition.tree) for k in call.keywords if k.arg)
    for keyword in dict.fromkeys(keywords):
        tree, made = definition.tree, dict[str, Any]()
        for call in _calls_in(tree):
            call.keywords = [each for each in call.keywords if each.arg != keyword]
        exec(f"from __future__ import annotations\n{ast.unparse(tree)}", definition.names, made)
        yield keyword, made[tree.name]


def _calls_in(tree: ast.AST) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [c for c in calls if ast.unparse(c.func).rpartition(".")[2] not in TAKE_ANY_NAME]
