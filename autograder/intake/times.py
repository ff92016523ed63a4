"""Times as people write them. nbgrader reads `-0800` as 800 seconds and `PST` as UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

TIME = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) *(\S*)")
DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-]) ?(\d\d?)\2 ?\d\d(\d\d)?\b")


def parse_zone(name: str) -> tzinfo:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    try:
        if re.fullmatch(r"[+-]\d\d(:?\d\d)?", name):
            return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo or UTC
        if "/" in name:  # abbreviations are ambiguous, and EST ignores summer time
            return ZoneInfo(name)
    except (ValueError, ZoneInfoNotFoundError, OSError):
        pass
    raise ValueError(
        f"{name!r} is not a known time zone; use a name such as America/Los_Angeles, "
        "or an offset such as -08:00"
    )


def parse_time(text: str, assume: str | None = None) -> datetime:
    """`assume` is the zone of a time that names none. Without it, such a time is refused."""
    if not (match := TIME.fullmatch(text.strip())):
        raise ValueError(f"{text!r} is not a time such as '2027-01-15 23:59 America/Los_Angeles'")
    if not (zone := match[2] or assume):
        raise ValueError(f"{text!r} has no time zone; add one, such as Europe/Paris or -08:00")
    clock = re.sub(r"[ T](\d):", r" 0\1:", match[1])
    return datetime.fromisoformat(clock).replace(tzinfo=parse_zone(zone))


def read_times(texts: Sequence[str], assume: str | None) -> list[datetime]:
    """As people and spreadsheets write them. A date alone is the end of that day.

    They are read together, since one 25/03 shows that the 04/03 beside it is in March too.
    """
    numbers = [m for text in texts if (m := DAY_AND_MONTH.search(text))]
    day_first = any(int(m[1]) > 12 or m[2] == "." for m in numbers)
    month_first = any(int(m[3]) > 12 for m in numbers)
    if day_first == month_first:
        for match in (m for m in numbers if day_first or int(m[1]) != int(m[3])):
            raise ValueError(
                f"in {match.string!r}, the day and the month cannot be told apart; "
                "write dates like 2027-01-15"
            )
    return [_read_time(text.strip(), assume, day_first) for text in texts]


def _read_time(text: str, assume: str | None, day_first: bool) -> datetime:
    from dateutil import parser

    named = re.search(r"\s([A-Za-z]+/[\w/+-]+)$", text)
    clock = text[: named.start()] if named else text
    # dateutil gives GMT+2 the sign of POSIX, which is the opposite of what people mean.
    clock = re.sub(r"(?i)(?:UTC|GMT) *(?=[+-]\d)", "", clock)

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        return parse_zone(name) if name else None

    day_first = day_first and bool(DAY_AND_MONTH.search(text))
    try:
        first, second = (
            parser.parse(clock, default=default, dayfirst=day_first, tzinfos=zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 23))
        )
    except (parser.ParserError, OverflowError) as error:
        cause = error.__cause__ if "time zone" in str(error.__cause__) else None
        raise cause or ValueError(f"{text!r} is not a time such as '2027-01-15 23:59'") from None
    if first.date() != second.date():
        raise ValueError(f"{text!r} lacks its day, month or year")
    time = first if first.hour == second.hour else first.replace(hour=23, minute=59)
    if time.tzinfo:
        return time
    if not (name := named[1] if named else assume):
        advice = "add one, or set c.Policy.timezone in nbgrader_config.py"
        raise ValueError(f"{text!r} has no time zone; {advice}")
    return time.replace(tzinfo=parse_zone(name))
