"""Plays a student who builds a lookup table from feedback, over many uploads.

The student learns each input that feedback names, and each that the child behind the feedback is
given, since their code can raise those. They are granted the right result for all that they learn.
"""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.exercises.assignment import Assignment
from autograder.exercises.functions import Function
from autograder.exercises.kept_back import are_same_inputs
from autograder.exercises.told import told
from autograder.exercises.workspace import Namespace, try_here
from autograder.sandbox.outcomes import Call, Called, Raised

MOST_UPLOADS = 100  # an input that holds a random generator looks new in every upload
NOT_IN_THE_TABLE = Raised("KeyError", "this input is not in the table")


def beaten_by_a_table(assignment: Assignment) -> Iterator[str]:
    """Yield a problem for each function whose full marks a lookup table earns."""
    for exercise in assignment.exercises:
        for part in exercise.parts:
            if isinstance(part, Function) and table_earns_full_marks(part):
                yield (
                    f"{exercise.id}: a lookup table that is built from feedback earns the full "
                    f"marks of `{part.label}`. Add a hidden case with an input and a result of its "
                    "own, which can then be kept back."
                )


def table_earns_full_marks(part: Function) -> bool:
    if not any(case.arguments for case in part.cases):
        return False  # there is nothing to look up, so to give the result is to answer
    table = Table(part)
    for _ in range(MOST_UPLOADS):
        if (marked := part.judge(table)).is_right:
            return True
        table.asked.clear()  # what the marking child saw stays there
        feedback = told(part, marked, part.for_feedback(marked).judge(table)).message
        named = [case for case in part.cases if part.describe(case) in feedback]
        if not table.learn([*table.asked, *(case.arguments for case in named)]):
            break
    return any(_passes_with(part, table, guess) for guess in table.results())


def _passes_with(part: Function, table: "Table", guess: Called) -> bool:
    """Tell whether the table passes if it gives this result for each input that it lacks."""
    table.guess = guess
    results = (part.try_answer(table, [case])[0] for case in reversed(part.cases))
    try:
        return not any(map(part.fault, results, reversed(part.cases)))
    except Exception:  # an author's `verify` need not cope with the result of another case
        return False


class Table(Namespace):
    """This workspace has an answer that is right on the inputs which it has learnt, and no more."""

    def __init__(self, part: Function) -> None:
        super().__init__({part.label: self._called_by_use})
        self._reference = part.reference
        self._learnt: list[Sequence[Any]] = []
        self._results: dict[tuple[int, int], tuple[Call, Called]] = {}  # the calls keep their ids
        self.asked: list[Sequence[Any]] = []
        self.guess: Called = NOT_IN_THE_TABLE
        self.learn([case.arguments for case in part.cases if case.is_example])

    def learn(self, inputs: Sequence[Sequence[Any]]) -> bool:
        """Add the inputs, and tell whether any of them was new."""
        count = len(self._learnt)
        for arguments in inputs:
            if not self._knows(arguments):
                self._learnt.append(arguments)
        return len(self._learnt) > count

    def results(self) -> list[Called]:
        return [result for _, result in self._results.values()]

    def call_each(self, name: str, calls: Sequence[Call], watch: bool = False) -> list[Called]:
        self.asked += [arguments for arguments, _ in calls]
        return [self._right_result(call) if self._knows(call[0]) else self.guess for call in calls]

    def _called_by_use(self, *arguments: Any, **keywords: Any) -> Any:
        given = [*arguments, *keywords.values()]
        self.asked.append(copy.deepcopy(given))
        # What an object is asked later is out of sight here, so no table is made of a class.
        if isinstance(self._reference, type) or not self._knows(given):
            raise NOT_IN_THE_TABLE
        return self._reference(*arguments, **keywords)

    def _knows(self, arguments: Sequence[Any]) -> bool:
        return any(are_same_inputs(arguments, known) for known in self._learnt)

    def _right_result(self, call: Call) -> Called:
        key = id(call[0]), id(call[1])
        if key not in self._results:
            self._results[key] = call, try_here(self._reference, *call)
        return self._results[key][1]
