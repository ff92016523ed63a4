"""Opens a course's gradebook, and brings what an earlier release stored to today's formats.

Before format 3 of results, a student had one result, which was edited as markers worked. Here each
such result goes into the cache, and each manual mark becomes a fact about the answer that it has.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, insert, inspect, select, update

from autograder.course.generators import adopt_served_generator
from autograder.course.locking import one_writer_at_a_time
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.errors import CourseError
from autograder.gradebook import journal
from autograder.gradebook.connection import (
    format_of,
    make_tables,
    nbgrader_rows,
    transaction,
    way_back,
)
from autograder.gradebook.formgrader import FORMGRADER
from autograder.gradebook.journal import Entry, Kind
from autograder.gradebook.tables import (
    ASSIGNMENTS,
    COMMENTS,
    COPIED,
    ENTRIES,
    FORMAT,
    GRADES,
    ITEMS,
    rows_in,
)
from autograder.rules.facts import Tick, attempt_at
from autograder.rules.marking import answer_digests, rubric_score

from . import results
from .attempts import Attempts
from .published import Outline, Published
from .results import DAMAGE, Judgement, Results, from_record
from .term_rules import timezone_in_the_config

Record = dict[str, Any]


def open_gradebook(course: Course) -> bool:
    """Make sure that the gradebook can be trusted, and tell whether it has our tables yet."""
    version = _format(course)
    if version == FORMAT:
        return True
    if not version and not any(course.folder("results").glob("*/*.json")):
        return False
    with one_writer_at_a_time(course.folder("results")):
        if _format(course) != FORMAT:  # another process may have been quicker
            _upgrade(course)
    return True


def _format(course: Course) -> int:
    if course.db_file and not course.db_file.exists():
        return 0
    with transaction(course) as book:
        return format_of(book)


def _upgrade(course: Course) -> None:
    folders = list(course.folder("results").glob("*/"))
    stored = {folder.name: _records_in(folder) for folder in folders}
    scored = select(GRADES.c.id).where(GRADES.c.auto_score.is_not(None)).limit(1)
    has_marks = any(r["exercises"] for each in stored.values() for r in each.values())
    if has_marks and not _format(course) and not nbgrader_rows(course, scored):
        raise CourseError(
            "The gradebook has lost marks that were stored in it, and any manual marks and "
            f"comments with them. Nothing was changed or sent. {way_back(course)}"
        )
    old = {
        name: {student: r for student, r in records.items() if r["format"] < results.FORMAT}
        for name, records in stored.items()
    }
    zone = timezone_in_the_config(course)  # the desk of those versions set none
    for name in course.assignments:
        if old.get(name):
            _cache_results(course, name, old[name], zone)
    with transaction(course, write=True) as book:
        if inspect(book).has_table(ENTRIES.name):
            for column in ("attempt", "answer"):
                book.exec_driver_sql(f"ALTER TABLE {ENTRIES.name} ADD {column} VARCHAR(64)")
        make_tables(book)
        for name in book.execute(select(ASSIGNMENTS.c.name)).scalars().all():
            _tie_marks_to_answers(book, Attempts(course, name, zone), name, old.get(name, {}))
    for folder in folders:
        for unused in ("attempts", "wordings"):
            shutil.rmtree(folder / unused, ignore_errors=True)


def _records_in(folder: Path) -> dict[str, Record]:
    records = {}
    for path in folder.glob("*.json"):
        with suppress(*DAMAGE):  # it is then judged again
            record = json.loads(path.read_bytes())
            from_record(record)
            records[path.stem] = record
    return records


def _cache_results(
    course: Course, assignment: str, records: dict[str, Record], zone: str | None
) -> None:
    """Publish today's source, and let the stored results stand until the next regrade."""
    published, cache = Published(course, assignment), Results(course, assignment)
    if not published.newest_first():
        if any(record["identity"].get("lms") == "lti" for record in records.values()):
            adopt_served_generator(course, assignment)
        outline = Outline(max(record["max_score"] for record in records.values()), cells=None)
        published.publish(draft_of_checks(course, assignment), outline, "an upgrade", engine="")
    edition = published.newest_first()[-1].edition.id
    attempts = Attempts(course, assignment, zone)
    for student, counted in records.items():
        if not counted["attempt"] and not attempts.of(student):  # its only upload was held
            attempts.set_hold(student, counted["reason"])
        tried = _records_in(course.folder("results") / assignment / "attempts" / student)
        others = [other for other in tried.values() if _checks_of(other) == _checks_of(counted)]
        graded = counted["last_good"] or counted
        folder = course.folder("autograded") / student / assignment
        notebooks = {path.stem: path.read_bytes() for path in folder.glob("*.ipynb")}
        for record in filter(None, [*others, counted["last_good"], counted]):
            own = notebooks if record is graded and record["status"] == "graded" else {}
            if record["digest"]:
                cache.keep(record["digest"], edition, Judgement(from_record(record), own), [])


