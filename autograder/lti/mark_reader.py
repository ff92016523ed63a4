"""A link's marks and roster are read back from the LMS when an instructor looks at the class."""

import logging
import queue
import threading
import time
from dataclasses import dataclass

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
    def __init__(self, tool: Tool) -> None:
        self._tool, self._state = tool, tool.state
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
            try:
                id = self._asked.get(timeout=0.5)
            except queue.Empty:
                continue
            try:
                problems = self._read(id)
            except Exception:
                log.exception("The LMS could not be read.")
                problems = ["The service has failed to read it."]
            self.last[id] = Reading(time.time(), problems)
            self.pending.discard(id)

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
        for member in column.members():
            sub, details = str(member["user_id"]), details_of(member)
            is_news = sub not in known or (details["sis_id"] and not known[sub].sis_id)
            is_active = member.get("status", "Active") == "Active"
            if is_news and is_active and role_of(member.get("roles", [])) == "student":
                self._state.students.enrol(link, sub, **details)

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
