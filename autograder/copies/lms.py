"""The copy of a standing that an LMS is to get. The LTI service sends whatever is noted here."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from autograder.course.settings import Course
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.lms_state.lms_marks import LmsMark, WantedScore
from autograder.lms_state.state import LmsState
from autograder.records.policy import policy_of
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing
from autograder.rules.totals import excused_in


def enter_due_dates(
    state: LmsState, course: Course, assignment: str, students: Collection[str]
) -> None:
    """Enter each student's due date from the LMS in the journal, where the policy reads it.

    If a student has two links with different dates, the later date counts.
    """
    dues = defaultdict(list)
    for mark in state.marks.of_assignment(assignment, students):
        if mark.due is not None:
            dues[mark.student].append(mark.due)
    if not dues:
        return
    known = {s: due.time.isoformat() for s, due in policy_of(course, assignment).in_the_lms.items()}
    changed = {s: max(own) or None for s, own in dues.items() if max(own) != known.get(s, "")}
    if changed:
        decide(course, assignment, Kind.LMS_DUE, changed, By("the LMS", ""))


def write_marks(
    state: LmsState, assignment: str, standings: Sequence[Standing], policy: Policy
) -> None:
    """Note each score that the LMS is to get. As in a grade file, an excused student has none.

    LTI cannot excuse anyone. It can erase a score, but an LMS may count the blank as zero, and
    Canvas would then hide a teacher's excusal from us. So a score that was sent stays.
    """
    by_student = {standing.student: standing for standing in standings}
    excused = set(excused_in(policy))
    for mark in state.marks.of_assignment(assignment, {*by_student, *excused}):
        if mark.student in excused:
            state.marks.withhold(mark)
            continue
        standing = by_student[mark.student]
        if standing.announced is None:
            continue  # a post without a score would erase the one that is there
        comment = f"{round(standing.announced, 2):g} of {standing.maximum:g}"
        comment += " so far; written answers are still to be marked." if standing.unmarked else "."
        times = standing.submitted_at, _dated(mark, standing, policy)
        state.marks.want(mark, WantedScore(standing.announced, standing.maximum, comment, *times))


def _dated(mark: LmsMark, standing: Standing, policy: Policy) -> str | None:
    """Return the hand-in time to report to the LMS.

    If we charge for lateness, a late time is reported as the due date, so that the LMS does not
    charge a second time.
    """
    time = standing.submitted_at
    if not (time and policy.charges_for_lateness) or mark.due == "":
        return time
    if mark.due is None:  # no time is known to be safe, so the LMS is told of no new submission
        return mark.recorded if standing.days_late else time
    # Our deadlines last to the end of their minute, and the LMS's may not.
    safe = datetime.fromisoformat(mark.due).replace(second=0, microsecond=0)
    return time if datetime.fromisoformat(time) <= safe else safe.isoformat()
