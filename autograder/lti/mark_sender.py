"""Keeps the LMS's gradebook equal to ours. One thread sends, and always the newest score."""

import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from pylti1p3.exception import LtiServiceException

from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.lms_state.database import Row
from autograder.lms_state.lms_marks import SEATS, LmsMark, share_of
from autograder.lti.protocol.column import Column, can_be_read, is_canvas
from autograder.lti.protocol.failures import FAILURES, Failure, failure_of
from autograder.lti.protocol.tool import Tool
from autograder.records.decisions import decide
from autograder.records.journal import By, Kind
from autograder.records.marks import MarkStore
from autograder.records.policy import Policy
from autograder.records.totals import Standing

log = logging.getLogger("autograder")
FIRST_WAIT, LONGEST_WAIT = 2, 900  # seconds
LOOK_EVERY = 5  # for marks given in formgrader, or by a regrade
OUTAGE = 4  # failures in a row, after which the whole platform is left alone for a while
OWED = "delivery IN ('due', 'refused')"
AFRESH = "delivery = 'due', tries = 0, next_try = 0"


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
            whose = "assignment = ?1 AND (?2 IS NULL OR student = ?2)"
            seats: dict[str, list[Row]] = {}
            for seat in self._state.rows(f"{SEATS} WHERE {whose}", assignment, student):
                seats.setdefault(seat["student"], []).append(seat)
            store = MarkStore(self._course(), assignment, remember=True)
            _enter_due_dates(store, seats)
            for standing in store.standings(seats, with_ticks=False):
                for seat in seats[standing.result.student]:
                    self._note_seat(seat, standing)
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
        self._state.rows(f"UPDATE seat SET {AFRESH} WHERE link = ? AND {OWED}", link)
        self._paused.clear()
        self.wake.set()

    def decide(self, link: int, student: str, version: int | None, send_ours: bool) -> None:
        """The instructor's answer about one mark. It lapses if our mark has changed since."""
        change = f"{AFRESH}, insisted = version" if send_ours else "delivery = 'left'"
        self._state.rows(
            f"""UPDATE seat SET {change}, problem = NULL
            WHERE link = ? AND student = ? AND version = ? AND score NOT NULL""",
            link,
            student,
            version,
        )
        self.wake.set()

    def send_due(self, stop: threading.Event) -> None:
        due = f"SELECT link, student FROM seat WHERE {OWED} AND next_try <= ? ORDER BY next_try"
        for key in self._state.rows(due, time.time()):
            seat = self._state.row(f"{SEATS} WHERE link = ? AND student = ? AND {OWED}", *key)
            if seat is None or stop.is_set():
                continue
            paused = self._paused.get(_platform(seat), 0) > time.time()
            # Moodle refuses a second score with the same timestamp, to the whole second.
            if not paused and int(time.time()) > int(seat["last_stamp"]):
                self._send(seat)

    def _note_seat(self, seat: Row, standing: Standing) -> None:
        if standing.total is None:
            return  # a post without a score would erase the one that is there
        comment = f"{round(standing.total, 2):g} of {standing.maximum:g}"
        comment += " so far; written answers are still to be marked." if standing.unmarked else "."
        wanted: dict[str, Any] = {
            "score": standing.total,
            "maximum": standing.maximum,
            "comment": comment,
        }
        wanted |= {"submitted_at": standing.result.submitted_at, "dated": _dated(seat, standing)}
        if any(seat[name] != value for name, value in wanted.items()):
            wanted |= {"delivery": "due", "tries": 0, "next_try": 0, "version": seat["version"] + 1}
            self._state.update_seat(seat, **wanted)

    def _send(self, seat: Row) -> None:
        column = None
        try:
            column = Column(self._tool, seat)
            column.find(seat["maximum"])
            self._deliver(seat, column)
        except FAILURES as error:
            self._wait(seat, failure_of(error, column))
        else:
            self._failures.pop(_platform(seat), None)

    def _deliver(self, seat: Row, column: Column) -> None:
        share, sent = share_of(seat), json.loads(seat["sent"])
        is_there = False
        if can_be_read(seat) and seat["insisted"] != seat["version"]:
            held = column.marks(seat["sub"]).get(seat["sub"], LmsMark())
            is_there = held.is_share(share)
            if not (is_there or held.is_from_us(seat)):
                self._state.update_seat(seat, held=json.dumps(held))
                self._settle(seat, "asks")
                return
        is_repeat = is_there and seat["posted"] == seat["version"]  # perhaps only a reply was lost
        if not is_repeat or sent[0] == share:
            stamp, may_hold = time.time(), json.dumps([*dict.fromkeys([*sent, share])])
            self._state.update_seat(seat, last_stamp=stamp, sent=may_hold, posted=seat["version"])
            _post(seat, column, stamp, is_repeat)
        self._state.update_seat(seat, sent=json.dumps([share]), recorded=seat["dated"], held=None)
        self._settle(seat, "delivered")

    def _wait(self, seat: Row, failure: Failure) -> None:
        """Even a refusal is tried again: someone may publish the assignment, or mend a setting."""
        platform, now = _platform(seat), time.time()
        asked = min(failure.wait or 0, LONGEST_WAIT)
        if not failure.is_refusal:
            self._failures[platform] += 1
        if (beyond := self._failures[platform] - OUTAGE) >= 0 and not failure.is_refusal:
            # Pause only briefly: the fault may lie with a few scores, and not the whole platform.
            self._paused[platform] = now + max(FIRST_WAIT * min(2**beyond, 10), asked)
        elif failure.wait is not None:
            self._paused[platform] = now + (asked or FIRST_WAIT)
        seconds = max(min(FIRST_WAIT * 2 ** min(seat["tries"] // 3, 20), LONGEST_WAIT), asked)
        self._state.update_seat(
            seat,
            if_unchanged=True,
            delivery="refused" if failure.is_refusal else "due",
            problem=failure.problem,
            failing_since=seat["failing_since"] or now,
            tries=seat["tries"] + 1,
            next_try=now + seconds,
        )

    def _settle(self, seat: Row, delivery: str) -> None:
        # A score that changed while this one was on its way stays due.
        self._state.update_seat(
            seat, if_unchanged=True, delivery=delivery, problem=None, failing_since=None
        )


def _platform(seat: Row) -> tuple[str, str]:
    return seat["issuer"], seat["client_id"]


def _enter_due_dates(store: MarkStore, seats: Mapping[str, list[Row]]) -> None:
    """Record each student's due date from the LMS in the history, where the policy reads it.

    If a student has two links with different dates, the later date counts.
    """
    known = Policy.of(store.course, store.assignment).in_the_lms
    changed: dict[str, str | None] = {}
    for student, own in seats.items():
        if dues := [seat["due"] for seat in own if seat["due"] is not None]:
            last = known[student].time.isoformat() if student in known else ""
            if max(dues) != last:
                changed[student] = max(dues) or None
    if changed:
        store.refuse_if_lost()
        decide(store.course, store.assignment, Kind.LMS_DUE, changed, By("the LMS", ""))


def _dated(seat: Row, standing: Standing) -> str | None:
    """The hand-in time to report to the LMS.

    If we charge for lateness, a late time is reported as the due date, so that the LMS does not
    charge a second time.
    """
    time, due = standing.result.submitted_at, seat["due"]
    if not (time and standing.policy.charges_for_lateness) or due == "":
        return time
    if due is None:  # no time is known to be safe, so the LMS is told of no new submission
        return seat["recorded"] if standing.days_late else time
    # Our deadlines last to the end of their minute, and the LMS's may not.
    safe = datetime.fromisoformat(due).replace(second=0, microsecond=0)
    return time if datetime.fromisoformat(time) <= safe else safe.isoformat()


def _post(seat: Row, column: Column, stamp: float, is_repeat: bool) -> None:
    is_new_work = seat["dated"] not in (None, seat["recorded"])
    comment = seat["comment"]
    if seat["dated"] != seat["submitted_at"]:
        comment += f" Handed in at {seat['submitted_at'][:16].replace('T', ' ')} UTC."
    # Canvas adds each comment to the earlier ones. Moodle erases the last if it is given none.
    if is_canvas(seat) and (is_repeat or not is_new_work):
        comment = None
    try:
        column.post(seat, stamp, comment, is_new_work)
    except LtiServiceException as error:
        if not (error.response.status_code == 422 and "attempts" in error.response.text):
            raise
        column.post(seat, stamp, comment, False)  # past Canvas's own limit, the mark still counts
