"""Times as people write them. nbgrader reads `-0800` as 800 seconds and `PST` as UTC."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

TIME = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) *(\S*)")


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
