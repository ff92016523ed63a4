"""Keeps the LMS's gradebook equal to ours. One thread sends, and always the newest score."""

import json
import logging
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime

import requests
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem

from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.records.marks import MarkStore
from autograder.records.totals import Standing

from .lti.protocol import AGS, Connector, Tool
from .store import Row

log = logging.getLogger("autograder")
FIRST_WAIT, LONGEST_WAIT = 2, 900  # seconds
LOOK_EVERY = 5  # for marks given in formgrader, or by a regrade
DOUBTFUL_TRIES = 5  # of a refusal that a new token or a later timestamp may cure
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
SEATS = """SELECT seat.*, link.issuer, link.client_id, link.resource, link.title, link.assignment,
    link.endpoint, student.sub
    FROM seat JOIN link ON link.id = seat.link JOIN student ON student.id = seat.student"""


class Courier:
    def __init__(self, tool: Tool, course: Callable[[], Course]) -> None:
        self._tool, self._state, self._course = tool, tool.state, course
        self._paused: dict[tuple[str, str], float] = {}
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
                self.send_due()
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
            for standing in MarkStore(self._course(), assignment).standings(seats):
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
        self._state.rows(
            """UPDATE seat SET delivery = 'due', tries = 0, next_try = 0
            WHERE link = ? AND delivery IN ('due', 'refused')""",
            link,
        )
        self._paused.clear()
        self.wake.set()

    def send_due(self) -> None:
        due = "delivery = 'due' AND next_try <= ? ORDER BY next_try"
        for key in self._state.rows(f"SELECT link, student FROM seat WHERE {due}", time.time()):
            (seat,) = self._state.rows(f"{SEATS} WHERE link = ? AND student = ?", *key)
            paused = self._paused.get((seat["issuer"], seat["client_id"]), 0) > time.time()
            # Moodle refuses a second score with the same timestamp, to the whole second.
            if not paused and int(time.time()) > int(seat["last_stamp"]):
                self._send(seat)

    def _note_seat(self, seat: Row, standing: Standing) -> None:
        if standing.total is None:
            return  # a post without a score would erase the one that is there
        comment = f"{round(standing.total, 2):g} of {standing.maximum:g}"
        comment += " so far; written answers are still to be marked." if standing.unmarked else "."
        wanted = (standing.total, standing.maximum, comment, standing.result.submitted_at)
        if wanted != (seat["score"], seat["maximum"], seat["comment"], seat["submitted_at"]):
            self._state.rows(
                """UPDATE seat SET score = ?, maximum = ?, comment = ?, submitted_at = ?,
                version = version + 1, delivery = 'due', problem = NULL, tries = 0, next_try = 0
                WHERE link = ? AND student = ?""",
                *(*wanted, seat["link"], seat["student"]),
            )

    def _send(self, seat: Row) -> None:
        stamp = time.time()
        self._update(seat, last_stamp=stamp)
        platform = self._tool.settings.platform(seat["issuer"], seat["client_id"])
        if platform is None:
            self._settle(seat, "refused", "Its platform is no longer in the service's settings.")
            return
        connector = Connector(self._tool, platform)
        try:
            _post(connector, seat, stamp)
        except LtiServiceException as error:
            self._answered(seat, connector, error.response)
        except (requests.RequestException, LookupError, ValueError) as error:
            self._wait(seat, f"The LMS could not be reached ({type(error).__name__}).")
        except LtiException as error:
            self._settle(seat, "refused", str(error))
        else:
            self._settle(seat, "delivered", None)

    def _answered(self, seat: Row, connector: Connector, response: requests.Response) -> None:
        status = response.status_code
        problem = f"The LMS answered {status}: {response.text[:300]}"
        throttled = status == 429 or (status == 403 and "rate limit" in response.text.lower())
        if status == 401:
            connector.forget_tokens()
        if throttled or status in (200, 408) or status >= 500:
            asked = response.headers.get("Retry-After", "")
            self._wait(seat, problem, int(asked) if asked.isdecimal() else 0)
        elif status in (401, 409) and seat["tries"] < DOUBTFUL_TRIES:
            self._wait(seat, problem)
        else:
            self._settle(seat, "refused", problem)

    def _wait(self, seat: Row, problem: str, at_least: int = 0) -> None:
        seconds = min(max(FIRST_WAIT * 2 ** min(seat["tries"], 20), at_least), LONGEST_WAIT)
        # The whole platform rests too, but briefly: the fault may be this one score's.
        rest = max(min(seconds, 10 * FIRST_WAIT), min(at_least, LONGEST_WAIT))
        self._paused[seat["issuer"], seat["client_id"]] = time.time() + rest
        self._update(seat, problem=problem, tries=seat["tries"] + 1, next_try=time.time() + seconds)

    def _settle(self, seat: Row, delivery: str, problem: str | None) -> None:
        self._state.rows(
            # A score that changed while this one was on its way stays due.
            """UPDATE seat SET delivery = ?, problem = ?
            WHERE link = ? AND student = ? AND version = ?""",
            *(delivery, problem, seat["link"], seat["student"], seat["version"]),
        )

    def _update(self, seat: Row, **values: object) -> None:
        columns = ", ".join(f"{name} = ?" for name in values)
        sql = f"UPDATE seat SET {columns} WHERE link = ? AND student = ?"
        self._state.rows(sql, *values.values(), seat["link"], seat["student"])


def _post(connector: Connector, seat: Row, stamp: float) -> None:
    endpoint = json.loads(seat["endpoint"] or "{}")
    column = None
    if not endpoint.get("lineitem"):
        if not endpoint.get("lineitems"):
            raise LtiException("The LMS gave no gradebook column. Let the tool send grades.")
        column = LineItem().set_label(seat["title"]).set_score_maximum(seat["maximum"])
        column.set_tag(seat["assignment"]).set_resource_link_id(seat["resource"])
    service = AssignmentsGradesService(connector, endpoint | {"scope": _scopes(endpoint, column)})
    if column:
        column = service.find_or_create_lineitem(column, find_by="resource_link_id")
    when = {"submittedAt": seat["submitted_at"]} if seat["submitted_at"] else {}
    grade = (
        Grade()
        .set_user_id(seat["sub"])
        .set_score_given(seat["score"])
        .set_score_maximum(seat["maximum"])
        .set_comment(seat["comment"])
        .set_timestamp(datetime.fromtimestamp(stamp, UTC).isoformat(timespec="milliseconds"))
        .set_activity_progress("Completed")
        .set_grading_progress("FullyGraded")  # Moodle clears the grade on PendingManual
        # Or Canvas would count each post as one of the student's attempts.
        .set_extra_claims({"submission": when, CANVAS_SUBMISSION: {"new_submission": False}})
    )
    service.put_grade(grade, column)


def _scopes(endpoint: dict[str, list[str]], column: LineItem | None) -> list[str]:
    needed = [f"{AGS}scope/score", *[f"{AGS}scope/lineitem"] * bool(column)]
    return [scope for scope in needed if scope in endpoint.get("scope", [])]
