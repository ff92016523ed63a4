"""Finds which of many edited versions of a function passes all of its cases."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from autograder.sandbox.edited import Edited
from autograder.sandbox.outcomes import Called
from autograder.student.values import plain

from .known import Case
from .workspace import Workspace

if TYPE_CHECKING:
    from .functions import Function

BATCH = 40  # versions that travel to the child together


def right_versions(part: "Function", workspace: Workspace, sources: Sequence[str]) -> list[int]:
    if part.use or len(part.cases) < 2 or any(c.use or c.probe.is_slow for c in part.cases):
        return []
    results = workspace.step(partial(part.try_answer, workspace, part.cases))
    failing = [c for c, got in zip(part.cases, results, strict=True) if not _passes(part, got, c)]
    if not failing or any(case.private for case in failing):
        return []
    if not failing[1:] and isinstance(plain(part.expected[failing[0]]), int | str):
        return []  # one count or label is too easily put right by chance
    # Nearly every version fails where the answer did, and need run no further.
    cases, right = list(dict.fromkeys([*failing, *part.cases])), list[int]()
    for start in range(0, len(sources), BATCH):
        left = list(range(len(sources))[start : start + BATCH])
        for case in cases:
            probes = [Edited(source=sources[n], name=part.label, probe=case.probe) for n in left]
            calls = [(case.arguments, probe) for probe in probes]
            ask = partial(workspace.call_each, part.label, calls, part.keeps_arguments)
            pairs = zip(left, workspace.step(ask), strict=True)
            if not (left := [n for n, got in pairs if _passes(part, got, case)]):
                break
        right += left
    return right


def _passes(part: "Function", got: Called, case: Case) -> bool:
    try:
        return not part.fault(got, case)
    except Exception:  # an author's `verify` need not cope with code that no student wrote
        return False
