"""What goes on behind the pages, with an LMS or without: regrades, feedback files and backups."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook import journal
from autograder.gradebook.backups import AT_THE_DESK
from autograder.records.facts import MarkStore
from autograder.records.policy import Policy, check_policy
from autograder.reports.feedback import feedback_paths, write_feedback

from .regrades import Regrader
from .runs import WarmRuns

log = logging.getLogger("autograder")
WATCH_EVERY = 5  # seconds
AT_A_TIME = 25  # feedback pages, between which a marker's save gets its turn


class Background(ExitStack):
    def __init__(self, course: Course, must_confine: bool) -> None:
        super().__init__()
        self._last_course = course
        self.fault: str | None = None  # in the config
        self.runs = WarmRuns(self.course, must_confine)
        self.callback(self.runs.close)
        self.regrader = Regrader(self.course, self.runs)
        self.claims: dict[Any, dict[str, tuple[str, float]]] = defaultdict(dict)
        self.notices: dict[str, list[str]] = defaultdict(list)  # for each marker's next page
        self._slow = ThreadPoolExecutor(1)
        self.callback(self._slow.shutdown, wait=False, cancel_futures=True)
        self._worked_out: dict[Any, tuple[Any, Future[Any]]] = {}
        self._refreshed: dict[str, Any] = {}
        self._stop = threading.Event()
        self.threads: list[threading.Thread] = []

    def course(self) -> Course:
        """The config is read afresh, so an edit needs no restart. A faulty one is ignored."""
        try:
            course = Course.at(self._last_course.root)
            check_policy(course)
            self._last_course, self.fault = course, None
        except CourseError as error:
            if self.fault != str(error):
                log.warning("The last good settings stay in force: %s", error)
            self.fault = str(error)
        return self._last_course

    def start(self, catch_up: Callable[[str], None], workers: int) -> None:
        self.in_thread(lambda stop: self._watch(catch_up, stop))
        for _ in range(workers):
            self.in_thread(self.regrader.work)

    def in_thread(self, work: Callable[[threading.Event], None]) -> None:
        thread = threading.Thread(target=work, args=(self._stop,), daemon=True)
        thread.start()
        self.threads.append(thread)
        self.callback(thread.join)
        self.callback(self._stop.set)

    def slowly(self, key: Any, basis: Any, work: Callable[[], Any]) -> Future[Any]:
        """Run `work` in the background, for a page that is too slow to make within a request.

        The result is kept under `key`, and worked out again when `basis` changes.
        """
        kept = self._worked_out.get(key)
        if kept is None or (kept[0] != basis and kept[1].done()):
            kept = self._worked_out[key] = basis, self._slow.submit(work)
        return kept[1]

    def _watch(self, catch_up: Callable[[str], None], stop: threading.Event) -> None:
        while not stop.is_set():
            for assignment in self.course().assignments:
                try:
                    catch_up(assignment)
                    self._refresh_files(assignment)
                except (CourseError, OSError) as error:  # a file may be half-way through an edit
                    log.warning("Marks could not be brought up to date: %s", error)
                except Exception:
                    log.exception("Marks could not be brought up to date.")
            stop.wait(WATCH_EVERY)

    def _refresh_files(self, assignment: str) -> None:
        course = self.course()
        store = MarkStore(course, assignment, remember=True)
        if not (students := store.students()):
            return
        newest, rubrics = (
            journal.rows(course, query.filter_by(assignment=assignment)) for query in AT_THE_DESK
        )
        rules = Policy.of(course, assignment), rubrics
        entry = newest[0][0] if newest else 0
        last_rules, last_entry = self._refreshed.get(assignment, (None, 0))
        if (last_rules, last_entry) == (rules, entry):
            return
        if last_rules == rules and last_entry < entry:
            students = sorted(journal.changed_since(course, assignment, last_entry))
        store.back_up()
        notebooks = [path.stem for path in course.notebooks(assignment)]
        for start in range(0, len(students), AT_A_TIME):
            some = students[start : start + AT_A_TIME]
            with store.locked():
                standings = list(store.standings(some))
                store.note_penalties(standings, store.shares_lost(some))
                for standing in standings:
                    paths = feedback_paths(course, assignment, standing.result.student, notebooks)
                    write_feedback(paths, standing, only_if_stale=True)
            if self._stop.wait(0.05):
                return
        self._refreshed[assignment] = rules, entry
