"""A link's column, marks and roster are read back from the LMS, in one thread."""

import logging
import queue
import threading
import time
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from autograder.background.background import Background
from autograder.lms_state.links import Link
from autograder.lms_state.lms_marks import MarkInLms
from autograder.lms_state.state import LmsState
from autograder.lti.protocol.claims import details_of, role_of
from autograder.lti.protocol.column import Column, can_be_read
from autograder.lti.protocol.failures import FAILURES, failure_of
from autograder.lti.protocol.tool import Tool

log = logging.getLogger("autograder")
FRESH_SECONDS = 60
SWEEP_EVERY = 3600  # seconds, after which a link is read even if no one has opened it

Part = Literal["roster", "column", "marks"]
WHOLE: tuple[Part, ...] = ("roster", "column", "marks")


@dataclass(frozen=True)
class Reading:
    time: float
    problems: list[str]


def read_column(state: LmsState, background: Background, link: Link, column: Column) -> None:
    """Read the column's points and due date, and bring the marks that they affect up to date."""
    if found := column.maximum_and_due():
        moved = state.marks.record_column(link.id, *found)
        _refresh(background, link, moved)


def _refresh(background: Background, link: Link, students: list[str]) -> None:
    if students and link.assignment in background.course().assignments_in_use:
        background.refresh(link.assignment, students)


class Reader:
    def __init__(self, tool: Tool, background: Background) -> None:
        self._tool, self._state, self._background = tool, tool.state, background
        self._asked: queue.SimpleQueue[tuple[int, tuple[Part, ...]]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._unfinished: Counter[int] = Counter()  # whole readings, by link
        self._column_asked_at: dict[int, float] = {}
        self.last: dict[int, Reading] = {}

    def is_reading(self, link: int) -> bool:
        return self._unfinished[link] > 0

    def ask(self, link: int, even_if_fresh: bool = False) -> None:
        """Have the whole link read in the background, unless that was done a moment ago."""
        is_fresh = link in self.last and time.time() - self.last[link].time < FRESH_SECONDS
        with self._lock:
            # A reading that has begun may have missed a mark, so one more may wait behind it.
            is_room = self._unfinished[link] < 2
            if (even_if_fresh and is_room) or not (is_fresh or self.is_reading(link)):
                self._unfinished[link] += 1
                self._asked.put((link, WHOLE))

    def ask_for_column(self, link: int) -> None:
        """Have only the column read, unless that was asked for a moment ago."""
        if time.time() - self._column_asked_at.get(link, 0) >= FRESH_SECONDS:
            self._column_asked_at[link] = time.time()
            self._asked.put((link, ("column",)))

    def run(self, stop: threading.Event) -> None:
        swept_at = time.monotonic()
        while not stop.is_set():
            if not self.read_next(wait=0.5) and time.monotonic() - swept_at > SWEEP_EVERY:
                swept_at = time.monotonic()
                self.sweep()

    def sweep(self) -> None:
        """Have every link's column and marks read, since an LMS announces no change."""
        for link in self._state.links.all():
            self._asked.put((link.id, ("column", "marks")))

    def read_next(self, wait: float = 0) -> bool:
        """Read the next link that was asked for, and tell whether there was one."""
        try:
            id, parts = self._asked.get(timeout=wait)
        except queue.Empty:
            return False
        try:
            problems = self._read(id, parts)
        except Exception:
            log.exception("The LMS could not be read.")
            problems = ["The service has failed to read it."]
        if parts == WHOLE:
            self.last[id] = Reading(time.time(), problems)
            with self._lock:
                self._unfinished[id] -= 1
        return True

    def _read(self, id: int, parts: tuple[Part, ...]) -> list[str]:
        """Read these parts of the link, and return a sentence for each that failed."""
        link = self._state.links.get(id)
        if link is None:
            raise LookupError(f"There is no link {id}.")
        readers = {
            "roster": self._read_roster,
            "column": self._read_column,
            "marks": self._read_marks,
        }
        problems = []
        for part in parts:
            column = None
            try:
                column = Column(self._tool, link)
                readers[part](link, column)
            except FAILURES as error:
                problems.append(
                    f"The {part} could not be read. {failure_of(error, column).problem}"
                )
        return problems

    def _read_roster(self, link: Link, column: Column) -> None:
        known = {student.sub: student for student in self._state.students.at_link(link.id)}
        members, enrolled = list(column.members()), []
        for member in members:
            sub, details = str(member["user_id"]), details_of(member)
            is_news = sub not in known or (details["sis_id"] and not known[sub].sis_id)
            is_active = member.get("status", "Active") == "Active"
            if is_news and is_active and role_of(member.get("roles", [])) == "student":
                enrolled.append(self._state.students.enrol(link, sub, **details))
        _refresh(self._background, link, enrolled)  # they may have a mark already

    def _read_column(self, link: Link, column: Column) -> None:
        if link.endpoint:
            column.find()
            read_column(self._state, self._background, link, column)

    def _read_marks(self, link: Link, column: Column) -> None:
        if not can_be_read(link):
            return
        ours = self._state.marks.at_link(link.id)
        column.find()
        theirs = column.marks()
        for mark in ours:
            held = theirs.get(mark.sub, MarkInLms())
            # What was read is out of date for a score that was on its way meanwhile.
            if held != mark.held and not mark.is_owed:
                self._state.marks.record_reading(mark, held)
