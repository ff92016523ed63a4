"""An LMS mark is one student's score at one link, with the progress of its delivery to the LMS."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, Self

from sqlalchemy import ColumnElement, Row, Update, and_, exists, func, select, update

from .database import Database
from .links import Link
from .tables import LINKS, LMS_MARKS, NO_SCORE, STUDENTS

ROUNDING = 0.0051  # An LMS may keep only two decimals.
MOST_NAMED = 500  # An old SQLite takes no more than 999 values in one query.

Delivery = Literal[
    "none",  # There is no score to send.
    "due",  # The score is to be sent.
    "refused",  # The LMS refused the score, which will be sent again.
    "delivered",
    "asks",  # The LMS holds someone else's mark, and the instructor must choose.
    "unseen",  # The LMS may hold what it does not show us, and we have no leave to overwrite that.
    "over_limit",  # The upload is past the LMS's limit on attempts, and the instructor must choose.
    "left",  # The instructor chose to leave the LMS's mark.
]
OWED = ("due", "refused")
AWAITING_INSTRUCTOR = ("asks", "unseen", "over_limit")


class MarkInLms(NamedTuple):
    """This is what the LMS's own gradebook showed when it was read."""

    score: float | None = None
    maximum: float = 1

    def is_share(self, share: float | None) -> bool:
        """Tell whether this mark is that share of the maximum. None stands for no mark."""
        if share is None or self.score is None:
            return share is None and self.score is None
        capped = min(share, 1)  # Moodle caps a mark at its maximum.
        return any(abs(self.score - each * self.maximum) < ROUNDING for each in (share, capped))


class WantedScore(NamedTuple):
    """This is what we want the LMS to show. `LmsMark` explains the fields."""

    score: float
    maximum: float
    comment: str
    submitted_at: str | None
    dated: str | None


@dataclass(frozen=True)
class LmsMark:
    link: Link
    student: str
    sub: str  # the LMS's id of the student
    due: str | None  # the student's due date in the LMS: "" for none, and None if it is unknown

    # These say what we want the LMS to show.
    score: float | None
    maximum: float | None
    comment: str | None
    submitted_at: str | None  # when the work was handed in
    dated: str | None  # the time that the LMS is to give the submission
    version: int  # a number that rises whenever any of these changes

    # These say how far the delivery has come.
    delivery: Delivery
    problem: str | None  # why the last try failed
    failing_since: float | None
    tries: int
    next_try: float
    last_stamp: float  # the timestamp of the last post
    posted: int | None  # the version that was last posted
    insisted: int | None  # the version that may replace someone else's mark

    # These say what we know of the LMS's side.
    recorded: str | None  # the last `dated` that reached it
    recorded_upload: str | None  # the last `submitted_at` whose score reached it
    commented: str | None  # the comment that belongs to the last score that reached it
    scale: float | None  # the points of its column at our last post, if they were read
    sent: list[float | None]  # each share of ours that it may now hold; None is an empty cell
    held: MarkInLms | None  # its mark when that was last read

    @classmethod
    def from_row(cls, row: Row) -> Self:
        values = {field.name: getattr(row, field.name) for field in fields(cls)}
        values["link"] = Link.from_row(row)
        values["held"] = MarkInLms(*row.held) if row.held else None
        return cls(**values)

    @property
    def share(self) -> float | None:
        return None if self.score is None else self.score / (self.maximum or 1)

    @property
    def is_owed(self) -> bool:
        return self.delivery in OWED

    @property
    def awaits_instructor(self) -> bool:
        return self.delivery in AWAITING_INSTRUCTOR

    @property
    def is_confirmed(self) -> bool:
        """Tell whether the LMS was read, and showed this score in a column of today's points."""
        if self.delivery != "delivered" or self.held is None or self.scale is None:
            return False
        return self.held.is_share(self.share) and self.scale == self.link.column_maximum

    @property
    def is_in_the_lms(self) -> bool:
        """Tell whether the LMS showed anyone's mark or, if it was not read, was ever sent one."""
        return self.held.score is not None if self.held else self.last_stamp > 0

    @property
    def differing(self) -> MarkInLms | None:
        """Return the LMS's mark as last read, if someone else entered it and ours is not owed."""
        if self.held is None or self.is_owed or self.held.is_share(self.share):
            return None
        if self.delivery in ("unseen", "over_limit") and self.may_replace(self.held):
            return None
        return self.held

    def may_replace(self, held: MarkInLms) -> bool:
        """Tell whether the LMS's mark is one that we sent, which may be replaced without asking."""
        return any(held.is_share(share) for share in self.sent)


