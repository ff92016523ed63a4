"""Makes staff's decisions. It asks first if a mark could fall, and offers to undo them after."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, g, redirect, url_for

from autograder.gradebook.decisions import EVERYONE, WHOLE_COURSE, Decision, decisions, enter
from autograder.gradebook.journal import By, Kind
from autograder.records.effects import Effect, effect_of
from autograder.words import counted

from .messages import ask_first, tell
from .term_totals import falls_in_totals
from .undoing import CHANGED_SINCE, sealed_undo, unsealed

pages = Blueprint("changes", __name__)
RULES_OF_TOTALS = ("weights", "drop_lowest")  # They move no mark.


def change(
    made: Sequence[Decision], said: str, button: str, back: str, why: str = "", caution: str = ""
) -> Any:
    """Make the decisions, say so, and go `back`. With a `caution`, it always asks first."""
    if made and all(each.kind == Kind.RULE and each.student in RULES_OF_TOTALS for each in made):
        effect = Effect([])
        if falls := falls_in_totals(g.term, made):
            totals = counted(len(falls), "total")
            ask_first(
                f"{totals} would fall, by up to {max(falls):.2f} percentage points.", button, back
            )
    else:
        effect = effect_of(g.term.course, made, g.term.holds)
    if caution or effect.falls or effect.waits:
        ask_first(f"{caution} {_what_would_move(effect)}".strip(), button, back)
    way_back = enter(g.term.course, made, By(g.term.marker.name, why))
    # A whole class's copies take too long for a request. The background notices, and writes them.
    for decision in way_back:
        if decision.assignment != WHOLE_COURSE and decision.student != EVERYONE:
            g.term.background.refresh(decision.assignment, [decision.student], g.term.marker.name)
    if way_back:
        undo = sealed_undo(url_for("term.changes.undo"), [made, way_back, back])
        tell(f"{said} {_what_moved(effect)}".strip(), undo)
    else:
        tell("Nothing was changed.")
    return redirect(back, 303)


@pages.post("/undo")
def undo() -> Any:
    *both, back = unsealed()
    made, way_back = ([Decision(a, Kind(k), *rest) for a, k, *rest in each] for each in both)
    for decision in made:
        now = decisions(g.term.course, decision.assignment)[decision.kind].get(decision.student)
        if (now.after if now else None) != decision.after:
            tell(CHANGED_SINCE)
            return redirect(back, 303)
    return change(way_back, "That is undone.", "Undo it", back, why="Undone.")


def _what_would_move(effect: Effect) -> str:
    said = f"{counted(len(effect.falls), 'mark')} would fall, and {len(effect.rises)} would rise."
    if not effect.moved:
        said = "No mark would change."
    elif len(effect.falls) == len(effect.moved) == 1:
        (fall,) = effect.falls
        name = g.term.names.get(fall.student, fall.student)
        title = g.term.titles.get(fall.assignment, fall.assignment)
        points = f"from {round(fall.before or 0, 2):g} to {round(fall.after or 0, 2):g}"
        said = f"1 mark would fall: that of {name} in {title}, {points}."
    elif len(effect.waits) == len(effect.moved):
        said = ""
    if effect.waits:
        said += (
            f" {counted(len(effect.waits), 'mark')} would wait, for grading or for a hand-in time, "
            "and may then be lower."
        )
    return said.strip()


def _what_moved(effect: Effect) -> str:
    moves = {"fell": effect.falls, "rose": effect.rises, "must wait": effect.waits}
    said = [f"{counted(len(moved), 'mark')} {verb}." for verb, moved in moves.items() if moved]
    return " ".join(said)
