"""The term's Settings page: the time zone, the deadlines, late work, attempts and your name."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from wtforms import SelectChoice

from autograder.course.settings import CONFIG
from autograder.errors import CourseError, Refused
from autograder.gradebook.decisions import Decision
from autograder.intake.times import parse_zone
from autograder.records.policy import check_policy, policy_of
from autograder.records.term_rules import (
    handed_back,
    rule_decision,
    rules_in_force,
    rules_in_the_config,
)
from autograder.rules.policy import Policy
from autograder.web.forms import Invalid, shown_again_on
from autograder.words import counted

from .changes import change
from .deadlines import deadline_decision, in_a_picker
from .messages import tell, warn
from .rules_forms import (
    RULES,
    NameForm,
    RulesForm,
    ZoneForm,
    as_text,
    as_value,
    deadlines_form,
    picker_name,
    zone_names,
)

pages = Blueprint("rules", __name__, url_prefix="/settings")


@pages.before_request
def keep_shared_rules() -> None:
    if request.method == "POST" and g.term.group:
        raise Refused("Several LMS courses may share these settings, so they cannot be set here.")


@pages.get("")
def rules_page() -> str:
    rules = rules_in_force(g.term.course)
    # The policy's own values would hide a penalty that is left to the LMS.
    values = vars(Policy()) | {name: r.value for name, r in rules.items() if r.value is not None}
    dues = {name: records.policy.due for name, records in g.term.records.items()}
    pickers = {picker_name(name): in_a_picker(due) for name, due in dues.items()}
    zone = ZoneForm.shown(timezone=g.policy.timezone or "")
    zones = dict.fromkeys([g.policy.timezone or "", *zone_names()])
    zone.timezone.choices = [SelectChoice(z, z.replace("_", " ") or "Not set") for z in zones]
    return render_template(
        "desk/rules.html",
        rules=rules,
        in_the_config=rules_in_the_config(g.term.course),
        names=RULES,
        rules_form=RulesForm.filled({name: as_text(name, values[name]) for name in RULES}),
        deadlines_form=deadlines_form(tuple(dues)).filled(pickers),
        dues=dues,
        picker_name=picker_name,
        zone_form=zone,
        name_form=NameForm.shown(name=g.term.marker.name),
    )


@pages.post("/rules")
@shown_again_on(rules_page)
def save_rules() -> Any:
    edited = [field for field in RulesForm.posted().edited() if field.name in RULES]
    made = [rule_decision(field.name, as_value(field)) for field in edited]
    return change(made, "The rules are saved.", "Save the rules", url_for(".rules_page"))


@pages.post("/deadlines")
@shown_again_on(rules_page)
def save_deadlines() -> Any:
    assignments = {picker_name(name): name for name in g.term.assignments}
    made = []
    for field in deadlines_form(tuple(g.term.assignments)).posted().edited():
        name = assignments[field.name]
        due = g.term.records[name].policy.due
        if field.value is None and due and not due.is_from_desk:
            raise Invalid(field.name, f"This deadline comes from {due.source}. Remove it there.")
        made.append(deadline_decision(name, field.value))
    return change(made, "The deadlines are saved.", "Save the deadlines", url_for(".rules_page"))


@pages.post("/zone")
@shown_again_on(rules_page)
def save_zone() -> Any:
    form = ZoneForm.posted()
    zone = form.zone.data if "browsers" in request.form else form.timezone.data
    try:
        parse_zone(zone or "")
    except ValueError:
        raise Invalid("timezone", "Choose a time zone from the list.") from None
    made = [] if zone == g.policy.timezone else [rule_decision("timezone", zone)]
    return _change_zone(made, f"The time zone is {zone}.")


@pages.post("/hand-back")
def hand_back() -> Any:
    back = url_for(".rules_page")
    if (name := request.form.get("deadline", "")) in g.term.assignments:
        made = [deadline_decision(name, None)]
        return change(made, "The desk's deadline is withdrawn.", "Withdraw it", back)
    if (rule := request.form.get("rule")) == "timezone":
        return _change_zone([handed_back("timezone")], "The desk's time zone is withdrawn.")
    if rule not in RULES:
        raise Refused("There is no such setting.", 404)
    return change([handed_back(rule)], "The desk's rule is withdrawn.", "Withdraw it", back)


@pages.post("/name")
@shown_again_on(rules_page)
def save_name() -> Any:
    session["name"] = NameForm.posted().name.data
    tell("Your name is saved.")
    return redirect(url_for(".rules_page"), 303)


def _change_zone(made: Sequence[Decision], said: str) -> Any:
    """Change the zone. A time that was set at the desk is a moment, and so it does not move."""
    back = url_for(".rules_page")
    try:
        check_policy(g.term.course, made)
    except CourseError as error:
        warn(f"The time zone stays, since the config needs one. {error}")
        return redirect(back, 303)
    moved = stayed = 0
    for name, records in g.term.records.items():
        now, then = records.policy, policy_of(g.term.course, name, made)
        dues = [now.due, *now.extensions.values()], [then.due, *then.extensions.values()]
        for before, after in zip(*dues, strict=True):
            moved += before != after
            stayed += bool(made and before and before == after)
    cautions = []
    if moved:
        cautions.append(
            f"{CONFIG} gives {counted(moved, 'due date')} with no zone. Such a date would keep its "
            "time of day in the new zone, and so pass at another moment."
        )
    if stayed and g.policy.timezone:
        cautions.append(
            f"{counted(stayed, 'due date')} would pass at the same moment as now, which "
            "the new zone may show as another time of day."
        )
    return change(made, said, "Change the time zone", back, caution=" ".join(cautions))
