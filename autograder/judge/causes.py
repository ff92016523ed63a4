"""Add a cause to each wrong answer of a notebook whose marks are settled.

What the diagnosis runs of a student's code, it runs in a child and on a clock of its own.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import count

from autograder.diagnosis.diagnosers import with_cause
from autograder.diagnosis.evidence import OwnCode
from autograder.diagnosis.lost_results import with_lost_result
from autograder.diagnosis.own_names import ITEM, with_own_names
from autograder.errors import Held
from autograder.exercises.parts import Part, Verdict
from autograder.exercises.tried_on_cases import TriedOnCases
from autograder.exercises.workspace import Workspace
from autograder.notebook.statements import DEFINITIONS, bound_by, parse
from autograder.result import Outcome
from autograder.sandbox.outcomes import Stopped

from .carried_errors import history_for
from .judging import BestVerdict, Markable
from .notebook_run import NotebookRun

log = logging.getLogger("autograder")
MOST_SECONDS = 10  # in one child, unless the course allows an exercise less
MOST_CHILDREN = 3  # for one notebook
LONGEST_CELL = 4000  # characters


def with_causes(
    run: NotebookRun,
    parts: Sequence[Part],
    best_verdicts: Mapping[Markable, BestVerdict],
    verdicts: Mapping[Markable, Verdict],
) -> dict[Markable, Verdict]:
    at_fault = {name for part in parts if not verdicts[part].is_right for name in part.names}
    found, children = dict(verdicts), count()
    for part in parts:
        is_direct = isinstance(part, TriedOnCases) and part.is_called_directly
        is_wrong = verdicts[part].outcome in (Outcome.WRONG, Outcome.PARTIAL)
        has_items = ITEM.search(verdicts[part].explanation)
        if not (verdicts[part].unexplained or (is_direct and (is_wrong or has_items))):
            continue
        try:
            code = _own_code(run, part, best_verdicts[part].best_at, at_fault, children)
            found[part] = with_cause(verdicts[part], code)
            if is_direct and code:
                named = with_own_names(found[part].explanation, code, part.label)
                found[part] = replace(found[part], explanation=with_lost_result(named, code))
        except (Held, RecursionError):
            continue
        except Exception:  # advice is never worth holding a submission for
            log.exception("A diagnosis failed. No mark depends on it.")
    return found


def _own_code(
    run: NotebookRun, part: Part, end: int, at_fault: set[str], children: Iterator[int]
) -> OwnCode | None:
    history = history_for(run, part, {}, end)
    cell = next((code for code in reversed(history) if part.label in bound_by(code.source)), None)
    if not (cell and cell.label and len(cell.source) <= LONGEST_CELL):
        return None
    if (tree := parse(cell.source)) is None:
        return None
    needed = run.dependencies.of(part.names)
    tree.body = [
        node for node in tree.body if isinstance(node, DEFINITIONS) and node.name in needed
    ]

    def open_child() -> AbstractContextManager[Workspace]:
        if next(children) >= MOST_CHILDREN:
            raise Stopped("This notebook has had its share of the diagnosis.")
        return run.session.aside(history, min(MOST_SECONDS, run.session.limits.exercise_seconds))

    # No edit to this answer could mend an earlier one that it calls.
    calls_a_wrong_one = needed & at_fault - set(part.names)
    return OwnCode(cell.label, cell.source, tree, None if calls_a_wrong_one else open_child)
