"""Finds all that waits for a person in a term. Each task names the one action that ends it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from flask import url_for

from autograder.course.fingerprint import digest_of
from autograder.gradebook.appeals import appeals
from autograder.gradebook.decisions import EVERYONE, decisions
from autograder.gradebook.journal import Kind
from autograder.records.merging import unfinished_merges
from autograder.records.unowned import unowned_files
from autograder.reports.wording import in_words
from autograder.rules.notices import Flag, Notice, TermWait, Wait
from autograder.rules.standing import Standing
from autograder.rules.totals import TermAssignment, entry_of, settled_as
from autograder.words import counted

from .term import Term

MOST_NAMED = 3  # More students than this, who wait for one reason, share a line.
STUDENT, CLASS = "desk.student.student_page", "desk.class.class_page"
# These are ended on a student's page. The words follow the student's name, or their number.
FOR_ONE_STUDENT = {
    Wait.HELD: ("the work could not be graded", "Decide"),
    Wait.BROKEN_TEST: ("a broken test gave no mark", "Mark it by hand"),
    Wait.UNPROVED_STEP: ("a proof rests on a step that the checker could not decide", "Mark it"),
    Wait.BLANK_KEY: ("the key to their own numbers is blank", "Mark it by hand"),
    Wait.DRAFT: ("the work is a draft in Moodle", "Decide if it counts"),
    Flag.OUTDATED_MARK: ("a manual mark was given to an earlier answer", "Mark it again"),
    Flag.OVERTAKEN_MARK: ("a manual mark was given before the check changed", "Confirm it"),
}


@dataclass(frozen=True)
class Task:
    assignment: str | None
    words: str
    action: str
    url: str
    is_fault: bool = False
    flags: Sequence[str] = ()  # Flags change no mark, so marking them as seen ends the task.


def tasks_of(term: Term, given: list[TermAssignment]) -> list[Task]:
    """List the tasks, with faults first, and each assignment's in the order in which to do them."""
    here = url_for("term.overview.overview")
    tasks = [Task(None, fault, "Look again", here, True) for fault in term.background.faults()]
    tasks += _of_merges(term)
    by_name = {assignment.name: assignment for assignment in given}
    for name in [*by_name, *(name for name in term.assignments if name not in by_name)]:
        of_class = list(by_name[name].standings.values()) if name in by_name else []
        tasks += _of_the_checks(term, name)
        if name in by_name:
            tasks += _of_missing_work(term, by_name[name])
        tasks += _of_lateness(term, name, of_class)
        tasks += _of_students(term, name, of_class)
        tasks += _of_markers(term, name, of_class)
        for words, action in term.waiting_in_the_lms(name):
            tasks.append(Task(name, words, action, term.url(CLASS, name, _anchor="lms")))
        tasks += _of_flags(term, name, of_class)
    return sorted(tasks, key=lambda task: not task.is_fault)


def _of_merges(term: Term) -> Iterator[Task]:
    for old, new in unfinished_merges(term.course).items():
        if old in term.students:
            url = url_for("term.students.edit", student=old, into=new)
            yield Task(None, f"Moving `{old}` to `{new}` was cut short.", "Do it again", url, True)


def _of_the_checks(term: Term, name: str) -> Iterator[Task]:
    if name in term.background.problems():
        words = "Grading has stopped. No mark has changed because of it."
        yield Task(name, words, "See why", term.url(CLASS, name), is_fault=True)
    if preview := term.background.previews.of(term.records[name]):
        url = term.url("desk.regrade.preview", name)
        what = "Your edit to the checks" if preview.is_an_edit else "The grader's new version"
        if preview.problem:
            yield Task(name, f"{what} cannot be published.", "See why", url, True)
        else:
            yield Task(name, f"{what} marks no one until you publish it.", "Preview it", url)


def _of_missing_work(term: Term, assignment: TermAssignment) -> Iterator[Task]:
    """Find what keeps work that is not there from counting, whether as a mark or as a zero."""
    name, now = assignment.name, datetime.now(UTC)
    if assignment.has_unowned_files:
        count = len(unowned_files(term.course, name, term.group))
        words = f"Files that do not say whose they are: {count}."
        yield Task(name, words, "Say whose", term.url(CLASS, name, _anchor="unowned"))
    absent = (id for id in term.names if id not in assignment.standings)
    waits = Counter(wait.kind for id in absent for wait in entry_of(id, assignment, now).waits)
    if waits[Wait.NOT_GRADED] and not term.group:
        words = f"{counted(waits[Wait.NOT_GRADED], 'student')}: work in `submitted/` is not graded."
        yield Task(name, words, "Grade it", term.url(CLASS, name))
    if assignment.policy.weights.get(name) == 0:
        return
    if waits[TermWait.NOBODY_GRADED]:
        words = "The deadline has passed, and no work has come in."
        yield Task(name, words, "Drop in work", term.url(CLASS, name))
    if waits[TermWait.NEVER_DUE]:
        words = (
            f"{counted(waits[TermWait.NEVER_DUE], 'student')}: nothing handed in, and no deadline."
        )
        yield Task(name, words, "Set the deadline", term.url("desk.settings.settings_page", name))


