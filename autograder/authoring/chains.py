"""Builds notebooks in which later right answers call an earlier one, in each of its forms."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from autograder.exercises.assignment import Assignment, Exercise
from autograder.exercises.code import definition_of
from autograder.exercises.parts import Part
from autograder.loading.standalone import function_source
from autograder.loading.synthetic import answer_texts
from autograder.notebook.handout import Slot

FORMS = ("list", "tuple", "array", "Fraction")


def in_form(function: Callable[..., Any], form: str) -> Callable[..., Any]:
    """Wrap `function` so that its result comes back in another form, such as a tuple for a list.

    `Chain.texts` copies the source of this function into the notebook.
    """

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            if form == "array" and all(map(np.isscalar, value)):
                return np.array(value)
            members = [changed(member) for member in value]
            return members if form == "list" else tuple(members)
        if form == "Fraction":
            return Fraction(value) if isinstance(value, float) and np.isfinite(value) else value
        if isinstance(value, list | np.ndarray):
            items = np.asarray(value)
            return {"list": items.tolist(), "tuple": tuple(items.tolist()), "array": items}[form]
        return value

    return lambda *arguments, **keywords: changed(function(*arguments, **keywords))


@dataclass(frozen=True)
class Chain:
    assignment: Assignment
    exercise: Exercise
    part: Part
    answer: Any
    form: str | None
    callers: dict[Part, Any]

    @property
    def name(self) -> str:
        article = "an" if self.form == "array" else "a"
        first = f"`{self.answer.__name__}`"
        if self.form:
            first += f" giving {article} {self.form}"
        later = ", ".join(f"`{answer.__name__}`" for answer in self.callers.values())
        return f"{self.exercise.id}: the right answer {first}, called by {later},"

    def texts(self) -> dict[Slot, str]:
        texts = answer_texts(self.assignment, {self.part: self.answer} | self.callers)
        if self.form and self.exercise.answer:
            name = self.part.label
            code = function_source(in_form, "_in_form", set())
            # It runs as a module of ours, so that its loops count against no rule of the exercise.
            ours = f"_ours = {{'__name__': 'autograder'}}\nexec({code!r}, _ours)"
            wrapped = f"{name} = _ours['_in_form']({name}, {self.form!r})"
            texts[self.exercise.answer] += f"\n{ours}\n{wrapped}"
        return texts


def chained_answers(assignment: Assignment) -> Iterator[Chain]:
    """Yield each right answer together with the later answers that call it.

    Right answers give equal results, so each form of a result is tried on the reference alone.
    """
    parts = [(e, part) for e in assignment.exercises for part in e.parts if part.reference]
    for place, (exercise, part) in enumerate(parts):
        later = {other: _callers_of(part, other) for _, other in parts[place + 1 :]}
        if not any(later.values()) or not part.stand_in():
            continue
        answers: list[tuple[Any, str | None]] = [(each, None) for each in part.known.alternatives]
        if not isinstance(part.reference, type):
            answers += [(part.reference, form) for form in FORMS if _is_new_and_right(part, form)]
        for turn in range(max(map(len, later.values()))):
            callers = {other: found[turn] for other, found in later.items() if turn < len(found)}
            for answer, form in answers:
                yield Chain(assignment, exercise, part, answer, form, callers)


def _callers_of(part: Part, later: Part) -> list[Any]:
    def calls(answer: Any) -> bool:
        names = ast.walk(definition_of(answer).tree)
        return any(isinstance(node, ast.Name) and node.id == part.label for node in names)

    return list(filter(calls, [later.reference, *later.known.alternatives]))


@cache
def _is_new_and_right(part: Any, form: str) -> bool:
    answer, case = in_form(part.reference, form), part.cases[0]
    forms = {getattr(part.try_ours(code, case), "form", "") for code in (answer, part.reference)}
    return len(forms) > 1 and part.accepts(answer)
