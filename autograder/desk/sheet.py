"""The marking sheet shows one answer to a written question at a time, with names hidden.

It is one form, which carries the marker's place in the question, so a restart loses none of it.
"""

import math
from collections.abc import Sequence

from flask import request
from markupsafe import Markup
from wtforms import BooleanField, FieldList, FormField, SelectMultipleField

from autograder.errors import Refused
from autograder.gradebook.journal import By
from autograder.records.marking import Mark, enter_mark
from autograder.result import Cell
from autograder.rules.facts import Tick
from autograder.rules.marking import rubric_score
from autograder.rules.standing import Standing
from autograder.web.forms import Form, Invalid, Lines, Number

from .answer_groups import AnswerGroup, claim, groups_of, held_by_others, narrowed_to, take_next
from .messages import Unconfirmed
from .questions import answer_of, question_at
from .rubric_editor import ItemRow, RubricEditor
from .staff_view import StaffView

MOST_REMEMBERED = 100  # answers to go back to, and skipped ones


class SheetForm(Form):
    got = SelectMultipleField(coerce=int)
    none = BooleanField("None of these")
    score = Number("Or a mark of your own", 0, 0)
    comment = Lines("Comment for the student")
    rows = FieldList(FormField(ItemRow, separator="_"), separator="_")


def groups_at(standings: Sequence[Standing], cell: Cell) -> list[AnswerGroup]:
    if groups := groups_of(standings, cell):
        return groups
    raise Refused("No one here has that question.", 404)