MARKS = (
    select(LMS_MARKS, STUDENTS.c.sub, LINKS)
    .join_from(LMS_MARKS, LINKS)
    .join_from(LMS_MARKS, STUDENTS)
)
IS_OWED = LMS_MARKS.c.delivery.in_(OWED)
SEND_AFRESH = {"delivery": "due", "tries": 0, "next_try": 0}
SEND_NEW_VERSION = SEND_AFRESH | {"version": LMS_MARKS.c.version + 1}


class LmsMarks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, link: int, student: str) -> LmsMark | None:
        return next(iter(self._where(_is(link, student))), None)

    def at_link(self, link: int) -> list[LmsMark]:
        return self._where(LMS_MARKS.c.link == link)

    def of_assignment(self, name: str, students: Collection[str] | None = None) -> list[LmsMark]:
        """Return the marks of these students, or of all. A student has one for each link."""
        is_of_assignment = LINKS.c.assignment == name
        if students is None:
            return self._where(is_of_assignment)
        named = set(students)
        if len(named) <= MOST_NAMED:
            return self._where(is_of_assignment, LMS_MARKS.c.student.in_(named))
        return [mark for mark in self._where(is_of_assignment) if mark.student in named]

    def to_send(self, now: float) -> list[tuple[int, str]]:
        """Return the link and student of each owed mark whose turn has come, the earliest first."""
        query = select(LMS_MARKS.c.link, LMS_MARKS.c.student).order_by(LMS_MARKS.c.next_try)
        rows = self._database.rows(query.where(IS_OWED, LMS_MARKS.c.next_try <= now))
        return [(row.link, row.student) for row in rows]

    def count_failing(self) -> int:
        return self._database.value(select(func.count(LMS_MARKS.c.failing_since)))

    def want(self, mark: LmsMark, wanted: WantedScore) -> bool:
        """Make the score due, unless it is the one already wanted. Tell whether it became due.

        Nothing changes if the link has been tied to another assignment since the mark was read.
        """
        values = wanted._asdict()
        if all(getattr(mark, name) == value for name, value in values.items()):
            return False
        is_still_tied = exists().where(
            LINKS.c.id == mark.link.id, LINKS.c.assignment == mark.link.assignment
        )
        change = _update(mark).values(**values, **SEND_NEW_VERSION)
        return self._database.change(change.where(is_still_tied)) > 0

    def withhold(self, mark: LmsMark) -> None:
        """Have no score to send, until one is wanted again. The LMS keeps whatever it has."""
        if mark.score is not None:
            self._database.change(_update(mark).values(NO_SCORE))

    def set_due_date(self, link: int, student: str, due: str | None) -> None:
        self._database.change(update(LMS_MARKS).where(_is(link, student)).values(due=due))

    def retry(self, link: int) -> None:
        """End the wait of every mark that is owed at the link."""
        owed = update(LMS_MARKS).where(LMS_MARKS.c.link == link, IS_OWED)
        self._database.change(owed.values(SEND_AFRESH))

    def decide(self, link: int, student: str, version: int, send_ours: bool) -> None:
        """Store which mark the instructor keeps, unless ours has changed since that version."""
        choice: dict[str, Any] = {"delivery": "left", "sent": []}  # so a later score asks again
        seen = update(LMS_MARKS).where(_is(link, student), LMS_MARKS.c.version == version)
        if send_ours:
            choice = SEND_AFRESH | {"insisted": version}
            seen = seen.where(LMS_MARKS.c.score.is_not(None))
        self._database.change(seen.values(**choice, problem=None))

    def record_column(self, link: int, maximum: float, due: str) -> list[str]:
        """Store what was read of the link's column, and return the students whose date has moved.

        Canvas keeps the old scores when a column's points change, so those are sent again. A due
        date moves only for students who had the class's, since any other is their own.
        """
        marks, is_here = update(LMS_MARKS), LMS_MARKS.c.link == link
        is_rescaled = and_(
            is_here,
            LMS_MARKS.c.delivery == "delivered",
            func.coalesce(LMS_MARKS.c.scale, -1) != maximum,
        )
        moved: list[str] = []
        with self._database.transaction() as connection:
            before = connection.scalar(select(LINKS.c.column_due).where(LINKS.c.id == link))
            if before not in (None, due):
                had_it = and_(is_here, LMS_MARKS.c.due == before)
                moved += connection.scalars(select(LMS_MARKS.c.student).where(had_it))
                connection.execute(marks.where(had_it).values(due=due))
            connection.execute(marks.where(is_rescaled).values(SEND_NEW_VERSION))
            read = {"column_maximum": maximum, "column_due": due}
            connection.execute(update(LINKS).where(LINKS.c.id == link).values(read))
        return moved

    def record_reading(self, mark: LmsMark, held: MarkInLms) -> None:
        """Store what the LMS shows, unless our score changed or was posted during the read."""
        not_posted = _update_if_unchanged(mark).where(LMS_MARKS.c.last_stamp == mark.last_stamp)
        self._database.change(not_posted.values(held=held))

    def record_posting(self, mark: LmsMark, stamp: float) -> None:
        """Call this before a post, since the LMS may take the score even if its reply is lost."""
        sent = mark.sent if mark.share in mark.sent else [*mark.sent, mark.share]
        posting = _update(mark).values(
            last_stamp=stamp, sent=sent, posted=mark.version, scale=mark.link.column_maximum
        )
        self._database.change(posting)

    def record_delivery(self, mark: LmsMark, comment: str | None, held: MarkInLms | None) -> None:
        """Note that the LMS took the score. `held` is what it showed afterwards, if it was read."""
        self._settle(
            mark,
            "delivered",
            sent=[mark.share],
            recorded=mark.dated,
            recorded_upload=mark.submitted_at,
            commented=comment,
            held=held,
        )

    def hold_back(self, mark: LmsMark, why: Delivery, held: MarkInLms | None) -> None:
        """Make our score wait for the instructor. `held` is what the LMS shows, if it was read."""
        self._settle(mark, why, held=held)

    def record_failure(
        self, mark: LmsMark, problem: str, *, is_refusal: bool, now: float, next_try: float
    ) -> None:
        failure = _update_if_unchanged(mark).values(
            delivery="refused" if is_refusal else "due",
            problem=problem,
            failing_since=mark.failing_since or now,
            tries=mark.tries + 1,
            next_try=next_try,
        )
        self._database.change(failure)

    def _settle(self, mark: LmsMark, delivery: Delivery, **lms_side: Any) -> None:
        """End the delivery. A score that changed while this one was on its way stays due."""
        ended = {"delivery": delivery, "problem": None, "failing_since": None}
        with self._database.transaction() as connection:
            connection.execute(_update(mark).values(lms_side))
            connection.execute(_update_if_unchanged(mark).values(ended))

    def _where(self, *conditions: ColumnElement[bool]) -> list[LmsMark]:
        return [LmsMark.from_row(row) for row in self._database.rows(MARKS.where(*conditions))]


def _is(link: int, student: str) -> ColumnElement[bool]:
    return and_(LMS_MARKS.c.link == link, LMS_MARKS.c.student == student)


def _update(mark: LmsMark) -> Update:
    return update(LMS_MARKS).where(_is(mark.link.id, mark.student))


def _update_if_unchanged(mark: LmsMark) -> Update:
    return _update(mark).where(LMS_MARKS.c.version == mark.version)
