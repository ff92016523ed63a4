"""Starts and stops the whole service: the web server, the grading queue and the courier."""

from typing import Any, Self

from filelock import FileLock, Timeout

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.local import most_jobs
from autograder.records.attempts import Attempts
from autograder.records.policy import Policy

from .desk.room import group_in
from .lti import joining
from .lti.keys import Keys
from .lti.protocol import Tool
from .office import Office
from .queue import UploadQueue
from .reading import Reader
from .scores import Courier
from .settings import Settings
from .store import State
from .web import DOWNLOAD_MB, serving


class Service:
    def __init__(self, course: Course, settings: Settings) -> None:
        self.settings, self.office = settings, Office(course, must_confine=True)
        self.course = self.office.course
        folder = course.folder("service")
        self.keys = Keys(folder)
        try:
            self.office.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
        except Timeout:
            raise CourseError("The service is already running for this course.") from None
        self.state = State(folder)
        self.tool = Tool(settings, self.keys, self.state)
        self.courier = Courier(self.tool, self.course)
        self.reader = Reader(self.tool)
        self.queue = UploadQueue(folder, self.state, self.office.runs, self.courier.note)
        regrader = self.office.regrader
        regrader.must_give_way = self.queue.is_busy  # a student is waiting for an upload
        regrader.before, regrader.after = self.queue.mend_attempts, self.courier.note

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.office.close()

    def start(self) -> None:
        from .app import make_app

        course, settings = self.course(), self.settings
        for assignment in course.assignments:
            Policy.of(course, assignment)
            with self.office.runs.of(assignment):
                pass
        self.queue.resume()
        jobs = settings.jobs or most_jobs(course.limits)
        self.office.in_thread(self.courier.run)
        self.office.in_thread(self.reader.run)
        self.office.start(self.catch_up, workers=max(jobs // 2, 1))
        workers = self.queue.tasks.create_consumer(
            workers=jobs, periodic=False, initial_delay=0.05, max_delay=0.05
        )
        # Not `workers.start()`, which would take over this process's signals.
        for thread in (workers.scheduler, *(thread for _, thread in workers.worker_threads)):
            thread.start()
            self.office.threads.append(thread)
        self.office.callback(workers.stop, graceful=True)
        largest = max(settings.upload_mb, DOWNLOAD_MB)
        self.office.enter_context(serving(make_app(self), settings.host, settings.port, largest))

    def catch_up(self, assignment: str) -> None:
        """Bring up to date the marks of students who came through an LMS or its desk.

        Work that was handed in with `autograder grade` is left for that command to regrade.
        """
        if not self.state.row("SELECT 1 FROM link WHERE assignment = ?", assignment):
            return
        course = self.course()
        ours = {student for (student,) in self.state.rows("SELECT id FROM student")}
        ours.update(filter(group_in, Attempts(course, assignment).folders()))
        ask_first = Policy.of(course, assignment).preview_regrades
        self.office.regrader.catch_up(assignment, ours, ask_first)
        self.queue.retry_held(course, assignment)

    def health(self) -> dict[str, Any]:
        waiting = "SELECT count(*) FROM upload WHERE status = 'waiting'"
        failing = "SELECT count(*) FROM seat WHERE failing_since NOT NULL"
        is_running = all(thread.is_alive() for thread in self.office.threads)
        return {
            "status": "ok" if is_running else "a worker has stopped",
            "uploads_waiting": self.state.rows(waiting)[0][0],
            "scores_failing": self.state.rows(failing)[0][0],
        }

    def instructions(self) -> str:
        known = ", ".join(f"{p.issuer} (client {p.client_id})" for p in self.tool.platforms())
        return "\n".join(
            [
                joining.invitation(self.settings, self.state),
                joining.by_hand(self.settings),
                f"  The public key, for an LMS that cannot fetch it: {self.keys.public_path}",
                f"Registered so far: {known or 'none'}",
            ]
        )


def invitation_to(course: Course, settings: Settings) -> str:
    """It works whether the service is running or not."""
    Keys(folder := course.folder("service"))  # which makes the folder private
    return joining.invitation(settings, State(folder))
