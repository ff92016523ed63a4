"""Finds, among the files that a student handed in, the notebooks to grade."""

import io
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.errors import Held
from autograder.limits import MEGABYTE, Limits
from autograder.notebook.handout import Handout, Role
from autograder.notebook.statements import looks_bound

from .align import Aligned, align, lines_of
from .archives import is_clutter, is_zip, zip_members
from .notebooks import SUFFIXES, NotANotebook, Notebook, read_notebook
from .text import printable

ZIPS_WITHIN_ZIPS = 3
MOST_NAMED = 3  # unreadable files
LONGEST_CELLS_IN_ALL = 10  # all the notebooks together may hold as much text as these
SHORTEST_SIGN = 20  # characters, in a line of prose by which a damaged notebook is known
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
    given: Mapping[str, Path],
    editable: Collection[str],
) -> Submission:
    """Pick and align the notebooks among a student's files.

    `other_assignments` holds the course's other notebooks' prose, to tell a mix-up by. The `given`
    files were handed out beside the notebooks, and students may change the `editable`.
    """
    submission = Submission()
    damaged: dict[str, str] = {}  # the problem of each file that cannot be read
    unwanted: list[str] = []
    files = _unzip(files, limits, submission.repairs, damaged)
    found: dict[str, list[tuple[Notebook, Aligned]]] = {handout.name: [] for handout in handouts}
    room = most_text = LONGEST_CELLS_IN_ALL * limits.cell_characters
    for path in sorted(files.keys() - damaged.keys()):
        try:
            notebook = read_notebook(path, files[path], limits)
            handout = _recognise(notebook, handouts, other_assignments)
        except NotANotebook as problem:
            unwanted.append(str(problem))
        except Held as problem:
            damaged[path] = str(problem)
        else:
            if (room := room - sum(len(cell.text) for cell in notebook.cells)) < 0:
                raise Held(
                    f"The cells handed in hold more than {most_text:,} characters in all. "
                    "Remove pasted data and spare copies of the notebook."
                )
            found[handout.name].append((notebook, align(notebook, handout)))
    wanted = " and ".join(f"{handout.name}.ipynb" for handout in handouts)
    advice = f"Hand in your finished {wanted}, as Jupyter saves it."
    if not any(found.values()):
        problems = [*damaged.values(), *unwanted][:MOST_NAMED] or ["No file was handed in."]
        raise Held(" ".join([*problems, advice]))
    for handout in handouts:
        _choose(handout, found[handout.name], files, submission)
    if any(notebook.unanswered for notebook in submission.notebooks):
        # A file that could not be read may be the one with the rest of the work in it.
        problems = [
            damaged[path] for path in damaged if _may_be_one_of(handouts, path, files[path])
        ]
        if problems:
            raise Held(" ".join([*problems[:MOST_NAMED], advice]))
    if all(notebook.is_blank for notebook in submission.notebooks):
        for name, content in files.items():
            export = PurePosixPath(name)
            is_export = export.stem in found and export.suffix in SUFFIXES
            is_ours = export.name in editable or _is_copy_of(given.get(export.name), content)
            if is_export and not is_ours:
                raise Held(f"The notebook is blank, and {export} cannot be graded. {advice}")
    left_out = [f"Another file could not be read: {problem}" for problem in damaged.values()]
    del left_out[MOST_NAMED:]
    submission.repairs += left_out
    submission.flags += left_out
    return submission


def _may_be_one_of(handouts: Sequence[Handout], path: str, content: bytes) -> bool:
    """Tell by its name or its remains whether an unreadable file may be one of these notebooks."""
    name = PurePosixPath(path).name.casefold()
    if any(handout.name.casefold() in name for handout in handouts):
        return True
    if is_zip(path, content[:4]):  # its members' names are not compressed
        return bool(re.search(rb"\.(ipynb|zip)", content, re.IGNORECASE))
    slots = [slot for handout in handouts for slot in handout.slots]
    signs = {f'"{slot.grade_id}"' for slot in slots if slot.grade_id}
    for slot in slots:
        if slot.role == Role.PROSE:
            signs.update(line for line in lines_of(slot.text)[:1] if len(line) >= SHORTEST_SIGN)
    remains = content.replace(b"\0", b"")  # so that UTF-16 matches too
    return any(sign.encode() in remains for sign in signs)


