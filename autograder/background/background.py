"""`Background` keeps a course up to date behind its pages, with an LMS or without.

Every few seconds it looks for a change. It then updates the copies of each standing that has moved,
and queues whatever is not judged yet.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial

from autograder.copies.update import update_copies
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.backups import back_up
from autograder.gradebook.connection import outside_version
from autograder.gradebook.journal import GRADER, newest_entries
from autograder.records.facts import Records
from autograder.records.roster import best_roster
from autograder.rules.standing import Standing

from .course_watch import LiveCourse, state_of_drafts, state_of_facts
from .judging import judge_attempt, judge_what_is_missing, published
from .previews import Previews
from .queue import JobQueue, Key, Kind
from .recent_standings import RecentStandings, state_of
from .workers import Worker

log = logging.getLogger("autograder")
LOOK_EVERY = 5  # seconds
REST = 10  # times as long as a look took, so that a large course leaves the pages their share
LONGEST_REST = 30  # seconds, since a marker's work reaches feedback and the LMS at the next look
SWEEP_EVERY = 3600  # seconds, after which even the copies of standings that have not moved are read
OUR_FAULT = "The autograder itself has failed, and keeps trying. Its log has the details."


class Background(ExitStack):
    def __init__(self, course: Course, new_worker: Callable[[], Worker] = Worker) -> None:
        super().__init__()
        self.course = LiveCourse(course)
        self.queue = JobQueue(new_worker)
        self.callback(self.queue.stop_workers)
        self.previews = Previews(self.course, self.queue)
        self.standings = RecentStandings()
        self.also_look: Callable[[], None] = lambda: None  # the LTI service looks for uploads
        self.threads: list[threading.Thread] = []
        self._stop = threading.Event()
        self._problems: dict[str, str] = {}
        self._seen: tuple[object, object] = None, None
        self._copied: dict[tuple[str, str], tuple[Standing, int | None]] = {}
        self._looked_at: dict[str, object] = {}
        self._retried: set[tuple[str, str, str]] = set()
        self._swept_at = time.monotonic()

    def start(self, workers: int) -> None:
        for _ in range(workers):
            self.in_thread(self.queue.thread_to_serve())
        self.in_thread(self._watch)

    def in_thread(self, work: Callable[[threading.Event], None]) -> None:
        thread = threading.Thread(target=work, args=(self._stop,), daemon=True)
        thread.start()
        self.threads.append(thread)
        self.callback(thread.join)
        self.callback(self.queue.wake)
        self.callback(self._stop.set)

    def drain(self) -> None:
        """Do all that there is to do in this thread, in place of `start`."""
        while True:
            seen = self._seen
            self.look()
            ran = False
            while self.queue.run_next():
                ran = True
            if not ran and seen == self._seen:
                return

    def faults(self) -> list[str]:
        """Say what is wrong with the config and the roster, neither of which stops grading."""
        faults = []
        if fault := best_roster(self.course()).fault:
            faults.append(f"Grading goes on without the roster until it is mended: {fault}")
        if fault := self.course.fault:
            faults.append(f"The last good settings stay in force until this is mended: {fault}")
        return faults

    def problems(self) -> dict[str, str]:
        """Say why grading has stopped, for each assignment in which it has."""
        return self._problems | self.queue.problems()

    def pending(self, assignment: str) -> set[str]:
        """Return the students whose work is being graded."""
        return {str(key.about) for key in self.queue.keys(assignment, Kind.GRADE, Kind.UPLOAD)}

    def refresh(self, assignment: str, students: Iterable[str] | None, who: str = GRADER) -> None:
        """Update these students' copies now, and queue any judging that their standings lack."""
        chosen = None if students is None else list(students)
        for standing in update_copies(self.course(), assignment, chosen, who):
            if standing.to_judge:
                self.grade(assignment, standing.student, who)

    def grade(self, assignment: str, student: str, who: str = GRADER) -> None:
        key = Key(Kind.GRADE, assignment, student)
        self.queue.add(key, partial(self.grade_now, assignment, student, who))

    def grade_now(self, assignment: str, student: str, who: str, worker: Worker) -> None:
        records = published(worker, Records(self.course(), assignment))
        assert records.publication
        checks, edition = records.checks(), records.publication.edition
        judged = judge_what_is_missing(worker, records, student, checks, edition)
        # A result that a limit or a fault of ours has held gets one more try after each start.
        standing = records.standing(student)
        if standing and standing.attempt and self._is_due_another_try(standing):
            if standing.attempt.digest not in judged:
                judge_attempt(worker, records, student, standing.attempt, checks, edition)
            self._retried.add((assignment, student, standing.attempt.digest))
        update_copies(self.course(), assignment, [student], who)

    def look(self) -> None:
        course = self.course()
        if time.monotonic() - self._swept_at > SWEEP_EVERY:
            self._seen, self._copied, self._swept_at = (None, None), {}, time.monotonic()
        seen, now = self._seen, (state_of_drafts(course), state_of_facts(course))
        if seen != now or self._problems:
            problems = {}
            for name in course.assignments_in_use:
                try:
                    self._look_at(name, seen[0] != now[0] or name in self._problems)
                except (CourseError, OSError) as error:
                    problems[name] = str(error)
                except Exception:
                    if name not in self._problems:
                        log.exception("The marks of %s could not be brought up to date.", name)
                    problems[name] = OUR_FAULT
            for problem in set(problems.values()) - set(self._problems.values()):
                log.warning("Marks could not be brought up to date: %s", problem)
            self._seen, self._problems = now, problems
            back_up(course)
        self.also_look()

    def _look_at(self, name: str, is_edited: bool) -> None:
        records = Records(self.course(), name)
        if is_edited:
            self.previews.read_draft(records)
        self.previews.queue_work(records)
        # The newest entries are read first: one that comes later then shows at the next look.
        entries = newest_entries(records.course, name)
        # A week's marking moves one assignment, and the others need not be worked out again.
        state = records.course, outside_version(records.course), state_of(records), entries
        if is_edited or records.policy.slip_days or self._looked_at.get(name) != state:
            standings = self.standings.afresh(records)
        else:
            standings = self.standings.of(records)
        self._looked_at[name] = state
        now = {(name, s.student): (s, entries.get(s.student)) for s in standings}
        moved = [key[1] for key, value in now.items() if self._copied.get(key) != value]
        if moved:
            self.refresh(name, moved)
        self._copied |= now
        for standing, _ in now.values():
            if standing.to_judge or self._is_due_another_try(standing):
                self.grade(name, standing.student)

    def _is_due_another_try(self, standing: Standing) -> bool:
        if standing.attempt is None or standing.result.settled:
            return False
        key = standing.result.assignment, standing.student, standing.attempt.digest
        return key not in self._retried

    def _watch(self, stop: threading.Event) -> None:
        while not stop.is_set():
            started = time.thread_time()
            try:
                self.look()
            except (CourseError, OSError) as error:
                log.warning("Marks could not be brought up to date: %s", error)
            except Exception:
                log.exception("Marks could not be brought up to date.")
            rest = REST * (time.thread_time() - started)
            stop.wait(min(max(rest, LOOK_EVERY), LONGEST_REST))
