"""A session runs one notebook. When its child dies, a new one replays the finished cells."""

import re
import signal
import socket
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np

from autograder.errors import CourseError, Held
from autograder.student.without import Without

from .breaches import Targets
from .from_child import Garbled
from .launcher import NO_ROOM, ChildProcess, Sandbox
from .outcomes import (
    BROKEN,
    DISK_FULL,
    OUT_OF_MEMORY,
    Call,
    Called,
    Code,
    Raised,
    Returned,
    Stopped,
)
from .outputs import KINDS, PICTURE_ROOM, PICTURES
from .remote import Asker, read_raised
from .scripts import Line, Reading
from .watchdog import MOST_FILES, Clock, WatchedChannel, out_of_memory

T = TypeVar("T")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
CELLS_OF_OUTPUT = 8  # a notebook keeps as much output as this many full cells
SEED_NEW_GENERATORS = Code(
    "__import__('importlib').import_module('autograder.student.seeding').seed_new_generators()"
)


@dataclass
class Ran:
    outputs: list[tuple[str, str]] = field(default_factory=list)
    errors: list[Raised | Stopped] = field(default_factory=list)
    value: str | None = None  # of the cell's last line, as it is shown
    complained: bool = False  # whether the instructor's code wrote to stderr

    @property
    def stopped(self) -> bool:
        return any(isinstance(error, Stopped) for error in self.errors)


@dataclass(frozen=True)
class Served:
    connection: socket.socket
    pid: int | None = None  # of the process that answers, whose work counts as the child's


@dataclass(frozen=True)
class Corrections:
    """The child binds these names to functions that are served over the socket from `connect()`."""

    names: Sequence[str]
    connect: Callable[[], AbstractContextManager[Served]]
    own_form: bool = False  # which runs the student's own functions too, and they may never end