def _is_copy_of(given: Path | None, content: bytes) -> bool:
    """Compare a file with the handout's, but for white space, which Git and editors change."""
    return given is not None and given.read_bytes().split() == content.split()


def _unzip(
    files: Mapping[str, bytes], limits: Limits, repairs: list[str], damaged: dict[str, str]
) -> dict[str, bytes]:
    files = {printable(path): content for path, content in files.items() if not is_clutter(path)}
    waiting = [(path, 1) for path in files if is_zip(path, files[path][:4])]
    most_files, most_mb = limits.submission_files, limits.submission_mb  # for all zips together
    while waiting:
        path, depth = waiting.pop(0)
        try:
            if len(damaged) >= MOST_NAMED:
                raise Held(f"{path} was not opened, since several other zips cannot be read.")
            if depth > ZIPS_WITHIN_ZIPS:
                raise Held(f"{path} is inside too many other zips.")
            members = zip_members(path, io.BytesIO(files[path]), most_files, most_mb)
        except Held as problem:
            damaged[path] = str(problem)
            continue
        most_files -= len(members)
        most_mb -= sum(map(len, members.values())) / MEGABYTE
        # Any other zip is the student's data, which their code may open.
        if any(_may_hold_work(name, content) for name, content in members.items()):
            members = {f"{path}/{name}": content for name, content in members.items()}
            del files[path]
            files |= members
            waiting += [(name, depth + 1) for name in members if is_zip(name, members[name][:4])]
            repairs.append(f"{path} was unpacked.")
    return files


def _may_hold_work(name: str, content: bytes) -> bool:
    return ".ipynb" in name.lower() or is_zip(name, content[:4]) or b'"cell_type"' in content


def _recognise(
    notebook: Notebook, handouts: Sequence[Handout], others: Mapping[str, Texts]
) -> Handout:
    texts = {lines_of(cell.text) for cell in notebook.cells}
    labels = {cell.grade_id for cell in notebook.cells if cell.grade_id}
    names = {name for cell in notebook.cells for name in looks_bound(cell.text)}

    def likeness(handout: Handout) -> tuple[int, bool, int]:
        # Each distinct text counts once. Otherwise one blank stub would match every stub of a
        # handout, and make that handout look the most alike.
        alike = len(texts & {lines_of(s.text) for s in handout.slots} - {()})
        alike += len(labels & {s.grade_id for s in handout.slots})
        answers = sum(len(slot.names & names) for slot in handout.slots)
        return alike, PurePosixPath(notebook.path).stem == handout.name, answers

    handout = max(handouts, key=likeness)
    answers = likeness(handout)[2]
    alike = sum(s.grade_id in labels or lines_of(s.text) in texts for s in handout.slots)
    own_prose = sum(lines_of(s.text) in texts for s in handout.slots if s.role == Role.PROSE)
    for name, prose in others.items():
        if len(prose & texts) > max(own_prose, 1):
            raise NotANotebook(f"{notebook.path} is the notebook of another assignment, {name}.")
    known = labels & {slot.grade_id for slot in handout.slots}
    if 3 * alike >= len(handout.slots) or (answers and 2 * len(known) >= len(labels)):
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

    def rank(candidate: tuple[Notebook, Aligned]) -> tuple[int, bool, bool]:
        notebook, aligned = candidate
        return aligned.unanswered, aligned.is_blank, PurePosixPath(notebook.path).name != expected

    (notebook, aligned), *others = sorted(candidates, key=rank)
    if others:
        listed = "; ".join(other.path for other, _ in others[:5])
        choice = f"{notebook.path} was graded, not {listed}: no other has more answers."
        submission.repairs.append(choice)
        if any(not rival.is_blank and rival.steps != aligned.steps for _, rival in others):
            submission.flags.append(f"Several different notebooks were handed in. {choice}")
    if PurePosixPath(notebook.path).name != expected:
        submission.repairs.append(f"{notebook.path} was recognised as {expected} by its content.")
    submission.notebooks.append(aligned)
    submission.repairs += notebook.repairs + aligned.repairs
    folder = PurePosixPath(notebook.path).parent
    # A one-file notebook works in a folder of its own, so a file there is the one that it used.
    for place in (folder, folder / (notebook.unpacks_into or "")):
        for name, content in files.items():
            path = PurePosixPath(name)
            if place in path.parents and name not in (other.path for other, _ in candidates):
                submission.files[str(path.relative_to(place))] = content
