"""The copies of a standing in files: its record, its feedback page and its graded notebooks."""

import glob
import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.course.files import TEMPORARY, write_if_different
from autograder.course.settings import Course
from autograder.course.titles import title_of
from autograder.records.facts import Records
from autograder.records.results import DAMAGE, from_record
from autograder.reports.feedback import feedback_page, feedback_path
from autograder.reports.result_record import result_record
from autograder.rules.facts import Facts
from autograder.rules.marking import marks_on
from autograder.rules.standing import Standing

RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def write_files(records: Records, standing: Standing) -> None:
    assert records.publication
    course, assignment, student = records.course, records.assignment, standing.student
    page = feedback_page(standing, title_of(course, assignment))
    for notebook in records.publication.notebooks:
        write_if_different(feedback_path(course, assignment, student, notebook), page)
    _copy_receipts(course, Path(student, assignment), "feedback")
    if standing.attempt and not standing.result.held:
        cached = records.cached(student, standing.attempt.digest)
        for name, content in (cached.notebooks() if cached else {}).items():
            write_if_different(autograded_path(course, assignment, student, name), content)
        _copy_receipts(course, Path(student, assignment), "autograded")
    _remove_copies_of_former_notebooks(records, student)
    write_if_different(records.folder / f"{student}.json", json.dumps(result_record(standing)))


def _remove_copies_of_former_notebooks(records: Records, student: str) -> None:
    """Remove the copies under a notebook's old name, which would go on showing an old mark."""
    now, *earlier = records.publications
    for name in {name for each in earlier for name in each.notebooks} - set(now.notebooks):
        for path in (feedback_path, autograded_path):
            path(records.course, records.assignment, student, name).unlink(missing_ok=True)


def as_last_written(records: Records, now: Standing, facts: Facts) -> Standing | None:
    """Return the standing by the result and penalty of the student's record, with today's marks."""
    with suppress(FileNotFoundError, *DAMAGE):
        record = json.loads((records.folder / f"{now.student}.json").read_bytes())
        result = from_record(record)
        marks = marks_on(result, record["digest"], facts)
        before = Standing(result, marks=marks, counts_written=now.counts_written)
        return replace(before, share_lost=record.get("share_lost", now.share_lost))
    return None


def autograded_path(course: Course, assignment: str, student: str, notebook: str) -> Path:
    return course.folder("autograded") / student / assignment / f"{notebook}.ipynb"


def _copy_receipts(course: Course, folder: Path, step: str) -> None:
    """Copy what nbgrader's exchange needs beside the feedback, to know what it is feedback on."""
    for name in RECEIPTS:
        receipt = course.folder("submitted") / folder / name
        if receipt.is_file() and not receipt.is_symlink():
            write_if_different(course.folder(step) / folder / name, receipt.read_bytes())


def remove_temporaries(records: Records) -> None:
    """Remove what a run left behind when it was killed in the middle of writing a file."""
    folder, name = records.course.folder, glob.escape(records.assignment)
    with records.locked():
        for temporary in [
            *records.folder.rglob(f"{TEMPORARY}*"),
            *records.published.folder.rglob(f"{TEMPORARY}*"),
            *records.attempts.folder.glob(f"*/{TEMPORARY}*"),
            *folder("feedback").glob(f"*/{name}/{TEMPORARY}*"),
            *folder("autograded").glob(f"*/{name}/{TEMPORARY}*"),
        ]:
            if temporary.is_dir():
                shutil.rmtree(temporary)
            else:
                temporary.unlink()
