"""Read what was typed into a form. A slip shows the form again, with a message at its field."""

import math
from datetime import datetime

from flask import g, request

from autograder.intake.times import read_times
from autograder.rules.policy import end_of_minute

LONGEST_TEXT = 5000


class Invalid(Exception):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def typed(field: str, if_blank: str | None = None) -> str:
    """Return the field's text. With `if_blank`, an empty field is refused with that message."""
    text = request.form.get(field, "").replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_TEXT:
        raise Invalid(field, f"That is longer than the limit of {LONGEST_TEXT:,} characters.")
    if if_blank and not text:
        raise Invalid(field, if_blank)
    return text


def typed_points(field: str, least: float, most: float) -> float:
    try:
        points = float(typed(field).replace(",", ".").replace("−", "-"))
    except ValueError:
        points = math.nan
    if not least <= points <= most:
        raise Invalid(field, f"Give a number from {least:g} to {most:g}.")
    return points


def typed_deadline(field: str) -> datetime:
    """Read a deadline in the course's time zone or, where it has none, in the browser's."""
    text = typed(field, "Give a date, such as 2027-01-18.")
    try:
        (time,) = read_times([text], g.policy.timezone or typed("zone"))
        if not 2000 < time.year < 2200:
            raise ValueError(f"the year {time.year} looks like a slip")
    except ValueError as problem:
        raise Invalid(field, f"{str(problem)[:1].upper()}{str(problem)[1:]}.") from None
    return end_of_minute(time)
