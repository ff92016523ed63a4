"""Point to the line at fault in a wrong answer that one small edit would make right.

The edits are tried once the marks are settled, in a child and on a clock of their own, so that
nothing which they do can change a mark.
"""

import ast
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from autograder.errors import Held
from autograder.exercises.edits import Edit, edited_versions
from autograder.exercises.parts import Part, Verdict
from autograder.notebook.statements import DEFINITIONS, bound_by, parse
from autograder.sandbox.outcomes import QuotedLine, Raised, Stopped
from autograder.student.words import shorten

from .carried_errors import history_for
from .judging import BestVerdict, Markable
from .notebook_run import NotebookRun

log = logging.getLogger("autograder")
MOST_EDITS = 600
MOST_SECONDS = 10  # for all the edits of one answer
MOST_ANSWERS = 3  # of one notebook
MOST_PLACES = 3  # if edits to more lines than this would do, then none of them says much
LONGEST_CELL = 4000  # characters
ONE_CHANGE = "One small change makes your code right on every input tried."


def with_near_misses(
    run: NotebookRun,
    parts: Sequence[Part],
    best_verdicts: Mapping[Markable, BestVerdict],
    verdicts: Mapping[Markable, Verdict],
) -> dict[Markable, Verdict]:
    wrong = [part for part in parts if not verdicts[part].is_right]
    at_fault = {name for part in wrong for name in part.names}
    unexplained = (
        part
        for part in wrong
        if verdicts[part].behaviour and not verdicts[part].mistake
        # No edit to this answer could mend an earlier one that it calls.
        if not run.dependencies.of(part.names) & at_fault - set(part.names)
    )
    found = dict(verdicts)
    for part in islice(unexplained, MOST_ANSWERS):
        try:
            found[part] = _explained(run, part, best_verdicts[part].best_at, verdicts[part])
        except (Stopped, Raised, Held, RecursionError):
            continue
        except Exception:  # advice is never worth holding a submission for
            log.exception("The search for a near miss failed. No mark depends on it.")
    return found


def _explained(run: NotebookRun, part: Part, end: int, verdict: Verdict) -> Verdict:
    history = history_for(run, part, {}, end)
    cell = next((code for code in reversed(history) if part.label in bound_by(code.source)), None)
    if not (cell and cell.label and len(cell.source) <= LONGEST_CELL):
        return verdict
    if (tree := parse(cell.source)) is None:
        return verdict
    needed = run.dependencies.of(part.names)
    tree.body = [
        node for node in tree.body if isinstance(node, DEFINITIONS) and node.name in needed
    ]
    with run.session.aside(history, MOST_SECONDS) as session:
        mending = part.mending_edits(session, islice(edited_versions(tree), MOST_EDITS))
    if named := next((edit for edit in mending if edit.id), None):
        mending = [named]  # it says more than all of the others
    by_line: dict[int, Edit] = {}
    # A change on one line can make up for a mistake on another, so each such line is shown.
    for edit in mending:
        by_line.setdefault(edit.line, edit)
    if not 0 < len(by_line) <= MOST_PLACES:
        return verdict
    edits, lines = [by_line[number] for number in sorted(by_line)], cell.source.split("\n")
    places = " or ".join(dict.fromkeys(_quoted(edit, cell.source) for edit in edits))
    advice = [edits[0].teaching or f"{ONE_CHANGE} Look again at {places}."]
    for edit in edits:
        line = shorten(lines[edit.line - 1].strip(), 200)
        advice.append(str(QuotedLine(cell.label, edit.line, line)))
    mistake = edits[0].id or f"near-miss-{verdict.behaviour[:6]}"
    return replace(verdict, mistake=mistake, explanation="\n".join([*advice, verdict.explanation]))


def _quoted(edit: Edit, source: str) -> str:
    """Quote the code to look at, but not the edit. The mending is left to the student."""
    text = ast.get_source_segment(source, edit.at) or ""
    if isinstance(edit.at, ast.Call) and isinstance(edit.at.func, ast.Attribute):
        start = ast.get_source_segment(source, edit.at.func.value) or ""
        if "(" in start:  # only the last of a chain of calls is meant
            text = text.removeprefix(start)
    quote = f"`{shorten(' '.join(text.split()), 80)}`"
    return f"{quote}, in more than one place" if len(edit.changes) > 1 else quote