def _checks_of(record: Record) -> object:
    basis = record.get("basis") or {}
    return basis.get("engine"), basis.get("course")


def _tie_marks_to_answers(
    book: Connection, attempts: Attempts, assignment: str, records: dict[str, Record]
) -> None:
    """Say of each manual mark and comment in nbgrader's tables which answer it was given to."""
    latest = {
        (row.kind, row.student, row.notebook, row.cell): row
        for row in book.execute(journal.latest(assignment, [*journal.BY_A_MARKER, Kind.COUNTED]))
    }
    graded = {student: record["last_good"] or record for student, record in records.items()}
    answers = {student: answer_digests(from_record(record)) for student, record in graded.items()}

    def shown(row: Any) -> dict[str, Any]:
        """Return the attempt and the answer that formgrader was showing at this row."""
        student = row.student_id
        if answers.get(student):
            answer = answers[student].get((row.notebook, row.cell))
            return {"attempt": graded[student]["digest"], "answer": answer}
        own, counted = attempts.of(student), latest.get((Kind.COUNTED, student, "", ""))
        own = [attempt for attempt in own if counted and attempt.number == counted.after] or own
        return {"attempt": attempt_at(row.timestamp, own) if own else None, "answer": None}

    def listed(row: Any, name: str, **same: Any) -> Record | None:
        wanted = {"notebook": row.notebook, "cell": row.cell, **same}
        found = graded.get(row.student_id, {}).get(name, [])
        return next((each for each in found if wanted.items() <= each.items()), None)

    def is_same_attempt(row: Any) -> bool:
        """Tell whether, by the history, the attempt that was marked still counted."""
        marked = latest.get((Kind.MANUAL, row.student_id, row.notebook, row.cell))
        counted = latest.get((Kind.COUNTED, row.student_id, "", ""))
        return bool(marked and (counted is None or counted.id < marked.id))

    def tie(row: Any, kind: Kind, value: Any, read: dict[str, Any]) -> None:
        last = latest.get((kind, row.student_id, row.notebook, row.cell))
        if last and last.after == value and _ticks_add_up(book, last, graded.get(row.student_id)):
            book.execute(update(ENTRIES).filter_by(id=last.id), read)
        elif value is not None:
            cell, before = (row.notebook, row.cell), last and last.after
            entry = Entry(kind, row.student_id, FORMGRADER, before, value, cell, **read)
            journal.add(book, assignment, [entry])

    for row in book.execute(rows_in(GRADES, assignment)).all():
        read = on_show = shown(row)
        if on_show["attempt"] is None:
            continue  # it was graded without us, and is taken in once there is an attempt
        if row.needs_manual_grade and row.manual_score is not None:
            if outdated := listed(row, "outdated_marks", score=row.manual_score):
                read = {"attempt": None, "answer": outdated["answer"]}
            elif listed(row, "overtaken_marks", score=row.manual_score):
                read = on_show | {"answer": ""}
            elif not answers.get(row.student_id):  # as with a backup that was put back
                read = {
                    "attempt": on_show["attempt"] if is_same_attempt(row) else None,
                    "answer": "",
                }
        tie(row, Kind.MANUAL, row.manual_score, read)
        tie(row, Kind.EXTRA_CREDIT, row.extra_credit, read)
        holds = {"score": row.manual_score, "extra_credit": row.extra_credit}
        holds |= {"id": row.id, "needs_a_look": row.needs_manual_grade}
        book.execute(insert(COPIED), holds | on_show)
    for row in book.execute(rows_in(COMMENTS, assignment)).all():
        read = on_show = shown(row)
        if on_show["attempt"] is None:
            continue
        text = row.manual_comment or None
        if earlier := listed(row, "earlier_comments", text=text):
            read = {"attempt": None, "answer": earlier["answer"]}
        tie(row, Kind.COMMENT, text, read)
        book.execute(insert(COPIED), {"id": row.id, "comment": text} | on_show)


def _ticks_add_up(book: Connection, entry: Any, record: Record | None) -> bool:
    """Tell whether the entry's ticks, which decide a score from now on, give the score it has."""
    if not entry.ticks:
        return True
    ticked = select(ITEMS).where(ITEMS.c.id.in_(entry.ticks["got"]), ITEMS.c.words.is_not(None))
    ticks = [Tick(item.id, item.words, item.points, True) for item in book.execute(ticked)]
    points = {answer["id"]: answer["max_score"] for answer in (record or {}).get("written", [])}
    return rubric_score(ticks, points.get(entry.cell, float("inf"))) == entry.after
