"""Writes release/<assignment>/ and the notebook and the zip to hand out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from autograder.course.files import write_whole
from autograder.course.generators import keep_generator
from autograder.course.release_settings import Release
from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.errors import CourseError
from autograder.exercises.assignment import Assignment
from autograder.grading.startup import open_grader
from autograder.judge.grader import Grader
from autograder.notebook.handout import Slot
from autograder.notebook.key_cells import with_key

from .kit import kit_files
from .one_file import NeedsTheZip, one_file_notebook
from .soundness import rejected_model_answers, unsound_checks, worthless_results
from .sync import plan_sync, unwritten_prompts


@dataclass(frozen=True)
class Released:
    to_hand_out: list[Path]  # any one of them will do
    notes: list[str]


@contextmanager
def sound_grader(course: Course, name: str) -> Iterator[Grader]:
    """Start a grader, or raise one CourseError that lists all that stands in a release's way."""
    synced = plan_sync(course, name)
    problems = synced.problems
    if any(path.suffix == ".ipynb" for path in synced.files):
        problems.refuse()  # since trying stale cells would only add errors that are not real
        raise CourseError(
            f"{name}: its cells are older than solutions/{name}. Run `autograder sync`."
        )
    is_synced = not problems
    if is_synced:
        synced.write()  # only the self-checks: unlike a notebook, no one has them open in Jupyter
    with open_grader(course, name, problems) as grader:
        worthless = worthless_results(grader.for_marks_alone(), problems)
        slips = list(unsound_checks(grader, worthless))
        if is_synced:
            slips += rejected_model_answers(grader)
        problems += [f"{name}/{where}: {slip}" for where, slip in slips]
        problems.keep_first_for_each_exercise()
        problems.refuse()
        yield grader


def write_release(course: Course, grader: Grader) -> Released:
    assignment, name = grader.assignment, grader.assignment.name
    files = released_files(assignment)
    keep_generator_of(course, assignment)
    folder = course.folder("release") / name
    for path, content in files.items():
        write_whole(folder / path, content)
    for stale in [p for p in folder.rglob("*") if p.relative_to(folder).as_posix() not in files]:
        if stale.is_file():
            stale.unlink()
    archive, single = folder.with_name(f"{name}.zip"), folder.with_name(f"{name}.ipynb")
    write_whole(archive, release_zip(assignment))
    notes = unwritten_prompts(course.cells(name))
    if Release.of(course, name).term is not None and assignment.term is None:
        notes.append(f"Own numbers are on, but {name} has none: everyone gets the same questions.")
    try:
        write_whole(single, one_file(assignment))
    except NeedsTheZip as reason:
        single.unlink(missing_ok=True)  # or an older one might be handed out
        notes.append(f"Use the zip. There is no one-file notebook of {name}, because {reason}.")
        return Released([archive], notes)
    return Released([single, archive], notes)


def keep_generator_of(course: Course, assignment: Assignment) -> None:
    if generator := assignment.generators.current:
        keep_generator(course, assignment.name, generator.content)


def release_zip(assignment: Assignment, student: str | None = None) -> bytes:
    """Return the release as a zip.

    `student` is the key to fill in, if the assignment has own numbers.
    """
    files = released_files(assignment, student)
    return zipped({f"{assignment.name}/{path}": content for path, content in files.items()})


def one_file(assignment: Assignment, student: str | None = None) -> bytes:
    """Return the release as one notebook, or raise NeedsTheZip if it does not fit in one."""
    texts = _filled_in(assignment, student)
    return _as_file(one_file_notebook(assignment, _other_files(assignment), texts))


def released_files(assignment: Assignment, student: str | None = None) -> dict[str, bytes]:
    texts = _filled_in(assignment, student)
    notebooks = {f"{h.name}.ipynb": _as_file(h.notebook(texts)) for h in assignment.handouts}
    return _other_files(assignment) | notebooks


def _other_files(assignment: Assignment) -> dict[str, bytes]:
    files = {name: path.read_bytes() for name, path in assignment.files.items()}
    # The notebook names the generator as it was loaded, and the file may have been edited since.
    if generator := assignment.generators.current:
        files[generator.file] = generator.content
    return files | kit_files(assignment)


def _filled_in(assignment: Assignment, student: str | None) -> dict[Slot, str]:
    if not student or assignment.term is None:
        return {}
    return with_key(assignment.handouts, student)


def _as_file(notebook: dict[str, Any]) -> bytes:
    return f"{nbformat.v4.writes_json(nbformat.from_dict(notebook))}\n".encode()
