"""A marker marks one written question across the class here, with names hidden.

The sheet is one form. A script posts it and swaps in the reply, so that no page is loaded.
"""

import math
from collections import defaultdict
from contextlib import nullcontext
from typing import Any

from flask import Blueprint, g, render_template, request
from markupsafe import Markup

from autograder.errors import Refused
from autograder.gradebook.journal import By
from autograder.gradebook.rubric import Item, Rubric
from autograder.records.marking import Mark, enter_mark
from autograder.result import Cell
from autograder.rules.facts import Tick
from autograder.rules.mark_scheme import items_in
from autograder.rules.marking import rubric_score
from autograder.web.forms import Invalid, typed, typed_points

from .answer_groups import AnswerGroup, claim, groups_of, held_by_others, take_next
from .memory import memory
from .questions import answer_of, question_at

pages = Blueprint("marking", __name__, url_prefix="/marking")
MOST_ITEMS = 9  # rubric items that have a keyboard shortcut
MOST_REMEMBERED = 100  # answers to go back to, and skipped ones
ROWS = 100


@pages.get("")
def questions() -> str:
    found: dict[Cell, dict[str, Any]] = defaultdict(lambda: defaultdict(int))
    for standing in g.view.standings():
        for answer, score in zip(standing.written_answers, standing.written, strict=True):
            counts = found[answer.place]
            counts["answer"] = answer
            by_hand = answer.place in standing.marks.scores
            counts["waiting" if score is None else "marked" if by_hand else "blank"] += 1
    return render_template("desk/questions.html", questions=found)


@pages.get("/answers")
def answers() -> str:
    sheet = Sheet()
    groups = sorted(sheet.groups.values(), key=lambda p: (not p.waits, p.score or 0, p.answer.text))
    page = max(request.args.get("page", 1, int), 1)
    some = groups[(page - 1) * ROWS : page * ROWS]
    pages = math.ceil(len(groups) / ROWS)
    return render_template("desk/answers.html", sheet=sheet, groups=some, page=page, pages=pages)


@pages.route("/question", methods=["GET", "POST"])
def question() -> tuple[str, int]:
    action, _, item = request.form.get("do", "open").partition(" ")
    # No one else may write between our look at an answer's mark and our change of it.
    with nullcontext() if action in ("open", "skip", "back") else memory().saving:
        sheet = Sheet()
        try:
            sheet.act(action, item)
        except Invalid as invalid:
            g.invalid = invalid
    page = "desk/sheet.html" if request.headers.get("X-Sheet") else "desk/marking.html"
    return render_template(page, sheet=sheet, keys=MOST_ITEMS), 400 if "invalid" in g else 200


