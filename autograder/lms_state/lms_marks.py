"""A student at a link: the mark that the LMS holds for them, and how it stands to ours."""

import json
from typing import NamedTuple

from .database import Row

SEATS = """SELECT seat.*, student.sub, issuer, client_id, resource, title, assignment, endpoint,
    family FROM seat JOIN link ON link.id = seat.link JOIN student ON student.id = seat.student"""
ROUNDING = 0.0051  # an LMS may keep only two decimals


class LmsMark(NamedTuple):
    score: float | None = None
    maximum: float = 1

    def is_share(self, share: float | None) -> bool:
        if share is None or self.score is None:
            return share is None and self.score is None
        capped = min(share, 1)  # as Moodle does
        return any(abs(self.score - each * self.maximum) < ROUNDING for each in (share, capped))

    def is_from_us(self, seat: Row) -> bool:
        """Whether the LMS's mark is one that we sent, and so may be replaced without asking.

        Until our first score is delivered, a zero also counts as ours, because Canvas enters a zero
        by itself for missing work.
        """
        sent = json.loads(seat["sent"])
        if None in sent:
            sent.append(0.0)
        return any(map(self.is_share, sent))


def share_of(seat: Row) -> float | None:
    return seat["score"] and seat["score"] / (seat["maximum"] or 1)


def differing_mark(seat: Row) -> LmsMark | None:
    """The LMS's mark when it was last read, if that is not ours and ours is not on its way."""
    if seat["held"] is None or seat["delivery"] in ("due", "refused"):
        return None
    held = LmsMark(*json.loads(seat["held"]))
    return None if held.is_share(share_of(seat)) else held
