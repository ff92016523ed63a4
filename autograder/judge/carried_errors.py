"""One mistake costs once: a part that failed is judged again with earlier functions corrected."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from autograder.exercises.parts import Part, Verdict
from autograder.notebook.statements import bound_by, read_by
from autograder.result import Outcome
from autograder.sandbox.session import Code, Corrections

from .corrections import serving
from .judging import BestVerdict, Markable
from .notebook_run import NotebookRun
from .part_checks import judge_in

References = Mapping[str, Callable[..., Any]]


def verdicts_with_corrections(
    run: NotebookRun,
    parts: Sequence[Part],
    best_verdicts: Mapping[Markable, BestVerdict],
    known_wrong: Set[Part],
) -> dict[Markable, Verdict]:
    """Return the verdict of every part, once no part pays for a mistake in an earlier one.

    The parts in `known_wrong` lost marks, though they may pass the cases that this run has.
    """
    verdicts = {key: each.verdict for key, each in best_verdicts.items()}
    unreliable: dict[str, Callable[..., Any]] = {}  # by name, the reference to use instead
    at_fault: set[str] = set()  # the functions that are wrong even when judged with corrections
    unusual: set[str] = set()  # those that are right, but return another type than the reference
    passing_on: set[str] = set()  # those that went wrong only by calling a wrong function
    lost: set[str] = set()  # the names whose marks are lost
    for part in parts:
        was_right = verdicts[part].is_right
        needed = [] if was_right else sorted(_needs(run, part) & unreliable.keys() - {part.label})
        if best_verdicts[part].typed is not ... and not _needs(run, part) & (at_fault | unusual):
            verdicts[part] = _only_reading(run, part, best_verdicts, unreliable)
        elif needed and not part.is_open_ended:
            blamed = [name for name in needed if name in at_fault]
            tries = [
                {name: unreliable[name] for name in names}
                for names in _what_to_correct(needed, passing_on | unusual)
            ]
            verdicts[part] = corrected_verdict(
                run, part, best_verdicts[part], tries, blamed, unusual
            )
        helped = None if verdicts[part].is_right else part.after_corrected_fit()
        if helped:
            verdicts[part] = _after_corrected_fit(
                run, helped, verdicts[part], best_verdicts[part].best_at
            )
        if verdicts[part].slips:
            verdicts[part] = part.with_blame(verdicts[part], lost)
        if not verdicts[part].is_right:
            lost.update(verdicts[part].lost or part.names)
        stand_in = part.stand_in()
        # The prompt allows another type of result, so that costs nothing.
        is_unusual = best_verdicts[part].verdict.other_form
        if stand_in and (
            not was_right
            or part in known_wrong
            or is_unusual
            or _was_not_always_right(run, part, best_verdicts[part])
        ):
            unreliable[part.label] = stand_in
            if is_unusual and was_right:
                unusual.add(part.label)
            if part in known_wrong or not verdicts[part].is_right:
                at_fault.add(part.label)
            elif not was_right:
                passing_on.add(part.label)
    return verdicts


def _what_to_correct(needed: list[str], right: Set[str]) -> list[list[str]]:
    """Keep the student's right functions at first, since their callers may rely on any extras.

    Those may be another method, a keyword, or a list in place of an array.
    """
    fewest = [name for name in needed if name not in right]
    return [fewest, needed] if fewest and fewest != needed else [needed]


def corrected_verdict(
    run: NotebookRun,
    part: Part,
    own: BestVerdict,
    tries: Sequence[References],
    at_fault: list[str],
    unusual: set[str],
) -> Verdict:
    """Judge the part beside each set of references, and return the best verdict, or its own."""
    best = own.verdict
    ends = dict.fromkeys([own.best_at, own.first_at, own.last_at])
    for end, references in product(ends, tries):
        history = history_for(run, part, references, end)
        verdict, used = _try(run, part, references, history, own_form=False)
        # A new failure may come from how the corrected function is called, or what it returns.
        if used and _broke(verdict) and verdict.message not in best.message:
            verdict, used = _try(run, part, references, history, own_form=True)
        elif used and verdict.lost:  # a cell's verdict does not show whether a statement failed
            again = _try(run, part, references, history, own_form=True)
            verdict, used = max((verdict, used), again, key=lambda tried: tried[0].share)
        gain = verdict.share - best.share
        misfit = _broke(verdict) and not _broke(best)
        if used and (gain > 0 or (gain == 0 and at_fault and not misfit)):
            # Name the function at fault, not one in between that kept its own marks.
            behind = [name for name in at_fault if name in run.dependencies.of(used)]
            blamed = " and ".join(f"`{name}`" for name in behind or used)
            note = (
                f"`{part.label}` was judged with a corrected {blamed}, "
                "so that the earlier mistake costs you only once."
            )
            if not at_fault and all(name in unusual for name in used):
                note = (
                    f"Your {blamed} is right, but this code cannot use the type that it returns. "
                    "It was judged with ours, so that this costs you nothing."
                )
            # Other cells call the corrected functions too, so `used` does not show that this did.
            best = replace(verdict, correction=note if _differs(verdict, own.verdict) else "")
        if best.is_right:
            break
    return best


def _only_reading(
    run: NotebookRun, part: Part, best: Mapping[Markable, BestVerdict], unreliable: References
) -> Verdict:
    """Judge a typed value whose functions lost no marks, so that a retry would be a free guess.

    If one of them was mended further down, the value that the mended one gives counts instead.
    """
    own, needed = best[part], _needs(run, part) & unreliable.keys()
    mended = {
        other.label: unreliable[other.label]
        for other, judged in best.items()
        if isinstance(other, Part) and other.label in needed and judged.best_at > own.best_at
    }
    if not mended:
        return own.verdict
    history = history_for(run, part, mended, own.best_at)
    verdict, used = _try(run, part, mended, history, own_form=False)
    return verdict if used and not _broke(verdict) else own.verdict


def _after_corrected_fit(run: NotebookRun, helped: Part, verdict: Verdict, end: int) -> Verdict:
    """Judge a class again, lent what a right `fit` learns, and return the better verdict.

    It runs in a child of its own, which cannot keep what it is shown for a later try.
    """
    if verdict.outcome == Outcome.UNANSWERED:
        return verdict
    with run.session.another(history_for(run, helped, {}, end), None) as session:
        better = judge_in(session, helped)
    if better.share <= verdict.share:
        return verdict
    note = (
        "Its other methods were judged after a corrected `fit`, so that this costs you only once."
    )
    # The first verdict explains what is wrong with `fit`, and the better one has the progress.
    explanation = "\n".join(filter(None, [verdict.explanation, verdict.correction, note]))
    return replace(
        better, mistake=verdict.mistake, explanation=explanation, unexplained=verdict.unexplained
    )


def _try(
    run: NotebookRun, part: Part, references: References, history: list[Code], own_form: bool
) -> tuple[Verdict, list[str]]:
    """Judge the part in a fresh child. Also return which corrected functions were called."""
    connect = partial(serving, references, run.session.limits)
    with run.session.another(history, Corrections(list(references), connect, own_form)) as session:
        verdict = judge_in(session, part)
    return verdict, [name for name in references if name in session.notes["corrected"]]


def _differs(one: Verdict, other: Verdict) -> bool:
    return (one.share, one.message, one.behaviour) != (other.share, other.message, other.behaviour)


def _broke(verdict: Verdict) -> bool:
    return verdict.outcome in (Outcome.ERROR, Outcome.TIMEOUT, Outcome.UNANSWERED)


def history_for(run: NotebookRun, part: Part, wrong: References, end: int) -> list[Code]:
    """List what a fresh child must run, to be as the notebook was after `end` cells."""
    needed, history = _needs(run, part), list[Code]()
    for done in run.executed[:end]:
        source = done.code.source
        history += done.salvaged
        # Perhaps it was stopped only because it called a wrong function.
        if not done.ran.stopped or (bound_by(source) & needed and read_by(source) & wrong.keys()):
            history.append(done.code)
    return history


def _needs(run: NotebookRun, part: Part) -> set[str]:
    """Return the names that the part's answer depends on.

    A cell that was stopped loses its results, so they depend on all that it calls.
    """
    names = set(part.names)
    for done in run.executed:
        if done.ran.stopped and bound_by(done.code.source) & set(part.names):
            names |= read_by(done.code.source)
    return run.dependencies.of(names)


def _was_not_always_right(run: NotebookRun, part: Part, best: BestVerdict) -> bool:
    """Tell whether other cells may have run with something else under this answer's name.

    That happens if it was mended later, or if its name was used again.
    """
    later = (done.code.source for done in run.executed[best.best_at :] if done.step.own)
    return best.best_at > best.first_at or any(part.label in bound_by(text) for text in later)
