"""Finds and deletes the files of one student, in every assignment.

Folders are found by listing their parents, so that no odd id can name anyone else's.
"""

import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from autograder.course.files import TEMPORARY, names_in
from autograder.course.fingerprint import digest_of
from autograder.course.locking import one_writer_at_a_time
from autograder.course.settings import Course
from autograder.rules.student_ids import plain_id

from .roster import best_roster, usable_id

GRADE_FILES = ("csv", "canvas", "moodle", "blackboard", "brightspace", "feedback")
MERGING = ".merging-"


def assignments_stored(course: Course) -> list[str]:
    """List the assignments in use, and any others that have left work behind."""
    folders = [*course.folder("attempts").glob("*/"), *course.folder("results").glob("*/")]
    return sorted({*course.assignments_in_use, *(folder.name for folder in folders)})


@contextmanager
def all_locked(course: Course) -> Iterator[None]:
    """Keep out every other writer of the roster and of any assignment's files."""
    with ExitStack() as locks:
        for name in ["", *assignments_stored(course)]:
            locks.enter_context(one_writer_at_a_time(course.folder("results") / name))
        yield


def submitted_folders(course: Course, ids: Collection[str]) -> list[Path]:
    """Return the folders of submitted/ whose work counts for these ids, in any spelling."""
    others, plain = best_roster(course).students.keys() - ids, set(map(plain_id, ids))
    return [
        course.folder("submitted") / name
        for name in sorted(names_in(course.folder("submitted")))
        if plain_id(usable_id(name)) in plain and usable_id(name) not in others
    ]


def stored_files(course: Course, student: str) -> list[Path]:
    """Return the student's copies, results and attempts, in that order."""
    places = [(course.folder("feedback"), student), (course.folder("autograded"), student)]
    for name in assignments_stored(course):
        results = course.folder("results") / name
        places += [(results, f"{student}.json"), (results / "judged", student)]
        places.append((course.folder("attempts") / name, student))
    return [folder / name for folder, name in places if name in names_in(folder)]


def merge_note(course: Course, student: str) -> Path:
    """Return the file that exists while the student is being moved to another id."""
    return course.folder("results") / f"{MERGING}{digest_of(student)}"


def class_files(course: Course, group: str) -> list[Path]:
    """Return the reports and grade files, which name everyone and can be made again."""
    exports = course.folder("exports")
    folders = [exports, exports / group] if group else [exports, *exports.glob("*/")]
    assignments = assignments_stored(course)
    stems = {f"{name}-{kind}" for name in assignments for kind in GRADE_FILES}
    stems |= {"totals", *(f"{name}-moodle-feedback" for name in assignments)}
    found = [path for each in folders for path in each.glob("*") if {path.stem, path.name} & stems]
    return found + [course.folder("reports") / f"{name}.html" for name in assignments]


def delete(path: Path) -> None:
    """Delete a file or a folder. A kill cannot leave half of a folder under its name."""
    if path.is_dir() and not path.is_symlink():
        for left_by_a_kill in path.parent.glob(f"{TEMPORARY}deleted-*"):
            shutil.rmtree(left_by_a_kill)
        shutil.rmtree(path.rename(path.with_name(f"{TEMPORARY}deleted-{uuid.uuid4().hex}")))
    else:
        path.unlink(missing_ok=True)
