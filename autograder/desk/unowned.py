"""These routes settle a file that does not say whose it is."""

from typing import Any

from flask import Blueprint, g, redirect, request, url_for

from autograder.course.zips import zipped
from autograder.errors import Held, Refused
from autograder.grading.arrivals import give
from autograder.records.unowned import Unowned, UnownedFile
from autograder.web.app import as_download
from autograder.web.forms import shown_again_on

from .class_page import OwnerForm, class_page
from .messages import Undo, ask_first, tell, warn
from .uploads import heard

pages = Blueprint("unowned", __name__)


def _asked_for() -> tuple[Unowned, UnownedFile]:
    kept = Unowned(g.view.course, g.view.assignment)
    file = kept.get(request.values.get("file", ""), g.view.group)
    if file is None or file.state == "given":
        raise Refused("That file waits no longer. It may just have been given to someone.", 404)
    return kept, file


@pages.get("/unowned")
def download() -> Any:
    kept, file = _asked_for()
    try:
        files = kept.files(file).read()
    except Held as problem:
        raise Refused(f"{file.name} cannot be downloaded. {problem}", 404) from None
    if len(files) == 1:
        ((name, content),) = files.items()
        return as_download("".join(filter(str.isprintable, name.rpartition("/")[2])), content)
    return as_download(f"{file.key}.zip", zipped(files))


@pages.post("/unowned/give")
@shown_again_on(class_page)
def give_to_a_student() -> Any:
    view, back = g.view, url_for("desk.class.class_page")
    _, file = _asked_for()
    typed = OwnerForm.posted().student.data or ""
    # The list of suggestions tells two students of one name apart, and so must this.
    shown_as = {name: id for id, name in view.names.items()}
    with heard("student"):
        student = typed if typed in view.names else shown_as.get(typed)
        student = student or g.term.own_id(g.term.owners.meant_by(typed))
    name = view.names.get(student, typed)
    if student not in view.names:
        question = f"No student here is called {typed}. Add one with that id, for {file.name}?"
        ask_first(question, "Add the student", back)
    elif student in view.handed_in:
        question = (
            f"{name} has handed in already. {file.name} would be their latest attempt, so their "
            "mark may fall. You can give the attempt back on their page."
        )
        ask_first(question, "Make it their latest attempt", back)
    with heard("student") as said:
        give(g.records, file.key, student, view.marker.name)
    view.background.grade(view.assignment, student, view.marker.name)
    tell(f"{file.name} is now the work of {name}.")
    warn(*said)
    return redirect(back, 303)


@pages.post("/unowned/discard")
def discard() -> Any:
    with g.records.locked():
        kept, file = _asked_for()
        kept.set_state(file, "discarded")
    tell(f"{file.name} is discarded.", Undo(url_for(".bring_back"), {"file": file.key}))
    return redirect(url_for("desk.class.class_page"), 303)


@pages.post("/unowned/bring-back")
def bring_back() -> Any:
    with g.records.locked():
        kept, file = _asked_for()
        kept.set_state(file, "waiting")
    return redirect(url_for("desk.class.class_page"), 303)
