"""Grades an assignment by the checks as the instructor has them now, and then publishes those.

Until its last step, a run only adds attempts and fills the cache of results. So everyone sees the
old marks until the new ones are all there, and a run that is killed before then has changed none.
"""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from autograder.copies.output_files import as_last_written, remove_temporaries
from autograder.copies.update import update_copies
from autograder.course.protection import Protection
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.errors import CourseError
from autograder.gradebook.backups import back_up
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.intake.finding import HandIn
from autograder.records.facts import Records
from autograder.records.published import Outline
from autograder.records.results import Judgement
from autograder.records.roster import usable_id
from autograder.rules.changes import Change, change_between
from autograder.rules.facts import Attempt, Facts
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing

from . import arrivals as arriving
from .arrivals import Arrivals
from .collect import collect
from .graders import Graders, outline_of
from .jobs import Job, judge
from .times import TimeTable, read_time_table

log = logging.getLogger("autograder")


@dataclass(frozen=True)
class Options:
    who: str = "the command line"
    store: bool = True  # without it, the run is a preview
    force: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    without_times: bool = False
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda judged, _: judged


@dataclass(frozen=True)
class Regraded:
    standings: list[Standing]  # of the students who were asked for
    changes: list[Change]  # of anyone, since new checks apply to the whole class


