"""Gathers an assignment's facts from where they are stored, and asks the rules for standings."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from sqlalchemy import Connection

from autograder.course.files import names_in
from autograder.course.fingerprint import Edition
from autograder.course.locking import one_writer_at_a_time
from autograder.course.settings import Course
from autograder.course.snapshot import Snapshot, draft_of_checks
from autograder.errors import FOR_STAFF, CourseError
from autograder.gradebook import formgrader
from autograder.gradebook.connection import transaction
from autograder.gradebook.decisions import Decision
from autograder.gradebook.marker_entries import marker_entries
from autograder.gradebook.students import former_ids
from autograder.lms_state.identities import LmsStudent, lms_students
from autograder.result import Result
from autograder.rules.facts import Facts, MarkerEntry, SlipDays, attempt_at
from autograder.rules.notices import Notice, Wait
from autograder.rules.pick_attempt import standing_of
from autograder.rules.policy import Policy
from autograder.rules.slip_days import slip_days_for
from autograder.rules.standing import Standing
from autograder.rules.student_ids import own_keys

from .attempts import Attempts
from .policy import policy_of
from .published import Outline, Publication, Published
from .results import Cached, Judgement, Results
from .roster import Roster, best_roster
from .term_rules import timezone_of
from .upgrade import open_gradebook

ATTEMPTS_LOST = (
    "Our copies of this student's attempts are missing. " + FOR_STAFF + " restore "
    "attempts/{assignment}/{student}, or delete results/{assignment}/{student}.json to remove the "
    "student."
)


class Records:
    """A view of one assignment's records, for one command or one request.

    It reads the policy and the publications once, so make another to see a change to them.
    With `supposed` decisions, its standings are those that would follow from making them.
    """

    def __init__(self, course: Course, assignment: str, supposed: Sequence[Decision] = ()) -> None:
        self.course, self.assignment, self.supposed = course, assignment, supposed
        self._has_journal = open_gradebook(course)
        self.timezone = timezone_of(course, supposed)
        self.folder = course.folder("results") / assignment
        self.attempts = Attempts(course, assignment, self.timezone)
        self.results = Results(course, assignment)
        self.published = Published(course, assignment)

    def locked(self) -> AbstractContextManager[None]:
        """Keep out every other writer of this assignment's files. Hold it only briefly."""
        return one_writer_at_a_time(self.folder)

    @cached_property
    def policy(self) -> Policy:
        return policy_of(self.course, self.assignment, self.supposed)

    @cached_property
    def publications(self) -> list[Publication]:
        return self.published.newest_first()

    @cached_property
    def _editions(self) -> list[str]:
        return list(dict.fromkeys(each.edition.id for each in self.publications))

    @property
    def publication(self) -> Publication | None:
        return self.publications[0] if self.publications else None

    def checks(self) -> Snapshot:
        """Return the published checks."""
        assert self.publication
        return self.published.snapshot(self.publication)

    def publish(self, draft: Snapshot, outline: Outline, who: str) -> None:
        with self.locked():
            in_force = self.published.newest_first()[:1]
            if [publication.edition for publication in in_force] != [draft.edition]:
                self.published.publish(draft, outline, who, draft.edition.engine)

    def publish_again(self, earlier: Publication, in_place_of: str, who: str) -> bool:
        """Put an earlier publication back in force, unless that edition is no longer the newest."""
        with self.locked():
            if self.published.newest_first()[0].edition.id != in_place_of:
                return False
            checks = self.published.snapshot(earlier)
            self.published.publish(checks, earlier.outline, who, earlier.engine)
        return True

    def keep(self, attempt: str, edition: Edition, judgement: Judgement) -> None:
        with self.locked():
            published = [each.edition.id for each in self.published.newest_first()]
            self.results.keep(attempt, edition.id, judgement, list(dict.fromkeys(published)))

    def keep_unless_gone(self, attempt: str, edition: Edition, judgement: Judgement) -> None:
        """Keep a result, unless its student was merged or removed while it was being judged."""
        with self.locked():
            if self.attempts.of(judgement.result.student):
                self.keep(attempt, edition, judgement)

    def cached(self, student: str, attempt: str) -> Cached | None:
        """Return an attempt's result under the published checks, or else under older ones."""
        return self.results.newest(student, attempt, self._editions)

    def students(self, other_than: Container[str] = ()) -> list[str]:
        with_a_record = (id for id in self._with_a_record if id not in other_than)
        return sorted({*self.attempts.students(other_than), *with_a_record})

    @cached_property
    def _with_a_record(self) -> set[str]:
        names = names_in(self.folder)
        return {name.removesuffix(".json") for name in names if name.endswith(".json")}

    def facts(self, students: Collection[str], edition: Edition | None = None) -> dict[str, Facts]:
        """Return each student's facts, with the results of the published checks or of `edition`."""
        editions = list(dict.fromkeys([edition.id, *self._editions])) if edition else self._editions
        entries = self._marker_entries(students)
        return {s: self._facts_of(s, editions, entries.get(s, [])) for s in sorted(students)}

    def _facts_of(self, student: str, editions: list[str], entries: list[MarkerEntry]) -> Facts:
        attempts, hold = self.attempts.of(student), self.attempts.hold(student)
        if not (attempts or hold) and student in self._with_a_record:
            hold = ATTEMPTS_LOST.format(assignment=self.assignment, student=student)
        results, older, without_notebooks = {}, {}, set()
        for digest in {attempt.digest for attempt in attempts}:
            now = self.results.newest(student, digest, editions[:1])
            if now and self._has_untried_keys(now.result):
                older[digest] = now.result
            elif now:
                results[digest] = now.result
                if not (now.has_notebooks or now.result.held):
                    without_notebooks.add(digest)
            if now and not now.result.held:
                continue
            if before := self.results.newest(student, digest, editions[1:]):
                older[digest] = before.result
        max_score = self.publication.outline.max_score if self.publication else 0
        facts = Facts(student, self.assignment, max_score, attempts, results, older, entries, hold)
        return replace(facts, without_notebooks=without_notebooks) if without_notebooks else facts

    @cached_property
    def _roster(self) -> Roster:
        return best_roster(self.course)

    @cached_property
    def _in_an_lms(self) -> dict[str, LmsStudent]:
        return lms_students(self.course)

    @cached_property
    def _former_keys(self) -> dict[str, list[str]]:
        keys: dict[str, list[str]] = {}
        for former in former_ids(self.course):
            keys.setdefault(former.student, []).extend(former.keys)
        return keys

    def own_keys(self, student: str) -> tuple[str, ...]:
        """Return the student's ids and emails, by the roster and by the LMS, and former ones."""
        listed, in_lms = self._roster.students.get(student), self._in_an_lms.get(student)
        emails = [each.email for each in (listed, in_lms) if each]
        former = self._former_keys.get(student, [])
        return own_keys([student, in_lms.sis_id if in_lms else None, *former], emails)

    def _has_untried_keys(self, result: Result) -> bool:
        """Tell whether the student has gained an id or email that may be the key to their numbers.

        A key that has gone does not count, or a roster that cannot be read would lower a mark.
        """
        tried = result.own_keys
        return tried is not None and not set(self.own_keys(result.student)) <= set(tried)

    def _marker_entries(self, students: Collection[str]) -> dict[str, list[MarkerEntry]]:
        if not (students and (self._has_journal or open_gradebook(self.course))):
            return {}
        with transaction(self.course) as book:
            return marker_entries(
                book, self.assignment, students, self.in_formgrader(book, students)
            )

    def in_formgrader(
        self, book: Connection, students: Collection[str] | None
    ) -> list[formgrader.Changed]:
        """Return what has been entered in formgrader, and is not in the journal yet."""

        def attempt_read(student: str, time: datetime | None) -> str | None:
            attempts = self.attempts.of(student)
            return attempt_at(time, attempts) if attempts else None

        return formgrader.changed_rows(book, self.assignment, students, attempt_read)

    def standing(self, student: str, edition: Edition | None = None) -> Standing | None:
        """Return one student's standing, without the flags that depend on their classmates."""
        return next(iter(self.apply_rules(self.facts([student], edition).values())), None)

    def standings(
        self, students: Collection[str] | None = None, edition: Edition | None = None
    ) -> list[Standing]:
        """Return the standings of those who have handed in, in the order of their ids."""
        facts = self.facts(self.students() if students is None else students, edition)
        return self.with_key_flags(self.apply_rules(facts.values()), edition)

    def standings_for_a_grade_file(self, students: Collection[str] | None = None) -> list[Standing]:
        """Return the standings, none of which is final while an edit to the checks is undecided."""
        standings = self.standings(students)
        if not self.is_edited():
            return standings
        changed = Notice(Wait.CHECKS_CHANGED)
        return [each if changed in each.notices else each.noting(changed) for each in standings]

    def is_edited(self) -> bool:
        if self.publication is None or self.assignment not in self.course.assignments:
            return False
        try:
            draft = draft_of_checks(self.course, self.assignment)
        except (CourseError, OSError):
            return True
        return draft.edition.checks != self.publication.edition.checks

    def apply_rules(self, facts: Iterable[Facts], policy: Policy | None = None) -> list[Standing]:
        policy = policy or self.policy
        facts = [each for each in facts if each.attempts or each.hold]
        if policy.slip_days:
            slip_days = self.slip_days([each.student for each in facts if _is_late(each, policy)])
            facts = [replace(f, slip_days=slip_days.get(f.student, f.slip_days)) for f in facts]
        standings, now = [standing_of(each, policy) for each in facts], datetime.now(UTC)
        return [
            replace(
                each,
                shows_sealed_scores=policy.shows_sealed_scores(each.attempt, now),
                has_deadline=policy.due is not None,
            )
            for each in standings
        ]

    def slip_days(self, students: Collection[str]) -> Mapping[str, SlipDays]:
        """Return the slip days that each student has left for this assignment."""
        if not students:
            return {}
        names = {*self.course.assignments_in_use, self.assignment}
        term = [Records(self.course, name, self.supposed) for name in names]
        facts = [(records.facts(students), records.policy) for records in term]
        return {
            student: slip_days_for(self.assignment, [(of[student], rules) for of, rules in facts])
            for student in students
        }

    def with_key_flags(
        self, standings: list[Standing], edition: Edition | None = None
    ) -> list[Standing]:
        """Flag each key to own numbers that a classmate used too, or that is not the student's."""
        if not any(standing.result.keys for standing in standings):
            return standings
        from autograder.rules.shared_keys import KeyFlags  # it loads NumPy, with the students' kit

        others = set(self.students()) - {standing.student for standing in standings}
        everyone = standings + self.apply_rules(self.facts(others, edition).values())
        keys = {standing.student: standing.result.keys for standing in everyone}
        flags = KeyFlags(keys, self._roster.students, self._former_keys)
        return [standing.noting(*flags.of(standing.student)) for standing in standings]


def _is_late(facts: Facts, policy: Policy) -> bool:
    attempts = policy.timed(facts.student, facts.attempts)
    return any(policy.days_late(facts.student, attempt) for attempt in attempts)
