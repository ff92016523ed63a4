"""Reads a link's marks and roster back from the LMS, whenever an instructor looks at the class."""

import json
import logging
import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from autograder.lms_state.database import Row
from autograder.lms_state.lms_marks import SEATS, LmsMark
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
        is_fresh = link in self.last and time.time() - self.last[link].time < FRESH_SECONDS
        if link not in self.pending and (even_if_fresh or not is_fresh):
            self.pending.add(link)
            self._asked.put(link)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            with suppress(queue.Empty):
                id, problems = self._asked.get(timeout=0.5), ["The service has failed to read it."]
                try:
                    problems = self._read(id)
                except Exception:
                    log.exception("The LMS could not be read.")
                self.last[id] = Reading(time.time(), problems)
                self.pending.discard(id)

    def _read(self, id: int) -> list[str]:
        (link,), problems = self._state.rows("SELECT * FROM link WHERE id = ?", id), []
        for what, read in (("roster", self._read_roster), ("marks", self._read_marks)):
            column = None
            try:
                read(link, column := Column(self._tool, link))
            except FAILURES as error:
                problems.append(
                    f"The {what} could not be read. {failure_of(error, column).problem}"
                )
        return problems

    def _read_roster(self, link: Row, column: Column) -> None:
        seats = "SELECT sub, sis_id FROM student JOIN seat ON student = id WHERE link = ?"
        seated = {row["sub"]: row["sis_id"] for row in self._state.rows(seats, link["id"])}
        for member in column.members():
            sub, details = str(member["user_id"]), details_of(member)
            is_news = sub not in seated or (details["sis_id"] and not seated[sub])
            is_active = member.get("status", "Active") == "Active"
            if is_news and is_active and role_of(member.get("roles", [])) == "student":
                self._state.take_seat(link, sub, **details)

    def _read_marks(self, link: Row, column: Column) -> None:
        if not can_be_read(link):
            return
        seats = self._state.rows(f"{SEATS} WHERE link = ?", link["id"])
        column.find()
        marks = column.marks()
        for seat in seats:
            held = json.dumps(marks.get(seat["sub"], LmsMark()))
            # What was read is out of date for a score that was on its way meanwhile.
            if held != seat["held"] and seat["delivery"] not in ("due", "refused"):
                self._state.update_seat(seat, if_unchanged=True, held=held)
