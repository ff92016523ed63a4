"""`Service` starts and stops the web server, the grading queue and the sender of marks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from flask import Flask

from autograder.background.background import Background
from autograder.background.workers import Worker
from autograder.course.settings import Course
from autograder.errors import CourseError, NotConfined
from autograder.grading.local import most_jobs
from autograder.limits import Limits
from autograder.lms_state.state import LmsState
from autograder.lti.protocol.signing_keys import Keys
from autograder.lti.protocol.tool import Tool
from autograder.sandbox.isolation import isolation_of
from autograder.web.app import DOWNLOAD_MB, serving
from autograder.web.downloads import Downloads

from .mark_reader import Reader
from .mark_sender import MarkSender
from .pages import registration
from .pages.app import make_app
from .settings import Settings
from .uploads import UploadGrader


class Service:
    def __init__(
        self, course: Course, settings: Settings, new_worker: Callable[[], Worker] = Worker
    ) -> None:
        self.settings, self.background = settings, Background(course, new_worker)
        self.course = self.background.course
        folder = course.folder("service")
        self.keys = Keys(folder)
        try:
            self.background.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
        except Timeout:
            raise CourseError("The service is already running for this course.") from None
        self.state = LmsState(folder)
        self.tool = Tool(settings, self.keys, self.state)
        self.sender = MarkSender(self.tool, self.background)
        self.reader = Reader(self.tool, self.background)
        self.uploads = UploadGrader(self.state, self.background)
        self.downloads = Downloads(self.background)
        self.background.also_look = self.uploads.look

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.background.close()

    def web_app(self) -> Flask:
        return make_app(self, self.settings, self.keys.cookie_secret)

    def start(self) -> None:
        settings = self.settings
        secrets = self.course().secrets
        try:
            self.background.queue.call("", lambda worker: worker.run(_require_confinement, secrets))
        finally:
            self.background.queue.stop_workers()
        self.background.in_thread(self.sender.run)
        self.background.in_thread(self.reader.run)
        self.background.start(workers=settings.jobs or most_jobs(self.course().limits))
        largest = max(settings.upload_mb, DOWNLOAD_MB)
        self.background.enter_context(
            serving(self.web_app(), settings.host, settings.port, largest)
        )

    def health(self) -> dict[str, Any]:
        status = "ok"
        if not all(thread.is_alive() for thread in self.background.threads):
            status = "a worker has stopped"
        elif self.background.problems():
            status = "grading has stopped"
        return {
            "status": status,
            "uploads_waiting": self.state.uploads.count_waiting(),
            "scores_failing": self.state.marks.count_failing(),
            "faults_in_settings": len(self.background.faults()),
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


def _require_confinement(secrets: list[Path]) -> None:
    """Refuse anything less than full, under which one upload could leave something for the next."""
    # Only the worker needs the libraries that these import.
    from autograder.sandbox.cleanup import scratch_folder
    from autograder.sandbox.launcher import Sandbox
    from autograder.sandbox.probe import probe

    with scratch_folder() as folder, Sandbox({}, [], [*secrets, folder], Limits()) as sandbox:
        found = probe(sandbox, folder)
    if found.fault or isolation_of(found.guards) != "full":
        needs = "The service runs only with full confinement (Linux, Landlock and libseccomp)."
        raise NotConfined(f"{needs} {found.fault or ''}".strip())


def invitation_to(course: Course, settings: Settings) -> str:
    """Make an invitation, whether the service is running or not."""
    folder = course.folder("service")
    Keys(folder)  # this makes the folder private
    return registration.invitation(settings, LmsState(folder))
