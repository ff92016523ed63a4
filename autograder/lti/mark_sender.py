"""Send each mark that is owed to an LMS. One thread sends, and always the newest score."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable

from pylti1p3.exception import LtiServiceException

from autograder.errors import CourseError
from autograder.lms_state.lms_marks import LmsMark, MarkInLms
from autograder.lti.protocol.column import Column, can_be_read, is_canvas
from autograder.lti.protocol.failures import FAILURES, Failure, failure_of
from autograder.lti.protocol.tool import Tool

log = logging.getLogger("autograder")
FIRST_WAIT, LONGEST_WAIT = 2, 900  # seconds
OUTAGE = 4  # failures in a row, after which the whole platform is left alone for a while


class MarkSender:
    def __init__(self, tool: Tool) -> None:
        self._tool, self._state = tool, tool.state
        self._paused: dict[tuple[str, str], float] = {}
        self._failures: Counter[tuple[str, str]] = Counter()
        self._wake = threading.Event()
        self.clock: Callable[[], float] = time.time

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self._wake.clear()
            try:
                self.send_due(stop)
            except CourseError as error:
                log.error("No score is sent for now. %s", error)
                stop.wait(FIRST_WAIT)
            except Exception:
                log.exception("Scores could not be sent. They will be tried again.")
                stop.wait(FIRST_WAIT)
            self._wake.wait(0.5)

    def retry(self, link: int) -> None:
        """Send the link's undelivered marks now, without waiting out a pause."""
        self._state.marks.retry(link)
        self._paused.clear()
        self._wake.set()

    def decide(self, link: int, student: str, version: int, send_ours: bool) -> None:
        """Take the instructor's answer about one mark. It lapses if our mark has changed since."""
        self._state.marks.decide(link, student, version, send_ours)
        self._wake.set()

    def send_due(self, stop: threading.Event | None = None) -> None:
        for link, student in self._state.marks.to_send(self.clock()):
            if stop and stop.is_set():
                return
            # Each mark is read only at its turn, since it may change while the others are sent.
            mark = self._state.marks.get(link, student)
            if mark is None or not mark.is_owed:
                continue
            is_paused = self._paused.get(_platform(mark), 0) > self.clock()
            # Moodle refuses a second score with the same timestamp, to the whole second.
            if not is_paused and int(self.clock()) > int(mark.last_stamp):
                self._send(mark)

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
            stamp = self.clock()
            marks.record_posting(mark, stamp)
            _post(mark, column, stamp, is_repeat)
        marks.record_delivery(mark)

    def _try_later(self, mark: LmsMark, failure: Failure) -> None:
        """Even a refusal is tried again: someone may publish the assignment, or mend a setting."""
        platform, now = _platform(mark), self.clock()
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
