"""A link's marks and roster are read back from the LMS when an instructor looks at the class."""

import logging
import queue
import threading
import time
from dataclasses import dataclass

from autograder.background.background import Background
from autograder.lms_state.links import Link
from autograder.lms_state.lms_marks import MarkInLms
from autograder.lti.protocol.claims import details_of, role_of
from autograder.lti.protocol.column import Column, can_be_read
from autograder.lti.protocol.failures import FAILURES, failure_of
from autograder.lti.protocol.tool import Tool

log = logging.getLogger("autograder")
FRESH_SECONDS = 60


@dataclass(frozen=True)
class Reading:
    time: float
    problems: list[str]


class Reader:
    def __init__(self, tool: Tool, background: Background) -> None:
        self._tool, self._state, self._background = tool, tool.state, background
        self._asked: queue.SimpleQueue[int] = queue.SimpleQueue()
        self.pending: set[int] = set()
        self.last: dict[int, Reading] = {}

    def ask(self, link: int, even_if_fresh: bool = False) -> None:
        """Have the link read in the background, unless that was done a moment ago."""
        is_fresh = link in self.last and time.time() - self.last[link].time < FRESH_SECONDS
        if link not in self.pending and (even_if_fresh or not is_fresh):
            self.pending.add(link)
            self._asked.put(link)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.read_next(wait=0.5)

    def read_next(self, wait: float = 0) -> bool:
        """Read the next link that was asked for, and tell whether there was one."""
        try:
            id = self._asked.get(timeout=wait)
        except queue.Empty:
            return False
        try:
            problems = self._read(id)
        except Exception:
            log.exception("The LMS could not be read.")
            problems = ["The service has failed to read it."]
        self.last[id] = Reading(time.time(), problems)
        self.pending.discard(id)
        return True

    def _read(self, id: int) -> list[str]:
        """Read the roster and the marks, and return a sentence for each that failed."""
        link = self._state.links.get(id)
        if link is None:
            raise LookupError(f"There is no link {id}.")
        problems = []
        for what, read in (("roster", self._read_roster), ("marks", self._read_marks)):
            column = None
            try:
                column = Column(self._tool, link)
                read(link, column)
            except FAILURES as error:
                problems.append(
                    f"The {what} could not be read. {failure_of(error, column).problem}"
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
        if enrolled and link.assignment in self._background.course().assignments_in_use:
            self._background.refresh(link.assignment, enrolled)  # they may have a mark already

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
