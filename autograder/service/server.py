"""Starts and stops the whole service: the web server, the grading queue and the courier."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from filelock import FileLock, Timeout
from waitress import wasyncore
from waitress.server import create_server

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.local import most_jobs
from autograder.limits import MEGABYTE
from autograder.records.policy import Policy, check_policy

from .lti.keys import Keys
from .lti.protocol import Tool
from .queue import UploadQueue
from .scores import Courier
from .settings import Settings
from .store import State

log = logging.getLogger("autograder")
WEB_THREADS = 12
WATCH_EVERY = 10  # seconds


class Service:
    def __init__(self, course: Course, settings: Settings) -> None:
        self.settings, self._last_course = settings, course
        folder = course.folder("service")
        self.keys = Keys(folder)
        self._resources = ExitStack()
        try:
            self._resources.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
        except Timeout:
            raise CourseError("The service is already running for this course.") from None
        self.state = State(folder)
        self.tool = Tool(settings, self.keys, self.state)
        self.courier = Courier(self.tool, self.course)
        self.queue = UploadQueue(folder, self.state, self.course, self.courier.note)
        self._resources.callback(self.queue.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def course(self) -> Course:
        """The config is read afresh, so an extension needs no restart. A faulty one is ignored."""
        try:
            course = Course.at(self._last_course.root)
            check_policy(course)
            self._last_course = course
        except CourseError as error:
            log.warning("The last good settings stay in force: %s", error)
        return self._last_course

    def start(self) -> None:
        from .app import make_app

        for assignment in self._last_course.assignments:
            Policy.of(self._last_course, assignment)
            with self.queue.run(assignment):
                pass
        self.queue.resume()
        stop = threading.Event()
        courier = threading.Thread(target=self.courier.run, args=(stop,), daemon=True)
        courier.start()
        self._resources.callback(courier.join)
        watcher = threading.Thread(target=self._watch_course, args=(stop,), daemon=True)
        watcher.start()
        self._resources.callback(watcher.join)
        self._resources.callback(stop.set)
        workers = self.queue.tasks.create_consumer(
            workers=self.settings.jobs or most_jobs(self._last_course.limits),
            periodic=False,
            initial_delay=0.05,
            max_delay=0.05,
        )
        # Not `workers.start()`, which would take over this process's signals.
        for thread in (workers.scheduler, *(thread for _, thread in workers.worker_threads)):
            thread.start()
        self._resources.callback(workers.stop, graceful=True)
        # Far larger bodies are cut off unread; one a little too large gets a page that explains.
        largest = int(4 * self.settings.upload_mb * MEGABYTE) + MEGABYTE
        self._resources.enter_context(
            serving(
                make_app(self),
                self.settings.host,
                self.settings.port,
                max_request_body_size=largest,
            )
        )

    def _watch_course(self, stop: threading.Event) -> None:
        while not stop.wait(WATCH_EVERY):
            try:
                self.queue.catch_up()
            except (CourseError, OSError) as error:  # a file may be half-way through an edit
                log.warning("Marks could not be brought up to date: %s", error)
            except Exception:
                log.exception("Marks could not be brought up to date.")

    def instructions(self) -> str:
        url = self.settings.url
        return "\n".join(
            [
                "Give the LMS's administrator these:",
                f"  Login (OIDC initiation) URL                {url}/login",
                f"  Redirect, target link and deep linking URL {url}/launch",
                f"  Public key set (JWKS) URL                  {url}/jwks",
                f"  Or, the public key itself                  {self.keys.public_path}",
                "  Services: post scores, manage line items, deep linking; share the user's name",
                f"Platforms registered in c.Service.platforms: {len(self.settings.platforms)}",
            ]
        )


@contextmanager
def serving(app: Any, host: str, port: int, **options: Any) -> Iterator[None]:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is normal in a rush
    try:
        server: Any = create_server(
            app,
            host=host,
            port=port,
            threads=WEB_THREADS,
            connection_limit=500,
            asyncore_use_poll=True,
            **options,
        )
    except OSError as error:
        raise CourseError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join(5)


def wait_for_signal() -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    stop.wait()
