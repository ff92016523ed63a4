"""Send each mark that is owed to an LMS. One thread sends, and always the newest score."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable

from pylti1p3.exception import LtiServiceException

from autograder.background.background import Background
from autograder.errors import CourseError
from autograder.lms_state.lms_marks import Delivery, LmsMark, MarkInLms
from autograder.lti.protocol.column import Column, can_be_read, is_canvas, unseen_at
from autograder.lti.protocol.failures import FAILURES, Failure, failure_of
from autograder.lti.protocol.tool import Tool

from .mark_reader import read_column

log = logging.getLogger("autograder")
FIRST_WAIT, LONGEST_WAIT = 2, 900  # seconds
OUTAGE = 4  # failures in a row, after which the whole platform is left alone for a while


class MarkSender:
    def __init__(self, tool: Tool, background: Background) -> None:
        self._tool, self._state, self._background = tool, tool.state, background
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
            read_column(self._state, self._background, mark.link, column)
            # A due date that has just moved may have changed the score.
            mark = self._state.marks.get(mark.link.id, mark.student) or mark
            if mark.is_owed:
                self._deliver(mark, column)
        except FAILURES as error:
            self._try_later(mark, failure_of(error, column))
        else:
            self._failures.pop(_platform(mark), None)

    def _deliver(self, mark: LmsMark, column: Column) -> None:
        """Post the score and read it back, unless the instructor has to decide first."""
        marks, is_insisted = self._state.marks, mark.insisted == mark.version
        held = column.mark_of(mark.sub) if can_be_read(mark.link) and not is_insisted else None
        if not is_insisted and (why := _reason_to_wait(mark, held)):
            marks.hold_back(mark, why, held)
            return
        # If this version was posted and the LMS shows it, then only the reply was lost. But that
        # proves nothing where the LMS already showed the same score before the post.
        is_repeat = held is not None and held.is_share(mark.share) and mark.posted == mark.version
        was_there_before = mark.sent[:1] == [mark.share]
        if not is_repeat or was_there_before:
            if not self._post(mark, column, is_repeat):
                marks.hold_back(mark, "over_limit", held)
                return
            held = _read_back(mark, column)
        marks.record_delivery(mark, _comment_on(mark), held)

    def _post(self, mark: LmsMark, column: Column, is_repeat: bool) -> bool:
        """Post the score. Return False if its upload is past the LMS's limit on attempts."""
        is_recorded = (mark.dated, mark.submitted_at) == (mark.recorded, mark.recorded_upload)
        is_new_work = mark.dated is not None and not is_recorded
        comment = _comment_on(mark)
        # Canvas adds each comment to the earlier ones. Moodle erases the last if it is given none.
        is_said = is_repeat or (comment == mark.commented and not is_new_work)
        if is_canvas(mark.link) and is_said:
            comment = None
        stamp = self.clock()
        self._state.marks.record_posting(mark, stamp)
        try:
            column.post(mark, stamp, comment, is_new_work)
        except LtiServiceException as error:
            if error.response.status_code != 422 or "attempts" not in error.response.text:
                raise
            if not self._is_within_limit(mark):
                return False
            column.post(mark, stamp, comment, is_new_work=False)
        return True

    def _is_within_limit(self, mark: LmsMark) -> bool:
        """Tell whether the student has kept to the limit on attempts, by our own count.

        Canvas also counts an upload that we date afresh, though that is no new attempt.
        """
        if mark.insisted == mark.version or mark.submitted_at == mark.recorded_upload:
            return True
        uploads = self._state.uploads.of_student(mark.student, mark.link.assignment or "")
        used, most = sum(upload.status != "held" for upload in uploads), mark.link.most_attempts
        return most is not None and used <= most

    def _try_later(self, mark: LmsMark, failure: Failure) -> None:
        """Note the failure, and when to try again.

        Even a refusal is tried again: someone may publish the assignment, or mend a setting.
        """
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


def _reason_to_wait(mark: LmsMark, held: MarkInLms | None) -> Delivery | None:
    """Say why the score may not replace what the LMS has, which is None if it cannot be read."""
    if held is not None and held.score is not None:
        return None if held.is_share(mark.share) or mark.may_replace(held) else "asks"
    if held is not None and not mark.may_replace(held):
        return "asks"  # A mark has gone, so the student may be excused.
    unseen = unseen_at(mark.link)
    if unseen is None:
        return None
    was_left = not mark.sent
    return None if mark.link.may_overwrite.get(unseen) and not was_left else "unseen"


def _read_back(mark: LmsMark, column: Column) -> MarkInLms | None:
    """Read the mark that was just posted, or return None.

    A failure here is no reason to post again. The link's next reading makes up for it.
    """
    if not can_be_read(mark.link):
        return None
    try:
        return column.mark_of(mark.sub)
    except FAILURES:
        return None


def _comment_on(mark: LmsMark) -> str | None:
    if mark.submitted_at and mark.dated != mark.submitted_at:
        return f"{mark.comment} Handed in at {mark.submitted_at[:16].replace('T', ' ')} UTC."
    return mark.comment
