"""Keeps a Run of each assignment warm, so that no upload waits for a grader to start."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.run import Run
from autograder.sandbox.isolation import isolation_of, unprotected


class WarmRuns:
    def __init__(self, course: Callable[[], Course], must_confine: bool) -> None:
        self._course, self._must_confine = course, must_confine
        self._runs: dict[str, Run] = {}
        self._users: dict[Run, int] = defaultdict(int)
        self._opening = threading.Lock()
        # Two results of one student must be stored in the order in which they were planned.
        self.turns: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def close(self) -> None:
        for run in self._users:
            run.close()

    @contextmanager
    def of(self, assignment: str) -> Iterator[Run]:
        """A warm Run, made anew when the instructor has changed the course."""
        course = self._course()
        fingerprint = fingerprint_of(course, assignment)
        with self._opening:
            run = self._runs.get(assignment)
            if run is None or run.fingerprint != fingerprint:
                run = self._runs[assignment] = self._started(course, assignment)
            run.course = course  # its policy may be newer
            self._users[run] += 1
        try:
            yield run
        except CourseError:
            self._runs.pop(assignment, None)  # its sandbox may have died
            raise
        finally:
            with self._opening:
                self._users[run] -= 1
                for old in [
                    r for r, n in self._users.items() if not n and r not in self._runs.values()
                ]:
                    old.close()
                    del self._users[old]

    def _started(self, course: Course, assignment: str) -> Run:
        run = Run(course, assignment)
        try:
            if isolation_of(run.grader.guards) != "full" and self._must_confine:
                raise CourseError(
                    "The service runs only with full confinement (Linux, Landlock and libseccomp). "
                    f"Here, students' code could {'; '.join(unprotected(run.grader.guards))}."
                )
        except BaseException:
            run.close()
            raise
        return run
