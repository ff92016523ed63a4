"""One mistake costs once: a part that failed is judged again with earlier functions corrected."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from autograder.exercises.functions import Function
from autograder.exercises.parts import Part, Verdict
from autograder.notebook.statements import bound_by, read_by
from autograder.sandbox.session import Code, Corrections

from .corrections import serving
from .notebook_run import Marking, judge_in

Wrongs = Mapping[str, Function]


def charge_mistakes_once(marking: Marking) -> None:
    wrong: dict[str, Function] = {}
    for part in marking.parts:
        is_right = marking.is_right(part)
        if not is_right and wrong and (needed := _needs(marking, part) & wrong.keys()):
            judge_corrected(marking, part, {name: wrong[name] for name in sorted(needed)})
        # Even one that is right once corrected: left alone, it would still give wrong results.
        if isinstance(part, Function) and (not is_right or _was_not_always_right(marking, part)):
            wrong[part.label] = part


def judge_corrected(marking: Marking, part: Part, wrong: Wrongs) -> None:
    judged = marking.judged[part]
    at_fault = [name for name, function in wrong.items() if not marking.is_right(function)]
    for end in dict.fromkeys([judged.best_at, judged.first_at, judged.last_at]):
        history = _history(marking, part, wrong, end)
        verdict, used = _try(marking, part, wrong, history, own_form=False)
        # A new failure may come from how the corrected function is called, or what it returns.
        if used and _broke(verdict) and verdict.message not in judged.verdict.message:
            verdict, used = _try(marking, part, wrong, history, own_form=True)
        gain = verdict.share - judged.verdict.share
        misfit = _broke(verdict) and not _broke(judged.verdict)
        if used and (gain > 0 or (gain == 0 and at_fault and not misfit)):
            # Name the function at fault, not one in between that kept its own marks.
            blamed = " and ".join(f"`{name}`" for name in at_fault or used)
            note = (
                f"This was judged with a corrected {blamed}, "
                "so that the earlier mistake costs you only once."
            )
            judged.verdict = replace(verdict, message=f"{verdict.message}\n{note}".strip())
        if marking.is_right(part):
            return


def _try(
    marking: Marking, part: Part, wrong: Wrongs, history: list[Code], own_form: bool
) -> tuple[Verdict, list[str]]:
    """The verdict, and which corrected functions were called."""
    references = {name: function.reference for name, function in wrong.items()}
    corrections = Corrections(list(wrong), partial(serving, references, marking.limits), own_form)
    with marking.new_session(history, corrections) as session:
        verdict = judge_in(session, part)
    return verdict, [name for name in wrong if name in session.notes["corrected"]]


def _broke(verdict: Verdict) -> bool:
    return verdict.outcome in ("error", "timeout", "unanswered")


def _history(marking: Marking, part: Part, wrong: Wrongs, end: int) -> list[Code]:
    needed, history = _needs(marking, part), list[Code]()
    for done in marking.executed[:end]:
        source = done.code.source
        history += done.salvaged
        # Perhaps it was stopped only because it called a wrong function.
        if not done.ran.stopped or (bound_by(source) & needed and read_by(source) & wrong.keys()):
            history.append(done.code)
    return history


def _needs(marking: Marking, part: Part) -> set[str]:
    """A cell that was stopped loses its results, so they depend on all that it calls."""
    names = set(part.names)
    for done in marking.executed:
        if done.ran.stopped and bound_by(done.code.source) & set(part.names):
            names |= read_by(done.code.source)
    return marking.reach.of(names)


def _was_not_always_right(marking: Marking, part: Function) -> bool:
    """If it was mended later, or its name reused, other cells ran with something else."""
    judged = marking.judged[part]
    later = (done.code.source for done in marking.executed[judged.best_at :] if done.step.own)
    return judged.best_at > judged.first_at or any(part.label in bound_by(text) for text in later)