class Sheet:
    """A mark goes to the very students whose answer was shown, which `members` stands for.

    `seen` is the state of their mark at that time, and `trail` holds the earlier `members`.
    `named` stands for the answer that was opened from its student's page.
    """

    def __init__(self, view: StaffView, cell: Cell) -> None:
        self.view, self.cell, self.standings = view, cell, view.standings()
        self.groups = groups_at(self.standings, cell)
        self.total = sum(len(group.students) for group in self.groups)
        self.heading, self.question = self.groups[0].answer, question_at(view, cell)
        self.editor = RubricEditor(view, self.heading, self.question.scheme)
        self.trail, self.skipped = (request.form.get(n, "").split() for n in ("trail", "skipped"))
        self.seen, self.named = request.form.get("seen", ""), request.form.get("named", "")
        self.group = self._group_of(request.form.get("members", ""), self.seen)
        self.action = request.form.get("do") or request.form.get("asked", "")
        self.notices: list[str] = []
        self.asked: Unconfirmed | None = None
        self.is_refused = self.is_editing = self.is_rubric_saved = False

    @property
    def members(self) -> str:
        return ",".join(self.group.tokens) if self.group else ""

    @property
    def prompt(self) -> str:
        """The question's text, without the heading that the page already has as its title."""
        lines = self.question.prompt.splitlines()
        title = self.heading.title
        return "\n".join(x for x in lines if not (x.startswith("#") and x.strip("# ") == title))

    @property
    def shown(self) -> tuple[list[Markup], list[Markup]]:
        assert self.group
        return answer_of(self.view, self.group.students[0], self.cell)

    @property
    def waiting(self) -> int:
        return sum(len(group.students) for group in self.groups if group.waits)

    @property
    def with_others(self) -> list[int]:
        """The minutes for which another marker still holds each answer that waits."""
        taken = held_by_others(self.view, self.cell)
        return [math.ceil(taken[g.key] / 60) for g in self.groups if g.waits and g.key in taken]

    @property
    def same_answers_left_out(self) -> int:
        assert self.group
        same = {s.student for g in self.groups if g.key == self.group.key for s in g.students}
        return len(same - {standing.student for standing in self.group.students})

    def open(self, student: str | None, like: str | None) -> None:
        if student is not None:
            own = [standing for standing in self.standings if standing.student == student]
            if not (groups := groups_of(own, self.cell)):
                raise Refused("That student has no answer to this question.", 404)
            self._show(groups[0])
            self.named = self.members
        elif like and (groups := [group for group in self.groups if like in group.tokens]):
            self._show(groups[0])
        else:
            self._go_on()

    def receive(self) -> None:
        self.form = SheetForm.unchecked("sheet")
        try:
            self._act()
        except Invalid as invalid:
            self.form[invalid.field].errors, self.is_refused = [str(invalid)], True
        except Unconfirmed as asked:
            self.asked, self.is_editing = asked, True

    def _act(self) -> None:
        """Save the edits to the rubric whichever button was pressed, and then obey that button."""
        action, _, item = self.action.partition(" ")
        if action == "cancel":
            self._show_rubric()
            return
        if action == "undo":
            self.editor.undo()
        if not self.editor.read([row.form for row in self.form.rows], removed=item):
            self.is_refused = self.is_editing = True
            return
        if action == "save" and self.group:
            self._check_mark(self.group)
        if self.editor.has_edits:
            self._save_rubric()
        if action in ("save", "rubric", "remove", "undo") and self._is_replaced:
            self.notices.append("That student has handed in a new answer, so no mark was saved.")
            self._go_on()
        elif action == "save" and self.group:
            self._save(self.group)
        elif action == "back" and self.trail:
            self._back()
        elif action == "skip" and self.group:
            self.skipped = [*self.skipped, self.group.key][-MOST_REMEMBERED:]
            self._go_on()
        elif action in ("open", "anyway") or self._is_replaced:
            self.skipped = []
            self._go_on(even_if_held=action == "anyway")
        else:
            self._show_rubric()

    @property
    def _is_replaced(self) -> bool:
        return bool(request.form.get("members")) and self.group is None

    def _group_of(self, members: str, seen: str = "") -> AnswerGroup | None:
        """Return the members whose mark is as it was seen, or else the most who share a mark."""
        found = narrowed_to(members.split(",") if members else [], self.groups)
        return next((group for group in found if group.state == seen), found[0] if found else None)

    def _show(self, group: AnswerGroup | None) -> None:
        claim(self.view, self.cell, group)
        self.group, self.seen = group, group.state if group else ""
        self.form = SheetForm.shown("sheet", rows=self.editor.rows())
        if group:
            self.form.got.data, self.form.none.data = group.got, group.got == []
            self.form.comment.data = group.comment
            if group.score is not None and group.got is None:
                self.form.score.data = f"{group.score:g}"

    def _show_rubric(self) -> None:
        self.form.rows = SheetForm.shown("sheet", rows=self.editor.rows()).rows
        self.is_editing = True

    def _go_on(self, even_if_held: bool = False) -> None:
        if self.group:
            earlier = [members for members in self.trail if members != self.members]
            self.trail = [*earlier, self.members][-MOST_REMEMBERED:]
        self._show(
            take_next(self.view, self.cell, self.groups, self.skipped, self.group, even_if_held)
        )

    def _back(self) -> None:
        if group := self._group_of(self.trail.pop()):
            self._show(group)
        else:
            self.notices.append("The previous answer has been replaced by a new one.")
            self._show_rubric()

    def _save_rubric(self) -> None:
        is_current = self.group is not None and self.group.state == self.seen
        self.standings, report = self.editor.save(self.standings)
        self.notices.append(report)
        self.is_rubric_saved = True
        old, self.groups = self.group, groups_at(self.standings, self.cell)
        self.group = self._group_of(self.members)
        if old and self.group and is_current:
            self.seen = self.group.state
            restored = set(self.group.got or ()) - set(old.got or ())
            if restored and not self.form.score.data:
                self.form.got.data, self.form.none.data = [*self.form.got.data, *restored], False

    def _check_mark(self, group: AnswerGroup) -> None:
        form = self.form
        if group.state != self.seen:
            self.seen = group.state
            now = "changed its comment" if group.score is None else f"given it {group.score:g}"
            raise Invalid("got", f"Someone has just {now}. Skip it, or save again to replace that.")
        form.score.most = self.heading.max_score
        for field in (form.score, form.comment):
            if not field.validate(form):
                raise Invalid(field.name, field.errors[0])
        if form.score.data and form.got.data:
            raise Invalid("score", "Tick items or give a mark of your own, but not both.")
        if set(form.got.data or ()) - {item.id for item in self.editor.items}:
            raise Invalid("got", "Someone has just removed an item that you ticked. Save again.")
        if not (form.score.data or form.got.data or form.none.data):
            raise Invalid("got", "Tick what the answer has, or “None of these”.")

    def _typed_mark(self) -> Mark:
        form = self.form
        if form.score.data:
            return Mark(self.cell, form.score.value, form.comment.data)
        got = form.got.data or ()
        ticks = [Tick(i.id, i.words, i.points, i.id in got) for i in self.editor.items]
        ticked = {"group": self.view.group, "got": [tick.id for tick in ticks if tick.got]}
        score = rubric_score(ticks, self.heading.max_score)
        return Mark(self.cell, score, form.comment.data, ticks=ticked)

    def _save(self, group: AnswerGroup) -> None:
        """Enter the mark. The background notices it and writes the copies, so no marker waits."""
        why = "" if self.named in group.tokens else "Marked with names hidden."
        mark, by = self._typed_mark(), By(self.view.marker.name, why)
        enter_mark(self.view.records, group.students, mark, by)
        saved = {standing.student for standing in group.students}
        self.groups = groups_of([s for s in self.standings if s.student not in saved], self.cell)
        many = f", for {len(saved)} answers" if len(saved) > 1 else ""
        self.notices.append(f"Saved: {mark.score:g}{many}.")
        self._go_on()
