"""Find which of many edited versions of a function pass all of its cases."""

from functools import partial
from itertools import islice

from autograder.sandbox.edited import Edited
from autograder.sandbox.outcomes import Called
from autograder.student.values import plain

from .edits import Edit, Versions
from .known import Case
from .tried_on_cases import TriedOnCases
from .workspace import Workspace

FEWEST_FOR_LABELS = 8  # cases; with fewer, some edit gets each count or label right by chance
BATCH = 40  # versions that travel to the child together


def mending_edits(part: TriedOnCases, workspace: Workspace, versions: Versions) -> list[Edit]:
    if part.use or any(case.use or case.probe.is_slow for case in part.cases):
        return []
    gives_labels = all(isinstance(plain(value), int | str) for value in part.expected.values())
    if len(part.cases) < (FEWEST_FOR_LABELS if gives_labels else 2):
        return []
    results = workspace.step(partial(part.try_answer, workspace, part.cases))
    failing = [c for c, got in zip(part.cases, results, strict=True) if not _passes(part, got, c)]
    if not failing:
        return []
    # Nearly every version fails where the answer did, and need run no further.
    cases, right = list(dict.fromkeys([*failing, *part.cases])), list[Edit]()
    while left := list(islice(versions, BATCH)):
        for case in cases:
            probes = [Edited(source=code, name=part.label, probe=case.probe) for _, code in left]
            calls = [(case.arguments, probe) for probe in probes]
            ask = partial(workspace.call_each, part.label, calls, part.keeps_arguments)
            pairs = zip(left, workspace.step(ask), strict=True)
            left = [version for version, got in pairs if _passes(part, got, case)]
            if not left:
                break
        right += [edit for edit, _ in left]
    return right


def _passes(part: TriedOnCases, got: Called, case: Case) -> bool:
    try:
        return not part.fault(got, case)
    except Exception:  # an author's `verify` need not cope with code that no student wrote
        return False
