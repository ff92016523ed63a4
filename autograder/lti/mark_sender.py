"""`MarkSender` keeps the LMS's gradebook equal to ours. One thread sends each newest score."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import datetime

from pylti1p3.exception import LtiServiceException

from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.lms_state.lms_marks import LmsMark, MarkInLms, WantedScore
from autograder.lti.protocol.column import Column, can_be_read, is_canvas
from autograder.lti.protocol.failures import FAILURES, Failure, failure_of
from autograder.lti.protocol.tool import Tool
from autograder.records.facts import MarkStore
from autograder.records.policy import Policy
from autograder.rules.standing import Standing

log = logging.getLogger("autograder")
FIRST_WAIT, LONGEST_WAIT = 2, 900  # seconds
LOOK_EVERY = 5  # for marks given in formgrader, or by a regrade
OUTAGE = 4  # failures in a row, after which the whole platform is left alone for a while


class MarkSender:
    def __init__(self, tool: Tool, course: Callable[[], Course]) -> None:
        self._tool, self._state, self._course = tool, tool.state, course
        self._paused: dict[tuple[str, str], float] = {}
        self._failures: Counter[tuple[str, str]] = Counter()
        self._seen: object = None
        # Reading a standing and noting it go together, or an older one could be noted last.
        self._noting = threading.Lock()
        self.wake = threading.Event()

    def run(self, stop: threading.Event) -> None:
        looked = 0.0
        while not stop.is_set():
            self.wake.clear()
            try:
                if time.monotonic() - looked > LOOK_EVERY:
                    looked = time.monotonic()
                    self.note_changes()
                self.send_due(stop)
            except CourseError as error:
                log.error("No score is sent for now. %s", error)
                stop.wait(LOOK_EVERY)
            except Exception:
                log.exception("Scores could not be sent. They will be tried again.")
                stop.wait(LOOK_EVERY)
            self.wake.wait(0.5)

    def note(self, assignment: str, student: str | None = None) -> None:
        """Mark as due each score that differs from what the LMS was last given."""
        with self._noting:
            students = None if student is None else [student]
            marks: dict[str, list[LmsMark]] = {}
            for mark in self._state.marks.of_assignment(assignment, students):
                marks.setdefault(mark.student, []).append(mark)
            store = MarkStore(self._course(), assignment, remember=True)
            _enter_due_dates(store, marks)
            for standing in store.standings(marks, with_ticks=False):
                for mark in marks[standing.result.student]:
                    self._note_mark(mark, standing)
        self.wake.set()

    def note_changes(self) -> None:
        course = self._course()
        book = course.db_file
        watched = [course.root / CONFIG, *course.folder("results").glob("*"), *filter(None, [book])]
        seen = [path.stat().st_mtime_ns for path in watched if path.exists()]
        if seen != self._seen or book is None:
            for assignment in course.assignments:
                self.note(assignment)
                MarkStore(course, assignment).back_up()
            self._seen = seen

    def retry(self, link: int) -> None:
        """Send the link's undelivered marks now, without waiting out a pause."""
        self._state.marks.retry(link)
        self._paused.clear()
        self.wake.set()

    def decide(self, link: int, student: str, version: int, send_ours: bool) -> None:
        """Take the instructor's answer about one mark. It lapses if our mark has changed since."""
        self._state.marks.decide(link, student, version, send_ours)
        self.wake.set()

    def send_due(self, stop: threading.Event) -> None:
        for link, student in self._state.marks.to_send(time.time()):
            if stop.is_set():
                return
            # Each mark is read only at its turn, since it may change while the others are sent.
            mark = self._state.marks.get(link, student)
            if mark is None or not mark.is_owed:
                continue
            is_paused = self._paused.get(_platform(mark), 0) > time.time()
            # Moodle refuses a second score with the same timestamp, to the whole second.
            if not is_paused and int(time.time()) > int(mark.last_stamp):
                self._send(mark)

    def _note_mark(self, mark: LmsMark, standing: Standing) -> None:
        if standing.total is None:
            return  # a post without a score would erase the one that is there
        comment = f"{round(standing.total, 2):g} of {standing.maximum:g}"
        comment += " so far; written answers are still to be marked." if standing.unmarked else "."
        handed_in, dated = standing.result.submitted_at, _dated(mark, standing)
        wanted = WantedScore(standing.total, standing.maximum, comment, handed_in, dated)
        self._state.marks.want(mark, wanted)

    def _send(self, mark: LmsMark) -> None:
        column = None
        try:
            column = Column(self._tool, mark.link)
            column.find(mark.maximum)
            self._deliver(mark, column)
        except FAILURES as error:
            self._try_later(mark, failure_of(error, column))
        else:
            self._failures.pop(_platform(mark), None)

    def _deliver(self, mark: LmsMark, column: Column) -> None:
        """Post the score, unless the LMS shows a mark that someone else has entered."""
        marks = self._state.marks
        is_there = False
        if can_be_read(mark.link) and mark.insisted != mark.version:
            held = column.marks(mark.sub).get(mark.sub, MarkInLms())
            is_there = held.is_share(mark.share)
            if not (is_there or mark.may_replace(held)):
                marks.record_conflict(mark, held)
                return
        # If this version was posted and the LMS shows it, then only the reply was lost. But that
        # proves nothing where the LMS already showed the same score before the post.
        is_repeat = is_there and mark.posted == mark.version
        was_there_before = mark.sent[0] == mark.share
        if not is_repeat or was_there_before:
            stamp = time.time()
            marks.record_posting(mark, stamp)
            _post(mark, column, stamp, is_repeat)
        marks.record_delivery(mark)

    def _try_later(self, mark: LmsMark, failure: Failure) -> None:
        """Even a refusal is tried again: someone may publish the assignment, or mend a setting."""
        platform, now = _platform(mark), time.time()
        asked = min(failure.wait or 0, LONGEST_WAIT)
        if not failure.is_refusal:
            self._failures[platform] += 1
        beyond_outage = self._failures[platform] - OUTAGE
        if beyond_outage >= 0 and not failure.is_refusal:
            # Pause only briefly: the fault may lie with a few scores, and not the whole platform.
            self._paused[platform] = now + max(FIRST_WAIT * min(2**beyond_outage, 10), asked)
        elif failure.wait is not None:
            self._paused[platform] = now + (asked or FIRST_WAIT)
        doublings = min(mark.tries // 3, 20)
        seconds = max(min(FIRST_WAIT * 2**doublings, LONGEST_WAIT), asked)
        self._state.marks.record_failure(
            mark, failure.problem, is_refusal=failure.is_refusal, now=now, next_try=now + seconds
        )


def _platform(mark: LmsMark) -> tuple[str, str]:
    return mark.link.course.issuer, mark.link.course.client_id


def _enter_due_dates(store: MarkStore, marks: Mapping[str, list[LmsMark]]) -> None:
    """Record each student's due date from the LMS in the history, where the policy reads it.

    If a student has two links with different dates, the later date counts.
    """
    known = Policy.of(store.course, store.assignment).in_the_lms
    changed: dict[str, str | None] = {}
    for student, own in marks.items():
        if dues := [mark.due for mark in own if mark.due is not None]:
            last = known[student].time.isoformat() if student in known else ""
            if max(dues) != last:
                changed[student] = max(dues) or None
    if changed:
        store.refuse_if_lost()
        decide(store.course, store.assignment, Kind.LMS_DUE, changed, By("the LMS", ""))


def _dated(mark: LmsMark, standing: Standing) -> str | None:
    """The hand-in time to report to the LMS.

    If we charge for lateness, a late time is reported as the due date, so that the LMS does not
    charge a second time.
    """
    time, due = standing.result.submitted_at, mark.due
    if not (time and standing.policy.charges_for_lateness) or due == "":
        return time
    if due is None:  # no time is known to be safe, so the LMS is told of no new submission
        return mark.recorded if standing.days_late else time
    # Our deadlines last to the end of their minute, and the LMS's may not.
    safe = datetime.fromisoformat(due).replace(second=0, microsecond=0)
    return time if datetime.fromisoformat(time) <= safe else safe.isoformat()


def _post(mark: LmsMark, column: Column, stamp: float, is_repeat: bool) -> None:
    is_new_work = mark.dated not in (None, mark.recorded)
    comment = mark.comment
    if mark.submitted_at and mark.dated != mark.submitted_at:
        comment = f"{comment} Handed in at {mark.submitted_at[:16].replace('T', ' ')} UTC."
    # Canvas adds each comment to the earlier ones. Moodle erases the last if it is given none.
    if is_canvas(mark.link) and (is_repeat or not is_new_work):
        comment = None
    try:
        column.post(mark, stamp, comment, is_new_work)
    except LtiServiceException as error:
        is_out_of_attempts = error.response.status_code == 422 and "attempts" in error.response.text
        if not is_out_of_attempts:
            raise
        # Past Canvas's own limit on attempts, the mark must still count.
        column.post(mark, stamp, comment, is_new_work=False)
