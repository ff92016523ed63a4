"""The rules of the whole term: `c.Policy` in the config, and above it what was set at the desk."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from annotated_types import Interval

from autograder.course.settings import CONFIG, Course, checked_settings, did_you_mean
from autograder.errors import CourseError
from autograder.gradebook.decisions import WHOLE_COURSE, Decision, decisions, enter
from autograder.gradebook.journal import By, Kind
from autograder.intake.times import parse_zone

MOST_WEIGHT = 10_000


class PolicySettings:
    """These may be set as `c.Policy.<name>`, or at the desk."""

    timezone: Annotated[str, 'a name such as "Europe/Paris"']
    deadlines: Annotated[dict[Any, Any], 'like {"assignment": "2027-01-15 23:59"}']
    extensions: Annotated[
        dict[Any, dict[Any, Any]], 'like {"assignment": {"student": "2027-01-18 23:59"}}'
    ]
    late_penalty_per_day: Annotated[float, Interval(ge=0, le=1), "a share from 0 to 1"]
    late_penalty_by: Annotated[Literal["autograder", "lms"], '"autograder" or "lms"']
    max_late_penalty: Annotated[float, Interval(ge=0, le=1), "a share from 0 to 1"]
    grace_minutes: Annotated[float, Interval(ge=0, lt=1e6), "a number of minutes"]
    slip_days: Annotated[int, Interval(ge=0), "a whole number of days"]
    attempt: Annotated[
        Literal["latest", "latest-on-time", "best"], "one of latest, latest-on-time, best"
    ]
    max_attempts: Annotated[int, Interval(gt=0), "a whole number above zero"]
    written_answers: Annotated[bool, "True or False"]
    preview_regrades: Annotated[bool, "True or False"]
    weights: Annotated[
        dict[str, Annotated[float, Interval(ge=0, le=MOST_WEIGHT)]],
        f'like {{"assignment": 2}}, with numbers from 0 to {MOST_WEIGHT}',
    ]
    drop_lowest: Annotated[int, Interval(ge=0), "a whole number of assignments"]


class Rule(NamedTuple):
    value: Any
    source: str  # where it was set, in words
    is_from_desk: bool = False


def rules_in_force(course: Course, supposed: Sequence[Decision] = ()) -> dict[str, Rule]:
    """Return each rule that is set, by its name. Any other has its default."""
    return rules_in_the_config(course) | _rules_of_the_desk(course, supposed)


def rules_in_the_config(course: Course) -> dict[str, Rule]:
    rules = {name: Rule(value, CONFIG) for name, value in _checked_config(course).items()}
    if course.config.LateSubmissionPlugin.get("penalty_method") == "zero":
        rules.setdefault("late_penalty_per_day", Rule(1, f"{CONFIG}, `c.LateSubmissionPlugin`"))
    return rules


def timezone_of(course: Course, supposed: Sequence[Decision] = ()) -> str | None:
    """Return the course's time zone, even while another of the config's rules is faulty."""
    rule = _rules_of_the_desk(course, supposed).get("timezone")
    return rule.value if rule else timezone_in_the_config(course)


def timezone_in_the_config(course: Course) -> str | None:
    return course.config.get("Policy", {}).get("timezone")


def rule_decision(name: str, value: Any) -> Decision:
    """Make the decision that sets a rule. None stands for its default, whatever the config says."""
    _check_zone(checked_settings({name: value}, PolicySettings, "c.Policy"))
    return Decision(WHOLE_COURSE, Kind.RULE, name, {"value": value})


def handed_back(name: str) -> Decision:
    """Make the decision that leaves a rule to the config again."""
    return Decision(WHOLE_COURSE, Kind.RULE, name, None)


def set_rules(course: Course, values: Mapping[str, Any], by: By) -> None:
    enter(course, [rule_decision(name, value) for name, value in values.items()], by)


def _rules_of_the_desk(course: Course, supposed: Sequence[Decision]) -> dict[str, Rule]:
    entries = decisions(course, WHOLE_COURSE, supposed)[Kind.RULE]
    return {
        name: Rule(entry.after["value"], f"the desk, by {entry.who}", True)
        for name, entry in entries.items()
    }


# This is remembered, so that the service's last good settings stay good if an assignment goes.
@lru_cache(maxsize=4)
def _checked_config(course: Course) -> Mapping[str, Any]:
    settings = course.section("Policy", PolicySettings)
    for name in ("deadlines", "extensions", "weights"):
        if unknown := list(settings.get(name, {}).keys() - set(course.assignments_in_use)):
            hint = did_you_mean(str(unknown[0]), course.assignments)
            raise CourseError(
                f"c.Policy.{name} names {unknown[0]!r}, which is no assignment.{hint}"
            )
    _check_zone(settings)
    return settings


def _check_zone(settings: Mapping[str, Any]) -> None:
    try:
        parse_zone(settings.get("timezone", "UTC"))
    except ValueError as problem:
        raise CourseError(f"c.Policy.timezone: {problem}.") from None