class Run:
    def __init__(self, course: Course, assignment: str, graders: Graders, options: Options) -> None:
        self._course, self._assignment = course, assignment
        self._graders, self._options = graders, options
        self._checks = draft_of_checks(course, assignment)
        self._edition = self._checks.edition
        self._arrivals = Arrivals()
        self._judged: set[tuple[str, str]] = set()  # the students and attempts of this run

    def take(
        self, hand_ins: Iterable[HandIn], times: TimeTable | None = None, why: str = ""
    ) -> list[str]:
        """Keep hand-ins as attempts, and return whose they are. `why` goes with the `times`."""
        records, options = self._records(), self._options
        others = records.students() if times is not None else []
        with records.locked() if options.store else nullcontext():
            arrivals = arriving.arrivals_of(records, hand_ins, options.force, times, others)
            if options.store:
                arriving.store(records, arrivals, By(options.who, why))
        if not options.store:
            self._arrivals = arrivals
        return sorted({*arrivals.students, *arrivals.times})

    def grade(self, students: Sequence[str] | None = None) -> Regraded:
        """Bring these students up to date, or everyone. New checks regrade everyone either way."""
        records, options = self._records(), self._options
        everyone = sorted({*records.students(), *self._arrivals.students})
        asked = set(everyone if students is None else students)
        is_new = records.publication is None or records.publication.edition != self._edition
        outline = outline_of(self._graders.of(self._checks)) if is_new else None
        facts = records.facts(everyone if is_new and options.store else asked, self._edition)
        for student in asked:
            facts[student] = self._to_try(facts[student], outline)
        policy = self._arrivals.applied_to(records.policy)
        standings = self._judge_what_is_missing(records, facts, policy)
        if options.without_times:
            policy = self._count_without_times([s for s in standings if s.student in asked], policy)
        before = {s.student: as_last_written(records, s, facts[s.student]) for s in standings}
        if options.store:
            standings = self._publish(records, outline, list(facts))
        else:
            standings = records.with_key_flags(records.apply_rules(facts.values(), policy))
        changes = [change_between(then, s) for s in standings if (then := before.get(s.student))]
        return Regraded([s for s in standings if s.student in asked], list(filter(None, changes)))

    def _count_without_times(self, standings: list[Standing], policy: Policy) -> Policy:
        """Decide that work with no hand-in time counts, and return the policy that says so."""
        decided = arriving.without_times(standings)
        if self._options.store:
            by = By(self._options.who, "")
            decide(self._course, self._assignment, Kind.WITHOUT_TIME, decided, by)
        return replace(policy, without_times={**policy.without_times, **decided})

    def _publish(
        self, records: Records, outline: Outline | None, students: list[str]
    ) -> list[Standing]:
        """Put the checks in force and write the new marks. Only new checks have an `outline`."""
        remove_temporaries(records)
        with records.locked():
            records.published.keep_files(self._checks)
            if outline:
                records.publish(self._checks, outline, self._options.who)
        standings = update_copies(self._course, self._assignment, students, self._options.who)
        back_up(self._course)
        return standings

    def _records(self) -> Records:
        return Records(self._course, self._assignment)

    def _to_try(self, facts: Facts, outline: Outline | None) -> Facts:
        """Add what is not stored or published yet, and drop the results that get another try."""
        if own := self._arrivals.students.get(facts.student):
            facts = replace(facts, attempts=own.attempts, hold=own.conflict)
        if outline:
            facts = replace(facts, max_score=outline.max_score)
        results = {
            digest: result
            for digest, result in facts.results.items()
            if (facts.student, digest) in self._judged
            or (result.settled and not self._options.force)
        }
        return replace(facts, results=results)

    def _judge_what_is_missing(
        self, records: Records, facts: dict[str, Facts], policy: Policy
    ) -> list[Standing]:
        """Add results to `facts` until the rules ask for no more.

        This can take several rounds, since one attempt's result can make the rules pick another.
        """
        while True:
            standings = records.apply_rules(facts.values(), policy)
            wanted = {(s.student, a.digest): a for s in standings for a in s.to_judge}
            if not wanted:
                return standings
            jobs = (
                self._job(records, student, attempt) for (student, _), attempt in wanted.items()
            )
            with closing(self._judgements(jobs, len(wanted))) as judgements:
                shown = self._options.progress(judgements, len(wanted))
                for (student, digest), judgement in zip(wanted, shown, strict=True):
                    self._judged.add((student, digest))
                    facts[student] = facts[student].with_result(digest, judgement.result)
                    if self._options.store:
                        records.keep_unless_gone(digest, self._edition, judgement)

    def _job(self, records: Records, student: str, attempt: Attempt) -> Job:
        if own := self._arrivals.students.get(student):
            for handed in own.arrived:
                if handed.attempt.digest == attempt.digest:
                    return Job(student, handed, records.own_keys(student))
        return Job(student, records.attempts.files(student, attempt), records.own_keys(student))

    def _judgements(self, jobs: Iterator[Job], count: int) -> Generator[Judgement, None, None]:
        from .local import most_jobs, run_jobs

        # This is done for a cluster too: a broken course should stop here, and at once.
        grader, options = self._graders.of(self._checks), self._options
        if options.scheduler is None:
            at_once = 1
            if count != 1:
                most = options.jobs or most_jobs(self._course.limits, grader.assignment)
                at_once = min(most, count)
            return run_jobs(grader, judge, jobs, at_once)
        if find_spec("distributed") is None:
            raise CourseError("--scheduler needs Dask. Install this package as '.[cluster]'.")
        from .cluster import require_privacy, run_on_cluster

        if not Protection.of(self._course).cluster_without_tls:
            require_privacy(options.scheduler)
        return run_on_cluster(options.scheduler, self._checks, jobs, self._graders.unconfined)


def _trust_doubtful_owners(hand_ins: Iterable[HandIn]) -> None:
    """Let a preview grade any notebook, such as an author's own copy, since it stores nothing."""
    for hand_in in hand_ins:
        if hand_in.doubt:
            log.warning("%s would wait for an owner. %s", hand_in.name, hand_in.doubt)
            hand_in.student, hand_in.doubt = usable_id(hand_in.student), None


def grade_paths(
    course: Course,
    assignment: str,
    paths: Sequence[Path],
    times: Path | None,
    graders: Graders,
    options: Options,
) -> Regraded:
    """Grade the work at these paths. With none, grade submitted/ and everyone seen before."""
    from autograder.sandbox.cleanup import scratch_folder

    run = Run(course, assignment, graders, options)
    table = read_time_table(times, course) if times else None
    with scratch_folder() as scratch:
        hand_ins = collect(course, assignment, paths, scratch)
        if not options.store:
            _trust_doubtful_owners(hand_ins)
        students = run.take(hand_ins, table, f"From {times.name}." if times else "")
        return run.grade(students if paths else None)
