"""List the diagnosers in order of certainty. The first to find a cause is the only one heard.

None of them runs the reference, or says anything about its code.
"""

import ast
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType

from autograder.exercises.parts import Unexplained, Verdict
from autograder.exercises.tried_on_cases import TriedOnCases
from autograder.exercises.typed import Number, Value
from autograder.sandbox.outcomes import Raised
from autograder.student.probes import UnusedParameters

from .evidence import Cause, OwnCode, Trial, WrongFunction
from .formulas import formula_for_one_number
from .repairs import one_small_repair
from .shapes import pattern_in


def returns_nothing(answer: WrongFunction) -> Cause | None:
    if answer.trials and all(trial.got is None for trial in answer.trials):
        return Cause("no-return", "Your function returns nothing. Is a `return` missing?")
    return None


def ignores_an_argument(answer: WrongFunction) -> Cause | None:
    reference = answer.part.reference
    if not (answer.code and isinstance(reference, FunctionType)):
        return None
    definitions = (
        node for node in reversed(answer.code.tree.body) if isinstance(node, ast.FunctionDef)
    )
    own = next((node for node in definitions if node.name == answer.part.label), None)
    if own is None:
        return None
    used = {node.id for node in ast.walk(own) if isinstance(node, ast.Name)}
    if used & {"locals", "vars", "eval"}:
        return None
    spare = {place for place, _ in UnusedParameters().run(reference)}
    parameters = [*own.args.posonlyargs, *own.args.args][: reference.__code__.co_argcount]
    for place, parameter in enumerate(parameters):
        if parameter.arg not in used and place not in spare:
            words = f"Your function never uses its argument `{parameter.arg[:60]}`, but it should."
            return Cause("argument-ignored", words)
    return None


def is_told_by_its_check(answer: WrongFunction) -> Cause | None:
    """Some checks name the cause in their own message, which then needs only its id."""
    ids = {getattr(fault, "mistake", None) for fault in answer.faults.values()}
    id = ids.pop() if len(ids) == 1 and not answer.part.verify else None
    return Cause(id, "") if id else None


def follows_a_pattern(answer: WrongFunction) -> Cause | None:
    return pattern_in(answer.trials, answer.part.rules) if answer.trials else None


DIAGNOSERS: list[Callable[[WrongFunction], Cause | None]] = [
    returns_nothing,
    ignores_an_argument,
    is_told_by_its_check,
    follows_a_pattern,
    one_small_repair,
]


def with_cause(verdict: Verdict, code: OwnCode | None = None) -> Verdict:
    """Put the cause, if one is found, above what the verdict already says."""
    cause = _cause_of(verdict.unexplained, code) if verdict.unexplained else None
    if cause is None:
        return verdict
    explanation = f"{cause.words}\n{verdict.explanation}".strip()
    return replace(verdict, mistake=cause.id, explanation=explanation)


def _cause_of(wrong: Unexplained, code: OwnCode | None) -> Cause | None:
    part = wrong.part
    if isinstance(part, Number):
        return formula_for_one_number(wrong.gave, part)
    if isinstance(part, Value) and wrong.gave is not None:
        return pattern_in([Trial((), wrong.gave, part.expected, failed=True)], part.rules)
    if not isinstance(part, TriedOnCases):
        return None
    answer = WrongFunction(part, wrong.gave, code)
    if isinstance(next(iter(answer.faults.values())), Raised):
        return None  # the error and its line say more than could be inferred here
    return next(filter(None, (diagnoser(answer) for diagnoser in DIAGNOSERS)), None)
