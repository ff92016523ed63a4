"""List the diagnosers in order of certainty. The first to find a cause is the only one heard.

None of them runs the reference, or says anything about its code.
"""

import ast
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType

from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.parts import Unexplained, Verdict
from autograder.exercises.tried_on_cases import TriedOnCases
from autograder.exercises.typed import Number, Value
from autograder.sandbox.outcomes import Raised, Returned
from autograder.student.probes import UnusedParameters
from autograder.student.values.scalars import ASKS_FOR_A_VALUE

from .brackets import misplaced_brackets
from .evidence import Cause, OwnCode, Trial, WrongFunction
from .formulas import formula_for_a_variable, formula_for_one_number
from .repairs import one_small_repair
from .shapes import pattern_in

IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "update", "shuffle", "fill")


def returns_nothing(answer: WrongFunction) -> Cause | None:
    part, code = answer.part, answer.code
    # Where several results are right there are no trials, but None is still None.
    values = [trial.got for trial in answer.trials] or [
        got.value if isinstance(got, Returned) else got for got in answer.results.values()
    ]
    if any(value is not None for value in values) or not part.is_called_directly:
        return None
    if all(right is None for right in part.expected.values()):
        return None
    words = "Your function gives back None on every input that we tried."
    if not (code and (own := code.function(part.label))):
        return Cause("no-return", words)
    returned = code.returned_by(part.label)
    if not returned:
        words = "Your function has no `return` with a value, so it gives back None."
        if any(isinstance(node, ast.Name) and node.id == "print" for node in ast.walk(own)):
            words += " `print` only shows a value."
    elif len(returned) == 1:
        words = _why_none(_last_value(returned[0], own)) or words
    return Cause("no-return", words, replaces=ASKS_FOR_A_VALUE)


def _last_value(value: ast.expr, own: ast.FunctionDef) -> ast.expr:
    """Follow a name to what the line just above the function's last gives it, if it does."""
    match own.body[-2:]:
        case [ast.Assign([target], given), _] if ast.unparse(target) == ast.unparse(value):
            return given
    return value


def _why_none(value: ast.expr) -> str:
    match value:
        case ast.Call(func=ast.Name(id="print")):
            return "`print` only shows a value, and gives back None. Return the value itself."
        case ast.Call(func=ast.Attribute(attr=name), keywords=keywords):
            if name in IN_PLACE or "inplace=True" in map(ast.unparse, keywords):
                return (
                    f"Here `{name[:60]}` makes its change in place, and gives back None. "
                    "Call it on a line of its own, and then return what it changed."
                )
    return ""


def ignores_an_argument(answer: WrongFunction) -> Cause | None:
    reference = answer.part.reference
    if not (answer.code and isinstance(reference, FunctionType)):
        return None
    own = answer.code.function(answer.part.label)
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
            # A model lacks a step because the argument was ignored. Typing it in is no cure.
            fault = next(iter(answer.faults.values()))
            lacks_a_step = getattr(fault, "mistake", None) == "step-missing"
            return Cause("argument-ignored", words, replaces=str(fault) if lacks_a_step else "")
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
    explanation = f"{cause.words}\n{verdict.explanation.replace(cause.replaces, '')}".strip()
    return replace(verdict, mistake=cause.id, explanation=explanation)


def _cause_of(wrong: Unexplained, code: OwnCode | None) -> Cause | None:
    part = wrong.part
    if isinstance(part, Number):
        brackets = misplaced_brackets(wrong.gave, part, code) if code else None
        return brackets or formula_for_one_number(wrong.gave, part)
    if isinstance(part, ScriptCell):
        return formula_for_a_variable(wrong.gave, part.ours.expected(part.ours.own))
    if isinstance(part, Value) and wrong.gave is not None:
        return pattern_in([Trial((), wrong.gave, part.expected, failed=True)], part.rules)
    if not isinstance(part, TriedOnCases):
        return None
    answer = WrongFunction(part, wrong.gave, code)
    if isinstance(next(iter(answer.faults.values())), Raised):
        return None  # the error and its line say more than could be inferred here
    return next(filter(None, (diagnoser(answer) for diagnoser in DIAGNOSERS)), None)
