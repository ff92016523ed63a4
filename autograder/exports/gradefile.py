"""What every LMS's grade file has in common: who goes in, on which row, and out of what."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.errors import CourseError
from autograder.intake.tables import Table, plain_heading
from autograder.lms_state.identities import LmsStudent
from autograder.reports.wording import why_it_waits
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing
from autograder.rules.student_ids import Student, name_words, plain_id
from autograder.rules.totals import State

log = logging.getLogger("autograder")


class Unanswered(CourseError):
    """The file needs something that only the instructor knows. `field` names that answer."""

    def __init__(self, field: str, question: str) -> None:
        super().__init__(question)
        self.field = field


@dataclass(eq=False)
class Row:
    """A student in the LMS's own export."""

    cells: list[str]
    label: str
    lms_id: str | None = None  # the id that the LMS's download of submissions also uses
    keys: Sequence[str] = ()  # such as a username or an email address
    name: str = ""
    closed: str | None = None  # why the LMS would not take a mark here
    is_test_student: bool = False  # of the LMS's own making, so no work is missed from it


Index = Mapping[str, list[Row]]


@dataclass
class GradeFile:
    content: bytes
    suffix: str = ".csv"
    advice: str = ""


@dataclass
class Export:
    """What an LMS's writer is given, and its record of who was written or left out."""

    lms: str
    assignment: str
    standings: Sequence[Standing]
    roster: Mapping[str, Student]
    template: Path | None = None
    column: str | None = None
    assignments: Sequence[str] = ()  # all of the course's
    from_lti: Mapping[str, LmsStudent] = field(default_factory=dict)
    policy: Policy = field(default_factory=Policy)
    excused: Sequence[str] = ()  # by our staff, whether or not they have handed in
    out_of: float | None = None  # the points in the LMS, by its template or the instructor's word
    left_out: list[tuple[str, str]] = field(default_factory=list)  # who, and why
    rows: dict[str, Row] = field(default_factory=dict)  # of each student who was found
    written: list[Standing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def maximum(self) -> float:
        return max(standing.maximum for standing in self.standings)

    def need_template(self, because: str) -> Path:
        if self.template is None:
            raise CourseError(f"Add --template FILE: {because}.")
        return self.template

    def need_points(self) -> float:
        """Return what the LMS's column is out of, for an export with no template."""
        if self.out_of is None:
            raise Unanswered(
                "out_of",
                f"How many points is this worth in {self.lms.capitalize()}, which does not scale "
                f"an import? Ours are {self.maximum:g}. Answer once with --out-of N, or give its "
                "gradebook export with --template FILE.",
            )
        return self.out_of

    def lms_id(self, standing: Standing) -> str | None:
        identity = standing.identity
        return identity["id"] if identity.get("lms") == self.lms else None

    def choose_column(
        self, table: Table, titles: Mapping[int, str], closed: Mapping[int, str]
    ) -> int:
        """Return the column named by --column, or after the assignment.

        `closed` says why some of them take no points. They are among the `titles` all the same,
        or their marks would go to whichever column was left.
        """
        wanted = plain_heading(self.column or self.assignment)
        exact = [p for p, t in titles.items() if wanted in map(plain_heading, (t, table.header[p]))]
        close = [p for p, title in titles.items() if _names(title, self.column or self.assignment)]
        found = exact or close
        if not found and not self.column and len(set(titles.values())) == 1:
            found = [p for p in titles if not any(_names(titles[p], a) for a in self.assignments)]
        found = [place for place in found if place not in closed] or found
        if len(found) == 1 and found[0] in closed:
            raise CourseError(f"The column {table.header[found[0]]} {closed[found[0]]}.")
        if len(found) == 1:
            self.notes.append(f"The marks go in the column {table.header[found[0]]}")
            return found[0]
        if not titles.keys() - closed.keys():
            raise CourseError("The template has no column that takes points. Add the item first.")
        listed = "; ".join(table.header[place] for place in found or titles if place not in closed)
        raise CourseError(f"Say with --column which of these takes the marks: {listed}")

    def marks(
        self,
        rows: Sequence[Row],
        maximum: float,
        find: Callable[[Standing], list[Row]] | None = None,
        why_not: Callable[[Row, Standing], str | None] = lambda row, standing: None,
    ) -> list[tuple[Row, float]]:
        """Return the rows with a final mark, scaled to `maximum`. No other row is written."""
        if not maximum > 0:
            raise CourseError(
                "The template's item is out of 0 points, or its maximum is not a number. "
                "Give it a maximum first."
            )
        if abs(maximum - self.maximum) > 0.005:
            self.notes.append(
                f"The marks are scaled from our {self.maximum:g} points to its {maximum:g}."
            )
        self._match(rows, find)
        self.left_out += [(student, State.EXCUSED.value) for student in self.excused]
        marks = []
        for standing in self.standings:
            if standing.student in self.excused:
                continue
            student, row = standing.student, self.rows.get(standing.student)
            if row and (why := why_it_waits(standing) or row.closed or why_not(row, standing)):
                self.left_out.append((student, why))
            elif row:
                share = (standing.total or 0) / standing.maximum if standing.maximum else 0
                marks.append((row, share * maximum))
                self.written.append(standing)
        self.out_of = maximum
        return marks

    def _match(self, rows: Sequence[Row], find: Callable[[Standing], list[Row]] | None) -> None:
        by_id, by_key = defaultdict(list), defaultdict(list)
        for row in rows:
            by_id[plain_id(row.lms_id or "")].append(row)
            for key in {plain_id(key) for key in row.keys if key}:
                by_key[key].append(row)
        listed = {student.lms_user_id: student for student in self.roster.values()}

        def rows_by_ids(ours: str, id: str | None) -> list[Row]:
            student = (id and listed.get(id)) or self.roster.get(ours) or Student(ours)
            if id and any(by_id):
                candidates = by_id[plain_id(id)]
            else:
                # Brightspace's number is in no export, and could be someone else's student number.
                listed_id = student.lms_user_id if student.lms_user_id != id else None
                keys = filter(None, (listed_id, student.id, student.email))
                candidates = next(filter(None, (by_key[plain_id(key)] for key in keys)), [])
            if ours in self.from_lti:
                return candidates or self._rows_of(ours, rows, by_id, by_key)
            return candidates

        found = {}
        for standing in self.standings:
            ours = standing.student
            found[ours] = rows_by_ids(ours, self.lms_id(standing))
            if find and not found[ours] and ours not in self.from_lti:
                found[ours] = find(standing)
        claims = Counter(row for candidates in found.values() for row in candidates)
        for standing in self.standings:
            id, candidates = standing.student, found[standing.student]
            if len(candidates) == 1 and claims[candidates[0]] == 1:
                self.rows[id] = candidates[0]
            elif id in self.excused:
                continue  # they would get no mark on any row
            elif candidates:
                advice = "cannot be told from another student; give lms_user_id in roster.csv"
                self.left_out.append((id, advice))
            elif id in self.from_lti and len(self.courses) > 1:
                self.left_out.append((id, f'add --course "{self.from_lti[id].course}"'))
            else:
                also = f". {why}" if (why := why_it_waits(standing)) else ""
                self.left_out.append((id, f"not in the template{also}"))
        of_excused = [found[id] if id in found else rows_by_ids(id, None) for id in self.excused]
        known = set(claims).union(*of_excused)
        # An excused student who was not found may be on any row, and must not be given a zero.
        why = "not submitted" if all(of_excused) else "not submitted, or excused under another id"
        missing = [row for row in rows if row not in known and not row.is_test_student]
        self.left_out += [(row.label, why) for row in missing]

    @cached_property
    def courses(self) -> list[str]:
        return sorted({student.course for student in self.from_lti.values()})

    def _rows_of(self, ours: str, rows: Sequence[Row], by_id: Index, by_key: Index) -> list[Row]:
        """Return the rows that fit an LTI student, by the ids, email or name from their LMS."""
        student = self.from_lti[ours]
        if len(self.courses) > 1:
            return []  # a template does not say which course it is from
        if self.lms == "canvas" and student.canvas_id:
            return by_id[student.canvas_id]
        for key in map(plain_id, filter(None, (student.sis_id, student.email))):
            # A student number may happen to be Canvas's own number for someone else.
            if found := [r for r in by_key[key] if self.lms != "canvas" or r.lms_id != key]:
                return found
        if student.email:  # a row with another email is a namesake's
            rows = [row for row in rows if not any("@" in key for key in row.keys)]
        words = name_words(student.name)
        if found := [row for row in rows if words and name_words(row.name) == words]:
            log.warning("Matched by the name alone, so check it: %s", student.name)
        return found


def _names(title: str, wanted: str) -> bool:
    """Tell whether a title has these whole words. `Lab 1` is in `lab1: digits`, not in `Lab 10`."""
    whole, part = (" ".join(re.findall(r"[^\W\d_]+|\d+", t.casefold())) for t in (title, wanted))
    return f" {part} " in f" {whole} "


def read_number(text: str) -> float | None:
    """Read a number. Its last `.` or `,` is the decimal mark, unless it only groups thousands."""
    text = re.sub(r"[\s']", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise CourseError(f"The template's {text} could be read in two ways. Give it two decimals.")
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def write_number(value: float, like: str = "") -> str:
    """Write a number with two decimals, and the decimal mark of `like`."""
    return f"{value:.2f}".replace(".", "," if re.search(r",\d*$", like) else ".")


def places(header: Iterable[str], *names: str) -> list[int]:
    return [place for place, heading in enumerate(header) if plain_heading(heading) in names]
