"""What the rules have to say about a standing, as data. `reports/wording.py` has the words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any


class Wait(StrEnum):
    """Why a standing has no final total."""

    HELD = auto()
    NOT_GRADED = auto()
    CHECKS_CHANGED = auto()
    BROKEN_TEST = auto()
    UNPROVED_STEP = auto()
    BLANK_KEY = auto()
    DRAFT = auto()
    NO_TIME = auto()
    NO_DEADLINE = auto()
    NO_ZONE = auto()
    NO_EARLIER_TIME = auto()
    UNMARKED = auto()


class TermWait(StrEnum):
    """Why work that we do not have is no zero, so that the term's total waits."""

    NEVER_DUE = auto()
    NOBODY_GRADED = auto()
    UNOWNED_FILE = auto()


class Flag(StrEnum):
    """What an instructor should look at. A flag changes no mark."""

    FROM_THE_JUDGE = auto()
    OUTDATED_MARK = auto()
    OVERTAKEN_MARK = auto()
    UNTOUCHED = auto()
    RIVAL = auto()
    UNORDERED = auto()
    SHARED_KEY = auto()
    FOREIGN_KEY = auto()


class Counts(StrEnum):
    """Why one attempt counts, and not another."""

    ONLY = auto()
    CHOSEN = auto()
    BEST = auto()
    LATEST = auto()
    LATEST_ON_TIME = auto()
    FIRST_READABLE = auto()


@dataclass(frozen=True)
class Notice:
    kind: Wait | TermWait | Flag | Counts
    details: Mapping[str, Any] = field(default_factory=dict)
