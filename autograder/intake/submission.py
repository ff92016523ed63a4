"""Finds, among the files that a student handed in, the notebooks to grade."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.errors import Held
from autograder.limits import MEGABYTE, Limits

from .align import Aligned, align, lines_of
from .archives import is_clutter, is_zip, zip_members
from .handout import Handout, Role
from .notebooks import NotANotebook, Notebook, read_notebook
from .statements import bound_by

ZIPS_WITHIN_ZIPS = 2
Texts = frozenset[tuple[str, ...]]


@dataclass
class Submission:
    notebooks: list[Aligned] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # the student's own data and modules
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def read_submission(
    files: Mapping[str, bytes],
    handouts: Sequence[Handout],
    other_assignments: Mapping[str, Texts],
    limits: Limits,
) -> Submission:
    """`other_assignments` holds the course's other notebooks' prose, to tell a mix-up by."""
    submission = Submission()
    damaged: list[str] = []
    unwanted: list[str] = []
    files = _unzip(files, limits, submission.repairs, damaged)
    found: dict[str, list[tuple[Notebook, Aligned]]] = {handout.name: [] for handout in handouts}
    for path, content in sorted(files.items()):
        try:
            notebook = read_notebook(path, content, limits)
            handout = _recognise(notebook, handouts, other_assignments)
            found[handout.name].append((notebook, align(notebook, handout)))
        except NotANotebook as problem:
            unwanted.append(str(problem))
            if path.lower().endswith(".ipynb") and not content.strip():
                damaged.append(unwanted.pop())
        except Held as problem:
            damaged.append(str(problem))
    wanted = " and ".join(f"{handout.name}.ipynb" for handout in handouts)
    advice = f"Hand in your finished {wanted}, as Jupyter saves it."
    if not any(found.values()):
        raise Held(" ".join([*((damaged + unwanted)[:3] or ["No file was handed in."]), advice]))
    for handout in handouts:
        _choose(handout, found[handout.name], files, submission)
    # The file that could not be read may be the one with the work in it.
    if damaged and not all(any(notebook.effort) for notebook in submission.notebooks):
        raise Held(" ".join([*damaged[:3], advice]))
    submission.flags += [f"Another file could not be read: {problem}" for problem in damaged[:3]]
    return submission


def _unzip(
    files: Mapping[str, bytes], limits: Limits, repairs: list[str], damaged: list[str]
) -> dict[str, bytes]:
    files = {path: content for path, content in files.items() if not is_clutter(path)}
    opened: set[str] = set()
    for _ in range(ZIPS_WITHIN_ZIPS):
        for path in [p for p in files if p not in opened and is_zip(p, files[p][:4])]:
            opened.add(path)
            room = limits.submission_mb - sum(map(len, files.values())) / MEGABYTE
            most = max(limits.submission_files - len(files) + 1, 0)
            try:
                members = dict(zip_members(path, io.BytesIO(files[path]), most, round(room, 1)))
            except Held as problem:
                damaged.append(str(problem))
                continue
            if any(".ipynb" in name.lower() or is_zip(name, b"") for name in members):
                del files[path]
                files |= {f"{path}/{name}": content for name, content in members.items()}
                repairs.append(f"{path} was unpacked.")
    return files


def _recognise(
    notebook: Notebook, handouts: Sequence[Handout], others: Mapping[str, Texts]
) -> Handout:
    texts = {lines_of(cell.text) for cell in notebook.cells}
    labels = {cell.grade_id for cell in notebook.cells if cell.grade_id}

    def likeness(handout: Handout) -> tuple[int, bool]:
        alike = sum(s.grade_id in labels or lines_of(s.text) in texts for s in handout.slots)
        return alike, PurePosixPath(notebook.path).stem == handout.name

    handout = max(handouts, key=likeness)
    alike = likeness(handout)[0]
    own_prose = sum(lines_of(s.text) in texts for s in handout.slots if s.role == Role.PROSE)
    for name, prose in others.items():
        if len(prose & texts) > max(own_prose, 1):
            raise NotANotebook(f"{notebook.path} is the notebook of another assignment, {name}.")
    known = labels & {slot.grade_id for slot in handout.slots}
    if 3 * alike >= len(handout.slots):
        return handout
    if 2 * len(known) >= len(labels):
        names = {name for cell in notebook.cells for name in bound_by(cell.text)}
        if any(slot.names & names for slot in handout.slots):
            return handout
    raise NotANotebook(f"{notebook.path} is a notebook, but not this assignment's.")


def _choose(
    handout: Handout,
    candidates: list[tuple[Notebook, Aligned]],
    files: Mapping[str, bytes],
    submission: Submission,
) -> None:
    expected = f"{handout.name}.ipynb"
    if not candidates:
        submission.notebooks.append(align(Notebook(expected, [], []), handout))
        submission.repairs.append(f"{expected} was not handed in, and counts as unanswered.")
        submission.flags.append(f"{expected} is missing.")
        return
    notebook, aligned = max(
        candidates, key=lambda pair: (pair[1].effort, PurePosixPath(pair[0].path).name == expected)
    )
    if others := [pair for pair in candidates if pair[0] is not notebook]:
        listed = ", ".join(other.path for other, _ in others[:5])
        choice = f"{notebook.path} has the most answers and was graded, not {listed}."
        submission.repairs.append(choice)
        if any(any(rival.effort) and rival.steps != aligned.steps for _, rival in others):
            submission.flags.append(f"Several different notebooks were handed in. {choice}")
    submission.notebooks.append(aligned)
    submission.repairs += notebook.repairs + aligned.repairs
    folder = PurePosixPath(notebook.path).parent
    for name, content in files.items():
        path = PurePosixPath(name)
        if path.is_relative_to(folder) and path.suffix.lower() != ".ipynb":
            submission.files[str(path.relative_to(folder))] = content
