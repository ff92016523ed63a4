"""Works out who handed in which files, from notebooks, folders and archives."""

import errno
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.errors import CourseError, Held
from autograder.limits import MEGABYTE, Limits

from .archives import is_clutter, is_zip, member_names, opened_zip
from .downloads import names_a_sender, read_download

TIMESTAMP = "timestamp.txt"
ENDINGS = re.compile(r"(\.ipynb|\.json|\.txt|\.zip)+$|\.\w{1,5}$", re.IGNORECASE)
COPY_MARKS = re.compile(
    r"^(copy of )+|([ _.-]*(\(\d+\)|copy ?\d*|final|finished|solved|completed?|done|v\d+|old|new"
    r"|blank|original|answers)|[ -]\d)+$",
    re.IGNORECASE,
)
NUMBERED_COPY = re.compile(r" ?\(\d+\)$")  # as a browser names the second file of one name
ANYONES = re.compile(
    r"(untitled|notebook|homework|hw|assignment|lab|exercise|solution|answer|submission|work"
    r"|download|desktop|document|archive|attachment)s?[ _-]?\d{0,2}|",
    re.IGNORECASE,
)
TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
NAMES_NO_ONE = "Its name does not say whose it is."


@dataclass
class HandIn:
    """A hand-in holds one student's files from one occasion."""

    student: str
    files: dict[str, Path]
    time: datetime | None = None
    late: bool = False
    identity: dict[str, str] = field(default_factory=dict)  # what an LMS knows the student by
    repairs: list[str] = field(default_factory=list)
    refused: str | None = None
    origin: str = "imported"  # or "submitted", if it lay in nbgrader's folder of that name
    conflict: str | None = None  # why it cannot be told which of two students' work it is
    name: str = ""  # of the file or folder, where that is all that says whose it is
    doubt: str | None = None  # why `student` is only a guess, so that a person has to say


def name_of(path: Path) -> str:
    """Read a file's name as text, spelling out any byte that is not UTF-8 to keep names apart."""
    return os.fsencode(path.name).decode(errors="backslashreplace")


def entries(folder: Path) -> list[Path]:
    """List a folder without clutter or links. A student's link could point at anybody's work."""
    return sorted(p for p in folder.iterdir() if not is_clutter(p.name) and not p.is_symlink())


def files_in(folder: Path) -> dict[str, Path]:
    found, waiting = {}, [("", folder)]
    while waiting:
        prefix, folder = waiting.pop()
        for path in entries(folder):
            if path.is_dir():
                waiting.append((f"{prefix}{name_of(path)}/", path))
            elif path.is_file():
                found[prefix + name_of(path)] = path
    return found


def unpack(archive: Path, into: Path, limits: Limits) -> Path:
    folder, largest = Path(tempfile.mkdtemp(dir=into)), limits.submission_mb
    listing = opened_zip(archive.name, archive, limits.archive_members, limits.archive_mb, largest)
    with listing as (opened, paths):
        for member, name in paths.items():
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("wb") as file:
                    if member.file_size > largest * MEGABYTE:
                        # Write a sparse file that is just over the limit. It takes no disk space,
                        # and its size gets only this student held, not the whole download.
                        file.truncate(int(largest * MEGABYTE) + 1)
                    else:
                        shutil.copyfileobj(opened.open(member), file)
            except OSError as error:
                problem = CourseError if error.errno in (errno.ENOSPC, errno.EDQUOT) else Held
                raise problem(
                    f"{archive.name} could not be unpacked: {name}: {error.strerror}."
                ) from None
    return folder


