"""Grading one assignment. The command line, nbgrader and the service all go through a Run."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

from autograder.copies.output_files import Filing
from autograder.copies.scores import GRADER, attempt_last_counted
from autograder.course.fingerprint import fingerprint_of
from autograder.course.release_settings import Release
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.decisions import decide
from autograder.gradebook.formgrader import add_ticks
from autograder.gradebook.journal import By, Kind
from autograder.intake.finding import HandIn
from autograder.records.attempts import Attempt, Attempts, attempt_from
from autograder.records.facts import BeforeAndAfter, MarkStore
from autograder.records.policy import Policy
from autograder.result import Result
from autograder.rules.changes import Change, change_between
from autograder.rules.pick_attempt import grade_task, without_remarks
from autograder.rules.standing import Standing

from .plan import Entrant, Marked, Task, stored_entrant, task_for
from .rewording import Rewordings

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

log = logging.getLogger("autograder")
BATCH_SECONDS = 2  # the most work that a killed run has to do again
UNTOUCHED = (
    "This notebook has no answers in it, so it was not counted, and your earlier attempt still "
    "counts. Did you pick the file that you downloaded, rather than the one that you saved?"
)
Regraded = tuple[Standing, Change | None]


class Run:
    """`submit` keeps hand-ins as attempts, and `regrade` brings their students' marks up to date.

    The grader starts only when a submission needs it. With `store` off, nothing is written.
    """

    def __init__(self, course: Course, assignment: str, store: bool = True) -> None:
        self.course, self.assignment, self.store = course, assignment, store
        self.files = Filing(course, assignment)
        self.fingerprint = fingerprint_of(course, assignment)
        self._rewordings = Rewordings(course, assignment, self.fingerprint)
        self._resources = ExitStack()
        self._has_cells = False
        self._unstored_times: dict[str, dict[str, str]] = {}

    def __enter__(self) -> Self:
        """Keep every other writer waiting until the end, and not only while a batch is stored."""
        if self.store:
            self._resources.enter_context(self.marks.locked())
            if (running := self.marks.folder / ".running").exists():
                self.files.remove_drafts(self.marks.folder)
            running.touch()
            self._resources.callback(running.unlink, missing_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def marks(self) -> MarkStore:
        return MarkStore(self.course, self.assignment)

    @cached_property
    def grader(self) -> "Grader":
        from autograder.sandbox.isolation import unprotected

        from .startup import open_grader

        grader = self._resources.enter_context(open_grader(self.course, self.assignment))
        if gaps := unprotected(grader.guards):
            log.warning("Not fully confined here: students' code can %s.", "; ".join(gaps))
        return grader

    def submit(
        self, hand_ins: Iterable[HandIn], force: bool = False, screen: bool = False
    ) -> list[Entrant]:
        """With `screen`, each hand-in is graded first, and one that is held uses up no attempt."""
        attempts, entrants = Attempts(self.course, self.assignment), dict[str, Entrant]()
        for hand_in in hand_ins:
            student, attempt = hand_in.student, attempt_from(hand_in, self.course.limits)
            screened = self._grade_alone(student, attempt) if screen else None
            with self.marks.locked() if self.store else nullcontext():
                entrant = entrants.setdefault(student, Entrant(student, []))
                entrant.attempts = entrant.attempts or attempts.of(student)
                entrant.conflict = hand_in.conflict or entrant.conflict
                if screened and screened.result.untouched and entrant.attempts:
                    screened = Marked(self.grader.hold(student, UNTOUCHED, True).result, {})
                if screened and screened.result.held:
                    # It stands as the student's result only while they have no other.
                    entrant.attempts = entrant.attempts or [attempt]
                elif not hand_in.conflict:
                    number = attempts.add(student, attempt, entrant.attempts, self.store, force)
                    attempt.number = entrant.arrived = number
                if self.store:
                    attempts.note_conflict(student, entrant.conflict)
            if screened:
                screened.result.attempt = attempt.number
                entrant.screened[attempt.number] = screened
        return [entrants[student] for student in sorted(entrants)]

    def with_earlier(self, entrants: Iterable[Entrant]) -> list[Entrant]:
        """The entrants, and everyone else who has an attempt from an earlier run."""
        attempts, given = Attempts(self.course, self.assignment), {e.student: e for e in entrants}
        students = sorted({*attempts.students(), *given})
        return [given.get(student) or stored_entrant(attempts, student) for student in students]

    def set_times(self, entrants: Sequence[Entrant], times: Mapping[str, str], by: By) -> None:
        """Each is for the student's attempt that has just arrived, or else for their newest."""
        known = Policy.of(self.course, self.assignment).times
        new = {
            e.student: {**known.get(e.student, {}), str(e.arrived or e.attempts[-1].number): when}
            for e in entrants
            if e.attempts and (when := times.get(e.student))
        }
        lacking = [
            e.student
            for e in entrants
            if e.attempts and e.student not in new
            if not (e.attempts[-1].time or str(e.attempts[-1].number) in known.get(e.student, {}))
        ]
        if lacking:
            log.warning("No time is known for %d: %s", len(lacking), ", ".join(lacking[:10]))
        if self.store:
            self.marks.refuse_if_lost()
            decide(self.course, self.assignment, Kind.TIME, new, by)
        else:
            self._unstored_times = new

    def regrade(
        self, entrants: Sequence[Entrant], force: bool = False, **how: Any
    ) -> Iterator[Result]:
        return (standing.result for standing, _ in self.standings(entrants, force, **how))

    def standings(
        self,
        entrants: Sequence[Entrant],
        force: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        who: str = GRADER,
        preview: bool = False,
    ) -> Iterator[Regraded]:
        """Each entrant's standing, in order, once it is stored. An up-to-date result is reused.

        The flags of a result with `keys` are complete only after the last result.
        """
        store, students = self.store and not preview, [e.student for e in entrants]
        if store:
            self.marks.back_up()
        policy = Policy.of(self.course, self.assignment)
        policy = replace(policy, times={**policy.times, **self._unstored_times})
        manual, shares = self.marks.manual_marks(students), self.marks.shares_lost(students)
        add_ticks(self.course, self.assignment, manual)

        def stored(student: str) -> Standing | None:
            result = self.marks.result(student)
            return Standing(result, manual[student], policy) if result else None

        tasks = {}
        for e in entrants:
            is_marked = e.attempts[1:] and manual[e.student].scores
            marked = stored(e.student) if is_marked else None
            if is_marked and store and not marked:
                self._make_lost_result_again(e, who, shares)
                marked = stored(e.student)
            tasks[e.student] = task_for(e, policy, self.fingerprint, marked)
        current = set() if force or not store else self._up_to_date(tasks, shares)
        due = [t if force else self._with_known(t) for s, t in tasks.items() if s not in current]
        keyed: list[Result] = []
        keep = partial(self._store, who, shares) if store else partial(self._compare, policy)
        with closing(_in_batches(self._marked(due, jobs, scheduler), len(due), keep)) as fresh:
            for student in tasks:
                before = stored(student) if student in current else None
                before, after = (before, before) if before else next(fresh)
                keyed += [after.result] * bool(after.result.keys)
                yield after, change_between(before, after, shares.get(student)) if before else None
        if keyed or Release.of(self.course, self.assignment).term is not None:
            from autograder.rules.shared_keys import (
                flag_keys,  # it loads NumPy, with the students' kit
            )

            flag_keys(self.marks, keyed, store)

    def result_of(self, student: str, attempt: Attempt) -> Result:
        """Of any one attempt, whether it counts or not."""
        result = self._known(student, [attempt]).get(attempt.number)
        if result is None:
            self.marks.keep_uncounted(result := self._grade_alone(student, attempt).result)
        return replace(without_remarks(result), submitted_at=attempt.time)

    def _grade_alone(self, student: str, attempt: Attempt) -> Marked:
        task = task_for(Entrant(student, [attempt]), Policy(), self.fingerprint)
        return grade_task(self.grader, task)

    def _make_lost_result_again(
        self, entrant: Entrant, who: str, shares: Mapping[str, float]
    ) -> None:
        """Or a marker's scores would pass to another attempt, with answers that no one has read."""
        number = attempt_last_counted(self.course, self.assignment, entrant.student)
        for attempt in entrant.attempts:
            if attempt.number == number:
                self._store(who, shares, [self._grade_alone(entrant.student, attempt)])

    def _known(self, student: str, attempts: Sequence[Attempt]) -> dict[int, Result]:
        """The results of these attempts that today's checks gave."""
        digests = {attempt.number: attempt.digest for attempt in attempts}
        return {
            number: result
            for number, result in self.marks.tried(student).items()
            if result.digest == digests.get(number) and result.settled and not result.held
            if self._rewordings.still_holds(result)
        }

    def _with_known(self, task: Task) -> Task:
        student = task.entrant.student
        if task.entrant.conflict or not task.remark:
            return task
        counted = self.marks.result(student)
        in_place = (
            counted.attempt
            if counted and not counted.held and self.files.has_notebooks(student)
            else None
        )
        return replace(task, known=self._known(student, task.entrant.attempts), in_place=in_place)

    def _up_to_date(self, tasks: dict[str, Task], shares: Mapping[str, float]) -> set[str]:
        """Their feedback is written again if a marker or a new deadline has changed it."""
        current, penalised = set(), []
        with self.marks.locked():
            recorded = self.marks.in_gradebook(tasks)
            for standing in self.marks.standings(tasks):
                result, student = standing.result, standing.result.student
                is_whole = result.held or (
                    (student in recorded or not result.has_scores)
                    and self.files.has_notebooks(student)
                )
                basis = tasks[student].basis
                is_same_work = result.basis and result.basis.attempts == basis.attempts
                if (
                    is_whole
                    and result.settled
                    and is_same_work
                    and self._rewordings.still_holds(result)
                ):
                    if result.basis != basis:
                        self._rewordings.keep()
                        standing = replace(standing, result=replace(result, basis=basis))
                        self.marks.rewrite(standing.result)
                    current.add(student)
                    penalised += [standing] * (standing.share_lost != shares.get(student))
                    self.files.write_feedback(standing, only_if_stale=True)
                    self.files.copy_receipts(result)
            self.marks.note_penalties(penalised, shares)
        return current

    def _marked(
        self, tasks: list[Task], jobs: int | None, scheduler: str | None
    ) -> Generator[Marked, None, None]:
        grader = self.grader  # on a cluster too: a broken course should stop here, and at once
        if scheduler is None:
            from .local import most_jobs, run_jobs

            yield from run_jobs(
                grader,
                grade_task,
                tasks,
                1 if len(tasks) == 1 else min(jobs or most_jobs(self.course.limits), len(tasks)),
            )
            return
        if find_spec("distributed") is None:
            raise CourseError("--scheduler needs Dask. Install this package as '.[cluster]'.")
        from .cluster import run_on_cluster

        yield from run_on_cluster(scheduler, self.course, self.assignment, tasks)

    def _compare(self, policy: Policy, batch: Sequence[Marked]) -> list[BeforeAndAfter]:
        return self.marks.compare([marked.result for marked in batch], policy)

    def _store(
        self, who: str, shares: Mapping[str, float], batch: Sequence[Marked]
    ) -> list[BeforeAndAfter]:
        from autograder.gradebook.cells import record_cells

        with self.marks.locked():
            self.marks.refuse_if_lost()
            if not self._has_cells:
                record_cells(self.course, self.grader.assignment)
                self._rewordings.keep()
                self._has_cells = True
            for result, notebooks, uncounted in batch:
                self.files.copy_receipts(result)
                self.files.write_notebooks(result.student, notebooks)
                for other in uncounted:
                    self.marks.keep_uncounted(other)
            pairs = self.marks.record([marked.result for marked in batch], who)
            first = {after.result.student: 0.0 for before, after in pairs if before is None}
            self.marks.note_penalties([after for _, after in pairs], {**first, **shares})
            for _, after in pairs:
                self.files.write_feedback(after)
            self.marks.back_up()
        return pairs


def _in_batches(
    marked: Generator[Marked, None, None],
    total: int,
    keep: Callable[[Sequence[Marked]], list[BeforeAndAfter]],
) -> Generator[BeforeAndAfter, None, None]:
    batch: list[Marked] = []
    kept_at = time.monotonic()
    with closing(marked):
        for count, done in enumerate(marked, start=1):
            batch.append(done)
            if count == total or time.monotonic() - kept_at > BATCH_SECONDS:
                yield from keep(batch)
                batch, kept_at = [], time.monotonic()
