"""Point to the place in a wrong answer where one small edit would make it right."""

import ast
from functools import partial
from itertools import islice

from autograder.exercises.behaviour import behaviour
from autograder.exercises.known import Case
from autograder.exercises.tried_on_cases import TriedOnCases
from autograder.exercises.workspace import Workspace
from autograder.sandbox.edited import Edited
from autograder.sandbox.outcomes import Called, Raised, Stopped
from autograder.student.values import plain
from autograder.words import shorten

from .edits import Edit, edited_versions
from .evidence import Cause, OwnCode, WrongFunction

MOST_EDITS = 600
MOST_LINES = 3  # to point to; more would not narrow the student's search
ONE_CHANGE = "You are close: one small change makes your code right on every input that we tried."
FEWEST_FOR_LABELS = 8  # cases; with fewer, some edit gets each count or label right by chance
BATCH = 40  # versions that travel to the child together


def one_small_repair(answer: WrongFunction) -> Cause | None:
    code = answer.code
    if not (code and code.open_child and _has_enough_cases(answer)):
        return None
    try:
        with code.open_child() as child:
            mending = _mending_edits(answer, code, child)
    except (Stopped, Raised):
        return None
    mending = [edit for edit in mending if edit.id] or mending
    lines = sorted({edit.line for edit in mending})
    if not 1 <= len(lines) <= MOST_LINES:
        return None
    id = f"near-miss-{behaviour(answer.results.values())[:6]}"
    if len(lines) > 1:
        # A change on one line can make up for a mistake on another, so neither is blamed.
        words = f"{ONE_CHANGE} Look again at how these lines work together."
    elif mending[0].teaching and len({edit.teaching for edit in mending}) == 1:
        id, words = mending[0].id or id, mending[0].teaching
    else:
        words = f"{ONE_CHANGE} Look again at {_place(mending, code.source)}."
    return Cause(id, "\n".join([words, *map(code.quoted, lines)]))


def _cases_for_edits(answer: WrongFunction) -> list[Case]:
    """List the cases that call the answer itself, led by those that most edits will fail too."""
    cases = dict.fromkeys([*answer.faults, *answer.part.cases])
    return [case for case in cases if not (case.use or answer.part.use)]


def _has_enough_cases(answer: WrongFunction) -> bool:
    part, cases = answer.part, _cases_for_edits(answer)
    if answer.faults.keys().isdisjoint(cases) or any(case.probe.is_slow for case in cases):
        return False
    gives_labels = all(isinstance(plain(value), int | str) for value in part.expected.values())
    return len(cases) >= (FEWEST_FOR_LABELS if gives_labels else 2)


def _mending_edits(answer: WrongFunction, code: OwnCode, workspace: Workspace) -> list[Edit]:
    part, versions = answer.part, islice(edited_versions(code.tree), MOST_EDITS)
    cases, right = _cases_for_edits(answer), list[Edit]()
    while left := list(islice(versions, BATCH)):
        for case in cases:
            left = _passing(left, part, case, workspace)
            if not left:
                break
        right += [edit for edit, _ in left]
    return right


def _passing(
    versions: list[tuple[Edit, str]], part: TriedOnCases, case: Case, workspace: Workspace
) -> list[tuple[Edit, str]]:
    probes = [Edited(source=code, name=part.label, probe=case.probe) for _, code in versions]
    calls = [(case.arguments, probe) for probe in probes]
    try:
        results = workspace.step(
            partial(workspace.call_each, part.label, calls, part.keeps_arguments)
        )
    except Raised:  # one result that cannot travel, such as a list inside itself, spoils its batch
        if len(versions) == 1:
            return []
        halves = versions[::2], versions[1::2]
        return [version for half in halves for version in _passing(half, part, case, workspace)]
    pairs = zip(versions, results, strict=True)
    return [version for version, got in pairs if _passes(part, got, case)]


def _passes(part: TriedOnCases, got: Called, case: Case) -> bool:
    try:
        return not part.fault(got, case)
    except Exception:  # an author's `verify` need not cope with code that no student wrote
        return False


def _place(mending: list[Edit], source: str) -> str:
    """Point to a piece of the line only if each mending edit lies within that piece."""
    for edit in mending:
        if all(other.at in set(ast.walk(edit.at)) for other in mending):
            return "this line" if isinstance(edit.at, ast.stmt) else _quoted(edit, source)
    return "this line"


def _quoted(edit: Edit, source: str) -> str:
    """Quote the code to look at, but not the edit. The mending is left to the student."""
    text = ast.get_source_segment(source, edit.at) or ""
    if isinstance(edit.at, ast.Call) and isinstance(edit.at.func, ast.Attribute):
        start = ast.get_source_segment(source, edit.at.func.value) or ""
        if "(" in start:  # only the last of a chain of calls is meant
            text = text.removeprefix(start)
    quote = f"`{shorten(' '.join(text.split()), 80)}`"
    return f"{quote}, in more than one place" if len(edit.changes) > 1 else quote