class Finder:
    """A folder directly inside `scratch` is one of ours, so its name is never a student's."""

    def __init__(
        self,
        assignment: str,
        notebooks: Sequence[str],
        scratch: Path,
        limits: Limits,
        is_a_student: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self.assignment, self.scratch, self.limits = assignment, scratch.resolve(), limits
        self.is_a_student = is_a_student
        self.unmatched: list[str] = []  # files that are no one's work
        self.our_names = {name.casefold() for name in (assignment, *notebooks)}

    def in_submitted(self, folder: Path) -> Iterator[HandIn]:
        """Yield the hand-ins in nbgrader's own layout, which is <student>/<assignment>/."""
        if not folder.is_dir():
            return
        for student in entries(folder):
            work = student / self.assignment
            if work.is_dir() and not work.is_symlink():
                yield HandIn(name_of(student), files_in(work))

    def at(self, path: Path) -> list[HandIn]:
        if path.is_dir():
            folder = path.resolve()
            if found := self._in_download(folder) or self._picked_from_download(folder):
                return found
            if any(map(_is_zipped_download, entries(folder))):  # one for each section, say
                return [hand_in for entry in entries(folder) for hand_in in self.at(entry)]
            return self._in_folder(folder)
        if not path.is_file():
            raise CourseError(f"There is no file or folder {path}.")
        with path.open("rb") as file:
            zipped = is_zip(path.name, file.read(4))
        alone = self._named(self._student_of(path.resolve()), {name_of(path): path})
        if zipped:
            try:
                folder = unpack(path, self.scratch, self.limits)
            except Held as problem:
                if _is_a_class(member_names(path)):
                    raise CourseError(f"{problem} Nothing was taken from it.") from None
                alone.refused = str(problem)
            else:
                if download := self._in_download(folder):
                    return download
                # One student's zip holds data and modules too; a class's holds several notebooks.
                inside = self._in_folder(folder, is_one_students=self.is_a_student(alone.student))
                if sum(map(_has_notebook, inside)) > 1 and not names_a_sender(path.name):
                    return inside
        return self._picked_from_download(path.resolve()) or [alone]

    def _in_download(self, folder: Path) -> list[HandIn]:
        """Read the folder as an LMS's download, looking inside any folders that only wrap it."""
        while True:
            if found := self._from_lms(files_in(folder)):
                return found
            inside = entries(folder)
            if len(inside) != 1 or not inside[0].is_dir():
                return []
            folder = inside[0]

    def _picked_from_download(self, path: Path) -> list[HandIn]:
        """Read the hand-in from one file or folder that was picked out of a download."""
        name = name_of(path)
        if path.is_dir():
            return self._from_lms(
                {f"{name}/{inner}": file for inner, file in files_in(path).items()}
            )
        return self._from_lms({name: path}) or self._from_lms(
            {f"{name_of(path.parent)}/{name}": path}
        )

    def _from_lms(self, files: dict[str, Path]) -> list[HandIn]:
        attempts, unmatched = read_download(files) or ({}, [])
        hand_ins = []
        for sender in sorted(attempts, key=lambda sender: sender.time or datetime.min):
            identity = {
                "lms": sender.lms,
                "id": sender.id,
                "name": sender.name,
                "stamp": sender.stamp,
            }
            hand_ins.append(
                HandIn(sender.student, attempts[sender], sender.time, sender.late, identity)
            )
            if sender.stamp and not sender.time:
                hand_ins[-1].repairs.append(f"Its time, {sender.stamp}, could not be read.")
        for name in unmatched:
            stray = HandIn(_stem(files[name]), {name_of(files[name]): files[name]}, name=name)
            if _has_notebook(stray):
                stray.doubt = "The download does not say whose it is."
                hand_ins.append(stray)
            else:
                self.unmatched.append(name)
        return hand_ins

    def _in_folder(self, folder: Path, is_one_students: bool = False) -> list[HandIn]:
        inside = entries(folder)
        ours = [path for path in inside if self._has_our_name(path)]
        others = sum(_holds_notebook(path) for path in inside if path not in ours)
        if ours and others <= 1 and (is_one_students or not self._is_a_heap(folder)):
            if folder.name == self.assignment:
                return [self._named(name_of(folder.parent), files_in(folder))]
            if len(ours) == 1 and ours[0].is_dir():
                within = self._in_folder(ours[0], is_one_students)
                if sum(map(_has_notebook, within)) > 1:
                    return within
                if len(inside) == 1:
                    return [self._named(name_of(folder), files_in(ours[0]))]
            return [self._named(name_of(folder), files_in(folder))]
        if len(inside) == 1 and inside[0].is_dir():
            within = self._in_folder(inside[0], is_one_students)
            if len(within) > 1:
                return within
        students: dict[str, dict[str, Path]] = defaultdict(dict)
        by_assignment = any((path / self.assignment).is_dir() for path in inside)
        for path in inside:
            work = path / self.assignment
            if path.is_file():
                students[_stem(path)][name_of(path)] = path
            elif work.is_dir() and not work.is_symlink():
                students[name_of(path)] |= files_in(work)
            elif not (by_assignment and all(entry.is_dir() for entry in entries(path))):
                students[name_of(path)] |= files_in(path)
        return [self._named(student, files) for student, files in students.items()]

    def _named(self, student: str, files: dict[str, Path]) -> HandIn:
        """Make a hand-in for which nothing vouches but the name of its file or folder."""
        names = list(files)
        is_loose = bool(names) and all(ENDINGS.sub("", name) == student for name in names)
        hand_in = HandIn(student, files, name=names[0] if is_loose else f"{student}/")
        if len(names) == 1 and not is_loose:
            hand_in.name += names[0]
        if self._is_anyones(student):
            hand_in.doubt = NAMES_NO_ONE
        elif is_loose and not (self.is_a_student(student) or _has_notebook(hand_in)):
            hand_in.doubt = "It is no notebook, and no student has that name."
        return hand_in

    def _is_anyones(self, name: str) -> bool:
        """Tell whether any student's file or folder might have this name."""
        plain = COPY_MARKS.sub("", name.casefold())
        if plain in self.our_names or name.casefold() in self.our_names:
            return True
        is_common = ANYONES.fullmatch(plain) or NUMBERED_COPY.search(name)
        return bool(is_common) and not self.is_a_student(name)

    def _is_a_heap(self, folder: Path) -> bool:
        """Tell whether several students' files may have been saved in this one folder."""
        owner = folder.parent if folder.name == self.assignment else folder
        if self.is_a_student(name_of(owner)) or owner.parent.name == "submitted":
            return False
        stems = [_stem(path) for path in entries(folder) if self._has_our_name(path)]
        return len({*stems}) > len({NUMBERED_COPY.sub("", stem) for stem in stems})

    def _has_our_name(self, path: Path) -> bool:
        """Tell whether a path is named after the assignment, and so says nothing of its student."""
        stem = _stem(path).casefold()
        return stem in self.our_names or COPY_MARKS.sub("", stem) in self.our_names

    def _student_of(self, path: Path) -> str:
        folder = path.parent.parent if path.parent.name == self.assignment else path.parent
        collected = folder != path.parent and folder.parent.name == "submitted"
        if collected:
            return name_of(folder)
        is_ours = folder == Path.cwd().resolve() or self.scratch in (folder, folder.parent)
        if self._has_our_name(path) and not (is_ours or self._is_a_heap(path.parent)):
            return name_of(folder)
        return _stem(path)


def _holds_notebook(path: Path) -> bool:
    return _has_notebook(HandIn("", files_in(path) if path.is_dir() else {path.name: path}))


def _has_notebook(hand_in: HandIn) -> bool:
    return any(".ipynb" in name.lower() or is_zip(name, b"") for name in hand_in.files)


def is_a_table(name: str) -> bool:
    return name.lower().endswith(TABLES)


def _stem(path: Path) -> str:
    return name_of(path) if path.is_dir() else ENDINGS.sub("", name_of(path))


def _is_zipped_download(path: Path) -> bool:
    if not (path.is_file() and is_zip(path.name, b"")):
        return False
    return any(".ipynb" in name.lower() and names_a_sender(name) for name in member_names(path))


def _is_a_class(names: list[str]) -> bool:
    return any(map(names_a_sender, names)) or sum(name.endswith(".ipynb") for name in names) > 5
