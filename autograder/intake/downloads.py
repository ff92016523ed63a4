"""Reads who handed in what from the file names in an LMS's bulk download."""

import os
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from .text import decode

CANVAS_IDS = re.compile(
    r"(?=_(?:(LATE|late)_)?([1-9]\d*)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$)"
)
DATE = re.compile(
    r"(?<=_)(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d|20\d\d[01]\d[0-3]\d_\d{4}(\d\d)?)(?!\d)"
)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d+)_)?(.+)")
MOODLE = re.compile(r"([^/]*?)_(\d+)_assignsubmission_[a-z]+(?:_?/|_)(.+)")
BLACKBOARD = re.compile(r"([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
BRIGHTSPACE = re.compile(r"(\d+)-\d+ - ([^/]+?) ?- ([^/]*?\b20\d\d\b[^/]*?)(?:/| - )(.+)")
BRIGHTSPACE_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
OWN_PAGES = ("index.html",)  # Brightspace's table of contents


@dataclass(frozen=True)
class Sender:
    """This is one attempt of one student, as the LMS names it."""

    lms: str
    id: str
    name: str
    late: bool = False
    stamp: str = ""  # the time as written, which tells attempts apart even when it cannot be read
    time: datetime | None = None  # with no zone: the LMS writes none

    @property
    def student(self) -> str:
        """Make an id that is readable, and that differs for two students with one name."""
        return self.id if self.lms == "blackboard" else f"{self.name}_{self.id}"


Files = Mapping[str, Path]
Matched = Iterator[tuple[str, Sender, str | None]]  # the path, its sender, and the file's own name


def read_download(files: Files) -> tuple[dict[Sender, dict[str, Path]], list[str]] | None:
    """Group the files by attempt, and list those that match no one.

    Return None if the files are not a download from any LMS.
    """
    readers: list[Callable[[Files], Matched]] = [_moodle, _blackboard, _brightspace, _canvas]
    files = {path: file for path, file in files.items() if path not in OWN_PAGES}
    matched = max((list(reader(files)) for reader in readers), key=len)
    unmatched = sorted(files.keys() - {path for path, _, _ in matched})
    # Canvas's pattern is loose enough for a stray file to fit it by chance.
    strays = {path.partition("/")[0] for path in unmatched if ".ipynb" in path.lower()}
    work = [path for path, _, _ in matched if re.search(r"\.(ipynb|zip)", path, re.IGNORECASE)]
    most_strays = len(matched) if work else 0
    by_chance = len(strays) > most_strays
    if not matched or (matched[0][1].lms == "canvas" and by_chance):
        return None
    attempts: dict[Sender, dict[str, Path]] = {}
    for path, sender, name in matched:
        own = attempts.setdefault(sender, {})
        if name:
            own[path if name in own else name] = files[path]
    return attempts, unmatched


def names_a_sender(path: str) -> bool:
    name = path.rpartition("/")[2]
    return bool(
        _canvas_readings(name) or any(p.search(path) for p in (MOODLE, BLACKBOARD, BRIGHTSPACE))
    )


def _canvas_readings(name: str) -> list[re.Match[str]]:
    """List the ways to read a file's name as Canvas's.

    Canvas starts it with the student's name in lower case, as one word.
    """
    dates = [range(*date.span()) for date in DATE.finditer(name)]
    return [
        match
        for match in CANVAS_IDS.finditer(name)
        if not re.search(r"[A-Z .-]", name[: match.start()])
        and len(match[2] + (match[3] or "00")) > 3
        and not any(match.start(2) in date for date in dates)
    ]


def _canvas(files: Files) -> Matched:
    """Match Canvas's files, less any whose id appears under two names.

    Such a number is not really a student's id, and would merge two students into one.
    """
    matched = list(_read_as_canvas(files))
    names = Counter(id for id, _ in {(sender.id, sender.name) for _, sender, _ in matched})
    return (match for match in matched if names[match[1].id] == 1)


def _read_as_canvas(files: Files) -> Matched:
    readings = {path: _canvas_readings(path) for path in files if "/" not in path}
    plain = [len(found[0][3]) for found in readings.values() if len(found) == 1 and found[0][3]]

    def oddness(match: re.Match[str]) -> tuple[bool, float, bool]:
        """Rank a reading, with the likeliest lowest.

        A student's name can end in digits, and a file's can start with them, but ids are of a usual
        size.
        """
        unusual = abs(len(match[3] or "") - statistics.median(plain)) if plain else 0
        return not match[1], unusual, len(match[2]) < 3

    for path, found in readings.items():
        if anonymous := CANVAS_ANONYMOUS.fullmatch(path):
            yield path, Sender("canvas", anonymous[2], "anon", bool(anonymous[1])), anonymous[4]
        elif found:
            match = min(found, key=oddness)
            sender = Sender("canvas", match[2], path[: match.start()], bool(match[1]))
            yield path, sender, match[4] or match[5]


def _moodle(files: Files) -> Matched:
    for path in files:
        if match := MOODLE.fullmatch(path):
            yield path, Sender("moodle", match[2], match[1]), match[3]


def _blackboard(files: Files) -> Matched:
    matches = {path: match for path in files if (match := BLACKBOARD.fullmatch(path))}
    # Both the title and the username may hold underscores. A receipt says where one ends.
    names, titles = {}, []
    for path, match in matches.items():
        if not match[3]:
            with files[path].open("rb") as receipt:
                who = re.match(r"\s*[^:\n]+: *(.*) \((.+)\)", decode(receipt.read(1000)))
            if who and match[1].endswith(f"_{who[2]}"):
                names[who[2]] = who[1]
                titles.append(match[1].removesuffix(who[2]))
    shared = os.path.commonprefix([match[1] for match in matches.values()])
    titles.append(shared[: shared.rfind("_") + 1])
    for path, match in matches.items():
        user = match[1].removeprefix(next(t for t in titles if match[1].startswith(t)))
        with suppress(ValueError):
            time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
            sender = Sender("blackboard", user, names.get(user, ""), stamp=match[2], time=time)
            yield path, sender, match[3]


def _brightspace(files: Files) -> Matched:
    for path in files:
        if match := BRIGHTSPACE.fullmatch(path):
            name, stamp = match[2], match[3]
            if "- " in stamp:  # some sites put a student number before or after the name
                rest, _, stamp = stamp.rpartition("- ")
                name = f"{name} {rest.strip()}"
            sender = Sender("brightspace", match[1], name, False, stamp, _brightspace_time(stamp))
            yield path, sender, match[4]


def _brightspace_time(stamp: str) -> datetime | None:
    tidy = " ".join(stamp.replace(",", " ").replace(".", "").replace("Sept ", "Sep ").split())
    match = re.fullmatch(r"(.+) (\d\d?)[:_h]?(\d\d) ?([AP]M)?", tidy, re.IGNORECASE)
    if not match:
        return None
    hour = int(match[2])
    if match[4]:
        hour %= 12
        if match[4].upper() == "PM":
            hour += 12
    for day in BRIGHTSPACE_DAYS:
        with suppress(ValueError):
            return datetime.strptime(match[1], day).replace(hour=hour, minute=int(match[3]))
    return None
