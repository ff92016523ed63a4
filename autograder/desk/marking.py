"""These pages list the written questions and their answers, and serve the marking sheet."""

from contextlib import nullcontext
from dataclasses import dataclass

from flask import Blueprint, g, render_template, request, url_for

from autograder.result import Cell, WrittenAnswer
from autograder.web.listing import Listing

from .answer_groups import AnswerGroup
from .memory import memory
from .sheet import Sheet, groups_at

pages = Blueprint("marking", __name__, url_prefix="/marking")


@dataclass
class Progress:
    question: WrittenAnswer
    number: int
    waiting: int = 0
    marked: int = 0
    blank: int = 0
    earned: float = 0

    @property
    def mean(self) -> float | None:
        return self.earned / self.marked if self.marked else None


@pages.get("")
def questions() -> str:
    found: dict[Cell, Progress] = {}
    for standing in g.view.standings():
        for answer, score in zip(standing.written_answers, standing.written, strict=True):
            if answer.place not in found:
                found[answer.place] = Progress(answer, len(found) + 1)
            progress = found[answer.place]
            if score is None:
                progress.waiting += 1
            elif answer.place in standing.marks.scores:
                progress.marked += 1
                progress.earned += score
            else:
                progress.blank += 1
    listing = Listing(
        found.values(),
        {
            "question": lambda row: row.number,
            "waiting": lambda row: row.waiting,
            "marked": lambda row: row.marked,
            "blank": lambda row: row.blank,
            "mean": lambda row: row.mean,
        },
        url_for(".questions"),
    )
    return render_template("desk/questions.html", listing=listing)


@pages.get("/answers")
def answers() -> str:
    groups = groups_at(g.view.standings(), _cell())
    listing = Listing[AnswerGroup](
        groups,
        {
            "mark": lambda group: (not group.waits, group.score or 0, group.answer.text),
            "answer": lambda group: group.answer.text.casefold(),
            "comment": lambda group: group.comment.casefold() or None,
            "students": lambda group: len(group.students),
        },
        url_for(".answers"),
    )
    return render_template("desk/answers.html", heading=groups[0].answer, listing=listing)


@pages.route("/question", methods=["GET", "POST"])
def question() -> tuple[str, int]:
    """Serve the sheet. It opens on the answer of `student`, or on those `like` one, or the next."""
    with memory().saving if request.method == "POST" else nullcontext():
        sheet = Sheet(g.view, _cell())
        if request.method == "POST":
            sheet.receive()
        else:
            sheet.open(request.args.get("student"), request.args.get("like"))
    page = "desk/sheet.html" if request.headers.get("X-Sheet") else "desk/marking.html"
    return render_template(page, sheet=sheet), 400 if sheet.is_refused else 200


def _cell() -> Cell:
    return request.args.get("notebook", ""), request.args.get("cell", "")