class Session:
    def __init__(
        self,
        sandbox: Sandbox,
        files: Mapping[str, bytes],
        clock: Clock,
        history: Sequence[Code] = (),
        corrections: Corrections | None = None,
    ) -> None:
        self._sandbox, self._files, self._clock = sandbox, files, clock
        self._corrections = corrections
        self._child: ChildProcess | None = None
        self._helpers, self._beside = ExitStack(), ExitStack()
        self._killed_in_replay: set[Code] = set()
        self._answers_above = 0  # this child may have seen the right answers above this place
        self.limits = sandbox.limits
        self._cell_room = int(sandbox.limits.output_kb * 1024)
        self._room = CELLS_OF_OUTPUT * self._cell_room
        self.history = list(history)
        self.guards: list[str] = []
        self.notes: dict[str, list[str]] = {"warnings": [], "reached": [], "corrected": []}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if self._child and failure is None:
                with suppress(Stopped, Raised):
                    self.step(self._collect_notes)
        finally:
            with self._beside:
                self._end()

    def beside(self) -> "Session":
        """Make a session with the same files and a clock of its own, which ends with this one."""
        session = Session(self._sandbox, self._files, Clock(self.limits))
        self._beside.callback(session._end)
        return session

    def another(self, history: Sequence[Code], corrections: Corrections | None) -> "Session":
        """Make a fresh session with the same files, whose time counts towards this submission."""
        return Session(self._sandbox, self._files, self._clock, history, corrections)

    def aside(self, history: Sequence[Code], seconds: float) -> "Session":
        """Make a fresh session for a question of ours, whose time is not the student's."""
        limits = replace(self.limits, exercise_seconds=seconds, submission_seconds=seconds)
        return Session(self._sandbox, self._files, Clock(limits), history)

    @contextmanager
    def apart(self, seconds: float | None, memory_mb: float | None) -> Iterator["Session"]:
        """Run the cells so far in a fresh child, whose later steps have these limits.

        It has no corrected function, its time is its own, and its notes and files are dropped.
        """
        seconds = seconds or self.limits.exercise_seconds
        limits = replace(
            self.limits,
            memory_mb=memory_mb or self.limits.memory_mb,
            submission_seconds=self.limits.submission_seconds + 4 * seconds,
        )
        history = [SEED_NEW_GENERATORS, *self.history]
        session = Session(self._sandbox, self._files, Clock(limits), history)
        session.limits = limits
        try:
            session.step(lambda: None)  # the cells are replayed under the limit that they had
            session._clock.limits = replace(limits, exercise_seconds=seconds)
            yield session
        finally:
            session._end()

    def step(self, action: Callable[[], T]) -> T:
        """Do one cell's or one exercise's work, with a fresh allowance of time."""
        try:
            return self._try(action)
        except Stopped as stopped:
            if not stopped.killed:
                raise
        return self._try(action)

    def rerun(self, action: Callable[[], T]) -> T:
        """Take a step that repeats the student's work for an experiment of ours.

        It adds to the submission's time only if it is stopped, since we chose how often to run it.
        """

        def uncharged() -> T:
            with self._clock.uncharged(share=1):
                return action()

        return self.step(uncharged)

    def run(self, code: Code, share_of_time: float = 1) -> Ran:
        def timed() -> Ran:
            self._clock.restart(share_of_time)
            room = self._cell_room if code.is_marked else min(self._cell_room, self._room)
            return self._run(code, room)

        try:
            ran = self.step(timed)
        except Stopped as stopped:
            return Ran(errors=[stopped])
        self.history.append(code)
        self._room = max(self._room - sum(_size(*output) for output in ran.outputs), 64)
        return ran

    def get(self, name: str) -> Any:
        return self._asker.ask("get", name)

    def call_each(self, name: str, calls: Sequence[Call], watch: bool = False) -> list[Called]:
        replies = self._asker.ask("call_each", name, list(calls), watch)
        if not isinstance(replies, list) or len(replies) != len(calls):
            raise Garbled
        return [_read_outcome(reply) for reply in replies]

    def read_variables(self, readings: Sequence[Reading]) -> list[Any]:
        values = self._asker.ask("read_variables", list(readings))
        if not isinstance(values, list) or len(values) != len(readings):
            raise Garbled
        return values

    def run_script(
        self,
        lines: Sequence[Line],
        given: Mapping[str, Any],
        chance: Any,
        readings: Sequence[Reading],
        place: int,
    ) -> tuple[list[Any], str]:
        """Run the lines on `given`, which may hold the right answer to anything above `place`."""
        self._answers_above = max(self._answers_above, place)
        match self._asker.ask("run_script", lines, given, chance, list(readings)):
            case [list(values), str(failed)] if len(values) == len(readings):
                return values, failed
        raise Garbled

    def forget_answers_at(self, place: int) -> None:
        """End the child, with its files, if it may have seen the right answer at this place."""
        if place < self._answers_above:
            self._end()

    def forbid(self, without: Without) -> None:
        self._asker.ask("forbid", without)

    def breaches(self, targets: Targets) -> list[str]:
        """List what the child can do to these. Trust this only before any student's code runs."""
        try:
            return self.step(lambda: self._asker.ask("breaches", targets))
        except (Stopped, Raised, Held) as error:
            raise CourseError(f"The probe of confinement has failed: {error}") from None

    def files_left(self) -> dict[str, bytes]:
        """Return the files in the child's folder.

        The child reads them itself, so a link leads nowhere new.
        """
        with suppress(Stopped, Raised):
            files = self.step(lambda: self._asker.ask("files"))
            if isinstance(files, dict) and len(files) <= MOST_FILES:
                return {
                    name: content.tobytes()
                    for name, content in files.items()
                    if isinstance(content, np.ndarray) and _stays_inside(name)
                }
        return {}

    def _try(self, action: Callable[[], T]) -> T:
        while self._child is None:
            self._start()
        return self._timed(action)

    def _timed(self, action: Callable[[], T]) -> T:
        self._clock.restart()
        try:
            done = action()
            self._sandbox.require_room()
            return done
        except Garbled:
            self._end()
            raise Stopped("It sent the grader something that could not be read.") from None
        except (EOFError, ConnectionError):
            raise self._death() from None
        except Stopped:
            self._end()
            raise

    def _start(self) -> None:
        served = None
        if self._corrections:
            served = self._helpers.enter_context(self._corrections.connect())
        connection = served.connection if served else None
        child = self._child = self._sandbox.spawn(self._files, connection, self.limits)
        channel = WatchedChannel(child.channel, child.pid, child.scratch, self._clock)
        self._asker = Asker(channel)
        own = [name for name in self._files if name not in self._sandbox.handout_names]
        try:
            self.guards = self._timed(partial(self._asker.ask, "start", own))
            if self._corrections:
                pins = list(self._corrections.names), self._corrections.own_form
                self._timed(partial(self._asker.ask, "pin", *pins))
        except (Stopped, Raised):
            raise self._sandbox.failure() from None  # no code of the student's has run yet
        channel.start_watching(served.pid if served else None)
        for place, code in enumerate(self.history):
            try:
                self._timed(partial(self._replay, code))
            except Stopped as stopped:
                if stopped.killed and code not in self._killed_in_replay:
                    self._killed_in_replay.add(code)  # it finished before, so it gets another go
                else:
                    del self.history[place]
                return

    def _replay(self, code: Code) -> None:
        """Run a cell again in a new child. The student is charged only if it fails to finish."""
        # A cell that only just finished the first time must not be lost now.
        with self._clock.uncharged(share=1 if self._corrections else 2):
            self._run(code, 0)

    def _run(self, code: Code, room: int) -> Ran:
        try:
            reply = self._asker.ask("run", code, room)
        except Raised as raised:
            return Ran(errors=[raised])
        match reply:
            case [list(outputs), list(errors), str() | None as value, bool(complained)]:
                found: list[Raised | Stopped] = [read_raised(error) for error in errors[:10]]
                return Ran(_read_outputs(outputs, room), found, value, complained)
        raise Garbled

    def _collect_notes(self) -> None:
        notes = self._asker.ask("notes")
        if not isinstance(notes, dict):
            return
        for kind, kept in self.notes.items():
            found = notes.get(kind)
            if isinstance(found, list):
                kept.extend(note[:400] for note in found[:5] if isinstance(note, str))

    def _death(self) -> Stopped:
        status = self._end(wait=True)
        if status is None:
            raise self._sandbox.failure()  # the template died, and took the child with it
        if status == OUT_OF_MEMORY:
            return out_of_memory(self.limits)
        if status == DISK_FULL:
            raise Held(NO_ROOM)
        if status == BROKEN:
            return Stopped("It replaced or removed something that Python or a library needs.")
        if status >= 0:
            return Stopped("It ended Python itself, as `exit()` or `os._exit()` does.")
        return Stopped("It made Python crash.", killed=status == -signal.SIGKILL)

    def _end(self, wait: bool = False) -> int | None:
        child, self._child, self._answers_above = self._child, None, 0
        with self._helpers:
            return child.end(wait) if child else None


def _stays_inside(name: object) -> bool:
    """Tell whether the name is a plain path inside the folder.

    `./big.csv` is refused too. It would not be seen to replace the handout's `big.csv`, which is a
    link, so writing it would change the copy that all students share.
    """
    is_text = isinstance(name, str) and "\0" not in name
    return is_text and not {"", ".", ".."} & set(str(name).split("/"))


def _read_outcome(reply: Any) -> Called:
    match reply:
        case [str("returned"), value, bool(changed), str(form)]:
            return Returned(value, changed, form)
        case [str("raised"), details]:
            return read_raised(details)
    raise Garbled


def _size(kind: str, text: str) -> int:
    return len(text) // (PICTURE_ROOM if kind in PICTURES.values() else 1)


def _read_outputs(outputs: list[Any], room: int) -> list[tuple[str, str]]:
    kept, left = [], 2 * room  # once for text, and once for pictures
    for output in outputs:
        match output:
            case [str(kind), str(text)] if kind in KINDS and text:
                left -= _size(kind, text)
                if left < -100 or (kind in PICTURES.values() and not BASE64.fullmatch(text)):
                    break
                kept.append((kind, text))
            case _:
                raise Garbled
    return kept