class Sheet:
    """A marker's place in a question travels in the form, so a restart loses none of it."""

    def __init__(self) -> None:
        self.view, self.notice = g.view, ""
        self.cell = request.args.get("notebook", ""), request.args.get("cell", "")
        self.groups = groups_of(self.view.standings(), self.cell)
        if not self.groups:
            raise Refused("No one here has that question.", 404)
        self.heading = next(iter(self.groups.values())).answer
        self.question = question_at(self.view, self.cell)
        where = self.view.course, self.view.assignment, self.view.group
        self.rubric = Rubric(*where, self.cell, self.heading.max_score)
        self.items = self.rubric.items(self.question.scheme)
        self.trail, self.skipped = (request.form.get(n, "").split() for n in ("trail", "skipped"))
        self.group = self._like(request.values.get("group", ""))
        for group in self.groups.values():
            if request.args.get("student") in (each.student for each in group.students):
                self.group = group
        self.keeps_typing = request.method == "POST"
        self.is_editing = False

    @property
    def has_shared_out_points(self) -> bool:
        first, is_stated = items_in(self.question.scheme, self.rubric.maximum)
        return not is_stated and first == [(item.words, item.points) for item in self.items]

    @property
    def shown(self) -> tuple[list[Markup], list[Markup]]:
        assert self.group
        return answer_of(self.view, self.group.students[0], self.cell)

    @property
    def with_others(self) -> int:
        taken = held_by_others(self.view, self.cell)
        return sum(group.waits and group.key in taken for group in self.groups.values())

    def act(self, action: str, item: str) -> None:
        if action in ("add", "change", "remove"):
            self.is_editing = True
            self._edit_rubric(action, item)
        elif action == "save":
            self._save()
        elif action == "back" and self.trail:
            self._show(self._like(self.trail.pop()))
        elif action == "skip" and self.group:
            self.skipped = [*self.skipped, self.group.key][-MOST_REMEMBERED:]
            self._go_on()
        elif self.group:
            claim(self.view, self.cell, self.group)
        else:
            self.skipped = []
            self._go_on()

    def _like(self, id: str) -> AnswerGroup | None:
        """Return that group or, if its mark has changed, one with the same answer."""
        same = (group for group in self.groups.values() if group.key == id.partition("-")[0])
        return self.groups.get(id) or next(same, None)

    def _show(self, group: AnswerGroup | None) -> None:
        self.group, self.keeps_typing = group, False
        claim(self.view, self.cell, group)

    def _go_on(self) -> None:
        self.trail = [*self.trail, self.group.id][-MOST_REMEMBERED:] if self.group else self.trail
        groups = list(self.groups.values())
        self._show(take_next(self.view, self.cell, groups, self.skipped, self.group))

    def _save(self) -> None:
        if (group := self.group) is None:
            self.notice = "That student has handed in a new answer since, so nothing was saved."
            return self._go_on()
        if group.id != request.form.get("group"):
            now = "changed its comment" if group.score is None else f"given it {group.score:g}"
            raise Invalid("got", f"Someone has just {now}. Skip it, or save again to replace that.")
        mark, by = self._typed_mark(), By(self.view.marker.name, "Marked with names hidden.")
        enter_mark(self.view.records, group.students, mark, by)
        self.view.refresh(standing.student for standing in group.students)
        group.score, group.comment = mark.score, mark.comment or ""
        self.notice = f"Saved: {mark.score:g}"
        if len(group.students) > 1:
            self.notice += f", for {len(group.students)} answers"
        return self._go_on()

    def _typed_mark(self) -> Mark:
        got, comment = request.form.getlist("got", int), typed("comment")
        if typed("score"):
            if got:
                raise Invalid("score", "Tick items or give a mark of your own, but not both.")
            return Mark(self.cell, typed_points("score", 0, self.rubric.maximum), comment)
        if set(got) - {item.id for item in self.items}:
            raise Invalid("got", "Someone has just removed an item that you ticked. Save again.")
        if not got and "none" not in request.form:
            raise Invalid("got", "Tick what the answer has, or “None of these”.")
        ticks = [Tick(item.id, item.words, item.points, item.id in got) for item in self.items]
        ticked = {"group": self.view.group, "got": [tick.id for tick in ticks if tick.got]}
        return Mark(self.cell, rubric_score(ticks, self.rubric.maximum), comment, ticks=ticked)

    def _edit_rubric(self, action: str, id: str) -> None:
        """Save every row that this marker has changed, whichever button was pressed."""
        most, edits = self.rubric.maximum, list[tuple[Item, str | None, float]]()

        def typed_row(row: object) -> tuple[str, float]:
            words = typed(f"words{row}", "Say what the item is for.")
            return words, typed_points(f"points{row}", -most, most)

        for item in self.items:
            now = " ".join(request.form.get(f"{name}{item.id}", "") for name in ("points", "words"))
            is_edited = request.form.get(f"was{item.id}", now) != now
            if action == "remove" and str(item.id) == id:
                edits.append((item, None, 0))
            elif is_edited or str(item.id) == id:
                edits.append((item, *typed_row(item.id)))
        if action == "add":
            self.rubric.add(*typed_row(""))
        who, changed = self.view.marker.name, set[str]()
        for edit in edits:
            changed |= self.rubric.change(*edit, self.view.standings(), who)
        self.view.refresh(changed)
        self.notice = f"The rubric is saved, and {len(changed)} mark(s) changed with it."
        self.groups = groups_of(self.view.standings(), self.cell)
        self.group = self._like(request.form.get("group", ""))
        self.items = self.rubric.items(self.question.scheme)
