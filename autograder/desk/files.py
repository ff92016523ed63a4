"""These routes take in what is dropped on the Submissions page: work, and its hand-in times."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import Blueprint, g, redirect, request, url_for

from autograder.errors import Refused
from autograder.gradebook.decisions import decide, newest_decision, take_back
from autograder.gradebook.journal import By, Kind
from autograder.grading.arrivals import Arrivals, arrivals_of, store, without_times
from autograder.grading.collect import collect
from autograder.grading.times import read_time_table
from autograder.intake.downloads import names_a_sender
from autograder.intake.finding import is_a_table
from autograder.records.facts import Records
from autograder.records.unowned import Unowned
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing
from autograder.sandbox.cleanup import scratch_folder
from autograder.web.forms import Invalid, shown_again_on
from autograder.words import counted

from .class_page import WorkForm, attempt_key, class_page
from .messages import Undo, ask_first, tell, warn
from .uploads import heard, saved

pages = Blueprint("files", __name__)
ABOUT_TIMES = (Kind.TIME, Kind.LMS_DUE, Kind.DRAFT, Kind.WITHOUT_TIME)


@pages.post("/download")
@shown_again_on(class_page)
def drop_in() -> Any:
    """Store the work before the page answers. It is graded in the background."""
    WorkForm.posted()
    view, records = g.view, g.records
    with scratch_folder() as scratch, heard("work") as said:
        paths = saved("work", (file for _, file in request.files.items(multi=True)), scratch)
        from_folder = "submitted" in request.form and not view.group
        if not (paths or from_folder):
            raise Invalid("work", "Choose the file that your LMS gave you, or some notebooks.")
        times = _table_among(paths)
        table = read_time_table(times, view.course) if times else None
        paths, work = [path for path in paths if path != times], []
        if paths or from_folder:
            work = collect(view.course, view.assignment, paths, scratch, g.term.owners)
        for hand_in in work:
            hand_in.student = g.term.own_id(hand_in.student)
        by = By(view.marker.name, f"From {times.name}." if times else "")
        with records.locked():
            arrivals = arrivals_of(records, work, False, table, view.handed_in, view.group)
            falls = _falls(arrivals.times, arrivals.applied_to(records.policy))
            first = newest_decision(view.course, view.assignment)
            store(records, arrivals, by)
            undo = _undo(first)
    # Only work that lacks a result is queued. The background notices the rest, and copies it.
    touched = {*arrivals.students, *arrivals.times}
    for standing in Records(view.course, view.assignment).standings(touched):
        if standing.to_judge:
            view.background.grade(view.assignment, standing.student, by.who)
    _tell_of(arrivals, falls, undo)
    warn(*said)
    return redirect(url_for("desk.class.class_page"), 303)


def _table_among(paths: list[Path]) -> Path | None:
    tables = [path for path in paths if is_a_table(path.name) and not names_a_sender(path.name)]
    if len(tables) > 1:
        names = " and ".join(path.name for path in tables[:2])
        raise Invalid("work", f"{names} are both tables. Drop in one table of times at a time.")
    return tables[0] if tables else None


def _tell_of(arrivals: Arrivals, falls: int, undo: Undo | None) -> None:
    if arrivals.students:
        count = counted(len(arrivals.students), "student")
        tell(f"The work of {count} is stored. Only what is new is graded.")
    if arrivals.times:
        count = counted(len(arrivals.times), "student")
        tell(f"The table gives the times of {count}. {counted(falls, 'mark')} fell.", undo)


def _falls(students: Collection[str], policy: Policy) -> int:
    """Count the students who would have fewer points so far under this policy than now."""
    records: Records = g.records
    facts = records.facts(students).values()
    before = {standing.student: _points(standing) for standing in records.apply_rules(facts)}
    return sum(_points(each) < before[each.student] for each in records.apply_rules(facts, policy))


def _points(standing: Standing) -> float:
    """Return the points so far, with no late penalty while the hand-in time is unknown."""
    return standing.before_penalty if standing.lateness_is_unknown else standing.so_far


def _undo(first: int) -> Undo | None:
    """Offer to take back the decisions that came after the one numbered `first`."""
    last = newest_decision(g.view.course, g.view.assignment)
    return Undo(url_for(".undo_times"), {"after": first, "last": last}) if last > first else None


@pages.post("/without-times")
def count_without_times() -> Any:
    view, back = g.view, url_for("desk.class.class_page")
    shown = set(request.form.getlist("attempt"))
    waiting = [s for s in view.standings() if s.attempt and attempt_key(s) in shown]
    decided = without_times(waiting)
    all_decided = {**g.policy.without_times, **decided}
    if falls := _falls(decided, replace(g.policy, without_times=all_decided)):
        question = f"Without times, {counted(falls, 'mark')} would fall."
        ask_first(question, "Count it without times", back)
    first = newest_decision(view.course, view.assignment)
    decide(view.course, view.assignment, Kind.WITHOUT_TIME, decided, By(view.marker.name, ""))
    undo = _undo(first)
    view.refresh(decided)
    tell(f"The work of {counted(len(decided), 'student')} now counts without a time.", undo)
    return redirect(back, 303)


@pages.post("/undo-times")
def undo_times() -> Any:
    view = g.view
    after, last = (request.form.get(name, type=int) for name in ("after", "last"))
    if after is None or last is None:
        raise Refused("There is nothing to undo.", 400)
    by, numbers = By(view.marker.name, "Undone."), range(after + 1, last + 1)
    students = take_back(view.course, view.assignment, ABOUT_TIMES, numbers, view.handed_in, by)
    with g.records.locked():
        Unowned(view.course, view.assignment).forget_times(view.group)
    view.refresh(students)
    tell(f"That is undone for {counted(len(students), 'student')}.")
    return redirect(url_for("desk.class.class_page"), 303)
