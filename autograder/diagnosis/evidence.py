"""This is all that a diagnoser may go by, and what it gives back."""

import ast
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from autograder.exercises.known import Case
from autograder.exercises.tried_on_cases import Fault, TriedOnCases
from autograder.exercises.workspace import Workspace
from autograder.sandbox.outcomes import Called, QuotedLine, Returned
from autograder.words import shorten


class Cause(NamedTuple):
    """A cause is only words and an id to count them by, so it cannot hold a mark."""

    id: str
    words: str
    replaces: str = ""  # what the verdict says that would only distract from this cause


@dataclass(frozen=True)
class OwnCode:
    """This is the cell in which the student defined the answer."""

    label: str
    source: str
    tree: ast.Module  # of only the definitions that the answer needs
    # It opens a limited child in which to try edits. It is None where none should be tried.
    open_child: Callable[[], AbstractContextManager[Workspace]] | None

    def quoted(self, line: int) -> str:
        text = shorten(self.source.split("\n")[line - 1].strip(), 200)
        return str(QuotedLine(self.label, line, text))

    def function(self, name: str) -> ast.FunctionDef | None:
        definitions = (n for n in reversed(self.tree.body) if isinstance(n, ast.FunctionDef))
        return next((node for node in definitions if node.name == name), None)

    def returned_by(self, name: str) -> list[ast.expr]:
        """List the values of the `return` statements inside that function."""
        own = self.function(name)
        nodes = ast.walk(own) if own else ()
        return [node.value for node in nodes if isinstance(node, ast.Return) and node.value]


@dataclass(frozen=True)
class Trial:
    arguments: tuple[Any, ...]
    got: Any
    expected: Any
    failed: bool


@dataclass(frozen=True)
class WrongFunction:
    part: TriedOnCases
    results: Mapping[Case, Called]
    code: OwnCode | None

    @cached_property
    def faults(self) -> dict[Case, Fault]:
        found = {case: self.part.fault(got, case) for case, got in self.results.items()}
        return {case: fault for case, fault in found.items() if fault}

    @cached_property
    def trials(self) -> list[Trial]:
        """Pair its results with the right ones. The list is empty if they cannot be compared."""
        if self.part.verify:  # the reference's result is then only one of the right ones
            return []
        trials = []
        for case, result in self.results.items():
            if isinstance(result, Returned):
                got, expected = map(case.probe.values_in, (result.value, self.part.expected[case]))
                trials.append(Trial(case.arguments, got, expected, case in self.faults))
            if case in self.faults and not (
                isinstance(result, Returned) and case.probe.gives_values
            ):
                return []
        return trials
