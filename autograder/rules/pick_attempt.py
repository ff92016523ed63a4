"""Grades the attempts that may count, as far as that is needed, and picks the one that does."""

import copy
import json
import re
from typing import TYPE_CHECKING

from autograder.errors import Held
from autograder.grading.plan import Marked, Task
from autograder.records.attempts import Attempt, Damaged
from autograder.result import Result

from .marking import answer_digests

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

REMARK = re.compile(r"Of \d+ attempts, .* counts number \d+\.")
UNORDERED = "The attempts' times could not all be read, so the best one counts."
RIVAL = (
    "Another attempt has more checked points, and other written answers than those that were "
    "marked. To have them marked, choose that attempt to count."
)
UNTOUCHED = "The attempt that counts is the untouched handout, but there are others."


def grade_task(grader: "Grader", task: Task) -> Marked:
    tried: list[Result] = []
    fresh: dict[int, Marked] = {}
    for attempt in task.entrant.attempts:
        if attempt.number in task.known and attempt.number not in task.entrant.screened:
            tried.append(task.known[attempt.number])
        else:
            fresh[attempt.number] = _grade(grader, task, attempt)
            tried.append(fresh[attempt.number].result)
        if task.pick == "first readable" and not tried[-1].held:
            break
    place = max(range(len(tried)), key=lambda place: _worth(task, tried[place], place))
    attempt = task.entrant.attempts[place]
    if attempt.number in fresh:
        best = fresh.pop(attempt.number)
    elif attempt.number == task.in_place:
        best = Marked(_stamped(without_remarks(tried[place]), task, attempt), {})
    else:
        best = _grade(grader, task, attempt)
    if task.remark:
        best.result.repairs.append(f"{task.remark} number {best.result.attempt}.")
        best.result.flags += [UNTOUCHED] * best.result.untouched
    hopes = [_kept(task, result, place, hopeful=True) for place, result in enumerate(tried)]
    best.result.flags += [RIVAL] * (max(hopes) > hopes[place] and best.result.settled)
    best.result.flags += [UNORDERED] * task.unordered
    return best._replace(uncounted=tuple(marked.result for marked in fresh.values()))


def _worth(task: Task, result: Result, place: int) -> tuple[bool, float, int, int]:
    # An attempt that we failed to grade might be the best, so it must not be passed over.
    # Nor may one whose total is waiting, for the same reason.
    is_open = not result.settled or (not result.held and result.score is None)
    # Of two that earn the same, the one that is less late spends fewer slip days.
    return is_open, _kept(task, result, place), -task.days_late[place], place


def _kept(task: Task, result: Result, place: int, hopeful: bool = False) -> float:
    """With a marker's marks. `hopeful` takes a reworded answer to be as good as the marked one."""
    digests = answer_digests(result) if task.by_hand else {}
    scores = result.scores_by_cell
    reworded = {(w.notebook, w.id) for w in result.written if w.answered and hopeful}
    for cell, mark in task.by_hand.items():
        if cell in reworded or mark.attempt == result.attempt or mark.answer == digests.get(cell):
            scores[cell] = mark.score
    return -1 if result.held else round(sum(scores.values()) * (1 - task.shares_lost[place]), 6)


def _grade(grader: "Grader", task: Task, attempt: Attempt) -> Marked:
    if screened := copy.deepcopy(task.entrant.screened.get(attempt.number)):
        return Marked(_stamped(screened.result, task, attempt), screened.notebooks)
    try:
        if task.entrant.conflict:
            raise Held(task.entrant.conflict)
        graded = grader.grade(task.entrant.student, attempt.read())
    except Held as held:
        graded = grader.hold(task.entrant.student, str(held), settled=not isinstance(held, Damaged))
    graded.result.repairs[:0] = attempt.repairs
    notebooks = {name: json.dumps(cells) for name, cells in graded.notebooks.items()}
    return Marked(_stamped(graded.result, task, attempt), notebooks)


def _stamped(result: Result, task: Task, attempt: Attempt) -> Result:
    result.attempt, result.basis = attempt.number, task.basis
    result.digest, result.submitted_at = attempt.digest, attempt.time
    result.marked_late, result.identity = attempt.late, attempt.identity or task.identity
    return result


def without_remarks(known: Result) -> Result:
    result = copy.deepcopy(known)
    result.repairs = [repair for repair in result.repairs if not REMARK.fullmatch(repair)]
    result.flags = [flag for flag in result.flags if flag not in (UNORDERED, UNTOUCHED, RIVAL)]
    return result
