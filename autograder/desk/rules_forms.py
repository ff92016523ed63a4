"""The forms of the term's Settings page, and how a rule is written in them."""

import json
import zoneinfo
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote

from wtforms import Field, HiddenField, SelectChoice, SelectField, ValidationError
from wtforms.validators import InputRequired, Length

from autograder.rules.policy import Policy
from autograder.web.forms import Form, Moment, Number, Text

SHARES = ("late_penalty_per_day", "max_late_penalty")  # typed as percentages
COUNTS = ("slip_days", "max_attempts")
CHOICES = ("late_penalty_by", "attempt")


def whole(_: Form, field: Number) -> None:
    if not field.errors and field.value is not None and not field.value.is_integer():
        raise ValidationError("Give a whole number.")


class ManyFields(Form):
    """Only the fields that were edited are saved, so that a colleague's change is not put back."""

    shown_before = HiddenField()

    @classmethod
    def filled(cls, texts: dict[str, str]) -> "ManyFields":
        return cls.shown(shown_before=json.dumps(texts), **texts)

    def edited(self) -> list[Field]:
        try:
            before = dict(json.loads(self.shown_before.data))
        except (ValueError, TypeError):
            before = {}
        return [
            field for field in self if field.name in before and field.data != before[field.name]
        ]


class RulesForm(ManyFields):
    late_penalty_per_day = Number("Penalty per day late, %", 0, 100)
    max_late_penalty = Number("Largest penalty, %", 0, 100)
    grace_minutes = Number("Minutes of grace", 0, 100_000)
    slip_days = Number(
        "Slip days", 0, 1000, validators=[whole], description="Free late days, for the term."
    )
    late_penalty_by = SelectField(
        "Who takes off the penalty",
        choices=[
            SelectChoice("", "Not decided"),
            SelectChoice("autograder", "We do"),
            SelectChoice("lms", "The LMS does"),
        ],
    )
    attempt = SelectField(
        "Which attempt counts",
        choices=[
            SelectChoice("latest", "The latest"),
            SelectChoice("latest-on-time", "The latest that is on time"),
            SelectChoice("best", "The best"),
        ],
    )
    max_attempts = Number(
        "Uploads allowed in an LMS", 1, 1000, validators=[whole], description="Blank for no limit."
    )


RULES = [name for name in vars(RulesForm) if name in vars(Policy())]


class ZoneForm(Form):
    timezone = SelectField("Time zone", validate_choice=False)
    zone = HiddenField()


class NameForm(Form):
    name = Text(
        "Your name",
        [InputRequired("Give your name."), Length(1, 80, "Give a name of up to 80 characters.")],
        description="The history shows it beside the changes that you make in this browser.",
    )


@lru_cache(maxsize=4)
def deadlines_form(assignments: tuple[str, ...]) -> type[ManyFields]:
    """Make the form that has a date picker for each assignment."""
    pickers = {picker_name(name): Moment(name) for name in assignments}
    return type("DeadlinesForm", (ManyFields,), pickers | {"zone": HiddenField()})


def picker_name(assignment: str) -> str:
    return f"due-{quote(assignment)}"


@cache
def zone_names() -> list[str]:
    # The names under Etc/ have their signs the other way round.
    names = [name for name in zoneinfo.available_timezones() if not name.startswith("Etc/")]
    return ["UTC", *sorted(name for name in names if "/" in name)]


def as_text(rule: str, value: Any) -> str:
    if value is None or rule in CHOICES:
        return value or ""
    return f"{100 * value if rule in SHARES else value:g}"


def as_value(field: Field) -> Any:
    """Return the rule's value, which is None for a blank field."""
    if field.name in CHOICES or not field.data:
        return field.data or None
    if field.name in SHARES:
        return round(field.value / 100, 8)
    return int(field.value) if field.name in COUNTS else field.value