def _of_lateness(term: Term, name: str, standings: list[Standing]) -> Iterator[Task]:
    def count(kind: Wait) -> int:
        return sum(standing.waits_for(kind) for standing in standings if standing.notices)

    if waiting := count(Wait.NO_ZONE):
        words = f"{counted(waiting, 'student')}: the hand-in time has no time zone."
        yield Task(name, words, "Set the time zone", url_for("term.rules.rules_page"))
    if waiting := count(Wait.NO_DEADLINE):
        words = f"{counted(waiting, 'student')}: the work is called late, but there is no deadline."
        yield Task(name, words, "Set the deadline", term.url("desk.settings.settings_page", name))
    if waiting := count(Wait.NO_TIME):
        words = f"{counted(waiting, 'student')}: the hand-in time is not known."
        yield Task(
            name, words, "Give times, or do without", term.url(CLASS, name, _anchor="untimed")
        )


def _of_students(term: Term, name: str, standings: list[Standing]) -> Iterator[Task]:
    found: dict[object, list[str]] = defaultdict(list)
    policy = term.records[name].policy
    for standing in standings:
        if settled_as(standing.student, standing, policy):
            continue
        for noticed in {notice.kind for notice in (*standing.waits, *standing.flags)}:
            found[noticed].append(standing.student)
    for kind, (words, action) in FOR_ONE_STUDENT.items():
        if len(students := found[kind]) > MOST_NAMED:
            url = term.url(CLASS, name, show="attention")
            yield Task(name, f"{counted(len(students), 'student')}: {words}.", action, url)
            continue
        for student in students:
            url = term.url(STUDENT, name, student=student)
            yield Task(name, f"{term.names[student]}: {words}.", action, url)


def _of_markers(term: Term, name: str, standings: list[Standing]) -> Iterator[Task]:
    asked = [each.request for each in appeals(term.course, name, None) if not each.reply]
    asked = [request for request in asked if request.student in term.names]
    for number, request in enumerate(asked[:MOST_NAMED], start=1):
        who, others = term.names[request.student], len(asked) - number
        more = f", as do {others} more" if number == MOST_NAMED and others else ""
        url = term.url(STUDENT, name, student=request.student, _anchor=f"request-{request.id}")
        yield Task(name, f"{who} asks for a regrade{more}.", "Reply", url)
    if unmarked := sum(standing.unmarked for standing in standings):
        words = f"{unmarked} written answer{' is' if unmarked == 1 else 's are'} not marked."
        yield Task(name, words, "Mark answers", term.url("desk.marking.questions", name))


def _of_flags(term: Term, name: str, standings: list[Standing]) -> Iterator[Task]:
    flagged = {
        _flag_id(standing, flag): (standing.student, flag)
        for standing in standings
        for flag in standing.flags
        if flag.kind not in FOR_ONE_STUDENT
    }
    seen = set(seen_flags(term, name)) if flagged else set()
    unseen = {id: found for id, found in flagged.items() if id not in seen}
    if len(unseen) > MOST_NAMED:
        words = f"{counted(len({student for student, _ in unseen.values()}), 'student')}: flagged."
        yield Task(name, words, "Look", term.url(CLASS, name, show="attention"), flags=[*unseen])
        return
    for id, (student, flag) in unseen.items():
        words = f"{term.names[student]}: {in_words(flag)}"
        yield Task(name, words, "Look", term.url(STUDENT, name, student=student), flags=[id])


def seen_flags(term: Term, name: str) -> list[str]:
    row = decisions(term.course, name)[Kind.SEEN].get(EVERYONE)
    return row.after if row else []


def _flag_id(standing: Standing, flag: Notice) -> str:
    """Name a flag on one attempt, so that the same flag on later work is shown again."""
    attempt = standing.attempt.digest if standing.attempt else ""
    return digest_of(repr((standing.student, attempt, flag.kind.value, flag.details)))[:12]
