"""`Service` starts and stops the web server, the grading queue and the sender of marks."""

from typing import Any, Self

from filelock import FileLock, Timeout
from flask import Flask

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.desk.staff_view import group_in
from autograder.errors import CourseError
from autograder.grading.local import most_jobs
from autograder.lms_state.state import LmsState
from autograder.lti.protocol.signing_keys import Keys
from autograder.lti.protocol.tool import Tool
from autograder.records.attempts import Attempts
from autograder.records.policy import Policy
from autograder.web.app import DOWNLOAD_MB, serving

from .mark_reader import Reader
from .mark_sender import MarkSender
from .pages import registration
from .pages.app import make_app
from .settings import Settings
from .uploads import UploadQueue


class Service:
    def __init__(self, course: Course, settings: Settings) -> None:
        self.settings, self.background = settings, Background(course, must_confine=True)
        self.course = self.background.course
        folder = course.folder("service")
        self.keys = Keys(folder)
        try:
            self.background.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
        except Timeout:
            raise CourseError("The service is already running for this course.") from None
        self.state = LmsState(folder)
        self.tool = Tool(settings, self.keys, self.state)
        self.sender = MarkSender(self.tool, self.course)
        self.reader = Reader(self.tool)
        self.queue = UploadQueue(folder, self.state, self.background.runs, self.sender.note)
        regrader = self.background.regrader
        regrader.must_give_way = self.queue.is_busy  # a student is waiting for an upload
        regrader.before, regrader.after = self.queue.mend_attempts, self.sender.note

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.background.close()

    def web_app(self) -> Flask:
        return make_app(self, self.settings, self.keys.cookie_secret)

    def start(self) -> None:
        course, settings = self.course(), self.settings
        for assignment in course.assignments:
            Policy.of(course, assignment)
            with self.background.runs.of(assignment):
                pass
        self.queue.resume()
        jobs = settings.jobs or most_jobs(course.limits)
        self.background.in_thread(self.sender.run)
        self.background.in_thread(self.reader.run)
        self.background.start(self.catch_up, workers=max(jobs // 2, 1))
        workers = self.queue.tasks.create_consumer(
            workers=jobs, periodic=False, initial_delay=0.05, max_delay=0.05
        )
        # Not `workers.start()`, which would take over this process's signals.
        for thread in (workers.scheduler, *(thread for _, thread in workers.worker_threads)):
            thread.start()
            self.background.threads.append(thread)
        self.background.callback(workers.stop, graceful=True)
        largest = max(settings.upload_mb, DOWNLOAD_MB)
        self.background.enter_context(
            serving(self.web_app(), settings.host, settings.port, largest)
        )

    def catch_up(self, assignment: str) -> None:
        """Bring up to date the marks of students who came through an LMS or its desk.

        Work that was handed in with `autograder grade` is left for that command to regrade.
        """
        if not self.state.links.any_to(assignment):
            return
        course = self.course()
        ours = self.state.students.ids()
        ours.update(filter(group_in, Attempts(course, assignment).folders()))
        ask_first = Policy.of(course, assignment).preview_regrades
        self.background.regrader.catch_up(assignment, ours, ask_first)
        self.queue.retry_held(course, assignment)

    def health(self) -> dict[str, Any]:
        is_running = all(thread.is_alive() for thread in self.background.threads)
        return {
            "status": "ok" if is_running else "a worker has stopped",
            "uploads_waiting": self.state.uploads.count_waiting(),
            "scores_failing": self.state.marks.count_failing(),
        }

    def instructions(self) -> str:
        known = ", ".join(f"{p.issuer} (client {p.client_id})" for p in self.tool.platforms())
        return "\n".join(
            [
                registration.invitation(self.settings, self.state),
                registration.by_hand(self.settings),
                f"  The public key, for an LMS that cannot fetch it: {self.keys.public_path}",
                f"Registered so far: {known or 'none'}",
            ]
        )


def invitation_to(course: Course, settings: Settings) -> str:
    """Make an invitation for an LMS. This works whether the service is running or not."""
    folder = course.folder("service")
    Keys(folder)  # This makes the folder, and keeps it private.
    return registration.invitation(settings, LmsState(folder))
