"""Put into words what is wrong with a cell's variables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autograder.exercises.leaks.experiment import LEAK
from autograder.exercises.parts import Verdict
from autograder.student.values import Wrong
from autograder.words import listed

from .our_cells import OurCells
from .results import Results, other_rows, require_equal

MUST_BE_COMPUTED = (
    "{} must be computed from the data. Your code gives the same result when the data changes, "
    "as a value that was typed in does."
)


def problems_with(ours: OurCells, left: Results, lost: Sequence[str]) -> str:
    expected = ours.expected(ours.own)
    rows = {n: words for n in lost if (words := other_rows(n, left[n], expected[n]))}
    if ours.rules.ignore_index:
        rows = {n: words for n, words in rows.items() if len(left[n]) != len(expected[n])}
    problems = list(rows.values())[:1]
    if others := list(rows)[1:]:
        problems.append(f"Check the rows of {listed(others)} too.")
    problems += [_problem(ours, name, left[name]) for name in lost if name not in rows]
    return "\n".join(problems)


def _problem(ours: OurCells, name: str, value: Any) -> str:
    if value is ...:
        return no_value([name])
    try:
        require_equal(ours.readings[name], value, ours.expected(ours.own)[name], ours.rules)
    except Wrong as wrong:
        return str(wrong)
    return f"`{name}` was not right when it was marked. Does it depend on chance?"


def with_leak(verdict: Verdict, leak: str) -> Verdict:
    """Add the leak, after any plainer cause. Its words are all ours, so feedback may show them."""
    lines = [f"{leak} A leak costs the whole cell."]
    if verdict.mistake:
        lines.insert(0, verdict.explanation)
    return replace(verdict, mistake=verdict.mistake or LEAK, explanation="\n".join(lines))


def no_value(names: Sequence[str]) -> str:
    return f"Your code leaves no value in {listed(names)}."
