"""A marker edits a question's rubric in the marking sheet, and can take the last edit back."""

from collections.abc import Sequence
from typing import Any

import wtforms

from autograder.gradebook.journal import By
from autograder.gradebook.rubric import Edits, Item, Rubric
from autograder.result import WrittenAnswer
from autograder.rules.mark_scheme import items_in
from autograder.rules.standing import Standing
from autograder.web.forms import Lines, Number
from autograder.words import counted

from .memory import memory
from .messages import ask_first
from .staff_view import StaffView


class ItemRow(wtforms.Form):
    """A row keeps what it first showed, so that it undoes no edit that another marker has made."""

    item = wtforms.HiddenField()  # its id; a new item has none
    words = Lines("Words")
    points = Number("Points", 0, 0)
    shown_words = wtforms.HiddenField()
    shown_points = wtforms.HiddenField()

    @property
    def has_new_words(self) -> bool:
        return (self.words.data or "").split() != (self.shown_words.data or "").split()

    @property
    def has_new_points(self) -> bool:
        return (self.points.data or "") != (self.shown_points.data or "")

    def is_sound(self, most: float) -> bool:
        self.points.least, self.points.most = -most, most
        self.words.validate(self, [wtforms.validators.DataRequired("Say what the item is for.")])
        self.points.validate(self, [wtforms.validators.DataRequired("Give the item's points.")])
        return not self.errors


class RubricEditor:
    def __init__(self, view: StaffView, question: WrittenAnswer, scheme: str) -> None:
        self._view, self._scheme = view, scheme
        self._place = view.marker.id, view.assignment, view.group, question.place
        self._rubric = Rubric(
            view.course, view.assignment, view.group, question.place, question.max_score
        )
        self.items = self._rubric.items(scheme)
        self._edits: Edits = {}
        self._added: list[tuple[str, float]] = []

    @property
    def has_shared_out_points(self) -> bool:
        first, is_stated = items_in(self._scheme, self._rubric.maximum)
        return not is_stated and first == [(item.words, item.points) for item in self.items]

    @property
    def can_undo(self) -> bool:
        return self._place in memory().rubric_undos

    @property
    def has_edits(self) -> bool:
        return bool(self._edits or self._added)

    def rows(self) -> list[dict[str, Any]]:
        """Return the values of each item's `ItemRow`, and then those of an empty one."""
        rows = []
        for item in self.items:
            shown = {"words": item.words, "points": f"{item.points:g}"}
            rows.append({"item": item.id} | shown | {f"shown_{k}": v for k, v in shown.items()})
        return [*rows, {}]

    def read(self, rows: Sequence[ItemRow], removed: str) -> bool:
        """Gather the edits in the rows, and tell whether all of them are sound."""
        items = {str(item.id): item for item in self.items}
        for row in rows:
            item = items.get(row.item.data or "")
            if item and row.item.data == removed:
                self._edits[item.id] = None
            elif (row.has_new_words or row.has_new_points) and row.is_sound(self._rubric.maximum):
                words, points = " ".join(row.words.data.split()), row.points.value or 0
                if item is None:
                    self._added.append((words, points))
                else:
                    self._edits[item.id] = Item(
                        item.id,
                        words if row.has_new_words else item.words,
                        points if row.has_new_points else item.points,
                    )
        return not any(row.errors for row in rows)

    def undo(self) -> None:
        self._edits |= memory().rubric_undos.get(self._place, {})

    def save(self, standings: Sequence[Standing]) -> tuple[list[Standing], str]:
        """Make the edits, and return the new standings with a report. Ask first if marks fall."""
        before = {item.id: item for item in self.items}
        what = ", and ".join(_told(before.get(id), item) for id, item in self._edits.items())
        if falling := self._rubric.would_fall(self._edits, standings):
            ask_first(
                f"This edit {what}. {counted(falling, 'mark')} would fall.", "Change the rubric", ""
            )
        self._rubric.change(self._edits)
        added = [self._rubric.add(*item) for item in self._added]
        memory().rubric_undos[self._place] = {id: before.get(id) for id in [*self._edits, *added]}
        self.items, after = self._rubric.items(self._scheme), self._view.standings()
        by = By(self._view.marker.name, f"An edit to the rubric {what}.")
        moved = self._rubric.enter_in_history(standings, after, by)
        # Feedback lists the items, so it changes even where the mark does not.
        self._view.refresh(each.student for each in after if self._rubric.cell in each.marks.ticks)
        return after, f"The rubric is saved, and {counted(moved, 'mark')} changed."


def _told(before: Item | None, after: Item | None) -> str:
    if before is None:
        return f"restores “{after.words}”" if after else "finds an item gone already"
    if after is None:
        return f"removes “{before.words}”"
    if before.points == after.points:
        return f"rewords “{before.words}”"
    return f"takes “{before.words}” from {before.points:g} to {after.points:g} points"
