"""Reads times as people and spreadsheets write them, and refuses any that is in doubt.

nbgrader's parser is not used, because it reads `-0800` as 800 seconds and `PST` as UTC.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-]) ?(\d\d?)\2 ?\d\d(\d\d)?\b")
MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
OFFSET = r"[+-]\d\d(?::?\d\d)?"
ZONE_NAME = re.compile(r"(?<=[\s\d])[A-Za-z]+/[\w/+-]+$")
DATE_AND_ZONE = re.compile(rf"(\d{{4}}-\d\d-\d\d)( *)(Z|UTC|GMT|{OFFSET})", re.IGNORECASE)
ZONE_ADVICE = "use a name such as America/Los_Angeles, or an offset such as -08:00"


class UnreadableTime(ValueError):
    """A time cannot be read with certainty. The message says why, and `text` is that time."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


def parse_zone(name: str) -> tzinfo:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    try:
        if re.fullmatch(OFFSET, name):
            return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo or UTC
        if "/" in name:  # abbreviations are ambiguous, and EST ignores summer time
            return ZoneInfo(name)
    except (ValueError, ZoneInfoNotFoundError, OSError):
        pass
    raise ValueError(f"{name!r} is not a known time zone; {ZONE_ADVICE}")


def parse_time(text: str, assume: str | None = None) -> datetime:
    """Read one time, as `read_times` does."""
    return read_times([text], assume)[0]


def read_times(texts: Sequence[str], assume: str | None) -> list[datetime]:
    """Read each time, or raise UnreadableTime. A date alone means 23:59 on that day.

    `assume` is the zone of a time that names none. Without it, such a time is refused.
    The times are read together, since one 25/03 shows that the 04/03 beside it is in March too.
    """
    day_first = _is_day_first(texts)
    # No one writes the year, the day and then the month, so 3/25/27 shows that years come last.
    year_last = any(int(date[3]) > 12 for text in texts if (date := DAY_AND_MONTH.search(text)))
    times = []
    for text in texts:
        try:
            times.append(_read_time(text.strip(), assume, day_first, year_last))
        except ValueError as problem:
            raise UnreadableTime(str(problem), text) from None
    return times


def _is_day_first(texts: Sequence[str]) -> bool:
    """Tell whether dates such as 04/03/2027 start with the day, or refuse them if nothing shows."""
    dates = [date for text in texts if (date := DAY_AND_MONTH.search(text))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    if day_first != month_first:
        return day_first
    # If the dates show both orders, all are in doubt. If they show neither, only 04/04 is safe.
    in_doubt = [date.string for date in dates if day_first or int(date[1]) != int(date[3])]
    if in_doubt:
        text, advice = in_doubt[0], "write dates like 2027-01-15"
        problem = f"in {text!r}, the day and the month cannot be told apart; {advice}"
        raise UnreadableTime(problem, text)
    return False


def _read_time(text: str, assume: str | None, day_first: bool, year_last: bool) -> datetime:
    from dateutil import parser

    clock, zone_name = _split_off_zone(text)
    clock = _spelled_for_dateutil(clock)
    day_first = day_first and bool(DAY_AND_MONTH.search(text))
    try:
        # dateutil fills in what is missing from a default, so two defaults show what was missing.
        time, other = (
            parser.parse(clock, default=default, dayfirst=day_first, tzinfos=_zone_in_clock)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 23))
        )
        with_year_first = parser.parse(clock, default=time, yearfirst=True, ignoretz=True)
    except (parser.ParserError, ArithmeticError):
        example = "2027-01-15 23:59 America/Los_Angeles"
        raise ValueError(f"{text!r} is not a time such as {example!r}") from None
    if time.date() != other.date():
        raise ValueError(f"{text!r} lacks its day, month or year")
    if with_year_first.year != time.year and not (year_last or MONTH_NAME.search(clock)):
        raise ValueError(f"in {text!r}, the year is ambiguous; write dates like 2027-01-15")
    if time.hour != other.hour:
        time = time.replace(hour=23, minute=59)
    if time.tzinfo:
        return time
    zone_name = zone_name or assume
    if not zone_name:
        advice = "add one, such as Europe/Paris, or set c.Policy.timezone in nbgrader_config.py"
        raise ValueError(f"{text!r} has no time zone; {advice}")
    return time.replace(tzinfo=parse_zone(zone_name))


def _split_off_zone(text: str) -> tuple[str, str | None]:
    """Take off a zone that dateutil would misread: a name, or any zone after a date alone."""
    if name := ZONE_NAME.search(text):
        return text[: name.start()], name[0]
    if found := DATE_AND_ZONE.fullmatch(text):
        date, space, zone = found.groups()
        if zone.startswith("-") and not space:
            raise ValueError(f"in {text!r}, {zone!r} could be a time or a zone; add a space")
        return date, zone
    return text, None


def _spelled_for_dateutil(clock: str) -> str:
    """Respell what dateutil would misread, or refuse it."""
    # It gives GMT+2 the opposite sign, as POSIX does, and knows these names only in capitals.
    clock = re.sub(r"(?i)(?:UTC|GMT) *(?=[+-]\d)", "", clock)
    clock = re.sub(r"(?i)(?:UTC|GMT)$", "UTC", clock)
    if zone := re.search(r"(?<![A-Z-])[A-Z]{3,5}[+-]\d\d?(:?\d\d)?$", clock):
        raise ValueError(f"{zone[0]!r} is not a known time zone; {ZONE_ADVICE}")
    # It would drop the minutes of 11.59pm.
    return re.sub(r"(?i)(?<!\S)(\d\d?)\.(\d\d)(?= ?[ap]\.?m)", r"\1:\2", clock)


def _zone_in_clock(name: str | None, offset: int | None) -> tzinfo | None:
    """Make the zone that dateutil found, so that it does not guess at an abbreviation."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return parse_zone(name) if name else None
