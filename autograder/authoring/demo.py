"""Plays the demo's term: a synthetic class hands in its work, and some of that gets marked."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.copies.update import update_copies
from autograder.course.files import write_whole
from autograder.course.settings import CONFIG, Course
from autograder.course.snapshot import draft_of_checks
from autograder.course.starter import make_course
from autograder.course.zips import zipped
from autograder.gradebook.journal import By
from autograder.gradebook.rubric import Rubric
from autograder.grading.graders import Graders
from autograder.grading.run import Options, grade_paths
from autograder.intake.finding import TIMESTAMP
from autograder.records.facts import Records
from autograder.records.marking import Mark, enter_mark
from autograder.records.roster import ROSTER, roster
from autograder.rules.facts import Tick
from autograder.rules.marking import rubric_score
from autograder.rules.standing import Standing

from .demo_term import HandIn, Homework, student_id

if TYPE_CHECKING:
    from autograder.exercises.assignment import Assignment

MARKER = By("the demo", "A synthetic mark.")
RULES = """
# The demo's term
c.Policy.timezone = "UTC"
c.Policy.deadlines = {deadlines}
c.Policy.late_penalty_per_day = 0.1
c.Policy.late_penalty_by = "autograder"
"""


def unused_folder() -> Path:
    """Choose a folder that does not exist yet.

    A second demo gets a folder of its own: someone may have marked work in the first.
    """
    folder, number = Path("demo-course"), 1
    while folder.exists():
        number += 1
        folder = Path(f"demo-course-{number}")
    return folder


def make_demo_course(folder: Path, term: Sequence[Homework]) -> Course:
    """Make a course with the term's roster, and with deadlines that are counted from today."""
    make_course(folder)
    today = datetime.now(UTC).date()
    deadlines = {each.name: f"{today + timedelta(each.due_in_days)} 23:59" for each in term}
    with (folder / CONFIG).open("a", encoding="utf-8") as config:
        config.write(RULES.format(deadlines=json.dumps(deadlines)))
    numbers = sorted({hand_in.student for each in term for hand_in in each.hand_ins})
    rows = [f"{student_id(number)},Synthetic,{number:02}\n" for number in numbers]
    write_whole(folder / ROSTER, "".join(["id,first_name,last_name\n", *rows]))
    return Course.at(folder)


def play(course: Course, homework: Homework, graders: Graders, options: Options) -> list[Standing]:
    """Release an assignment, hand in the class's work, grade it, and enter the marker's marks."""
    grader = graders.of(draft_of_checks(course, homework.name))
    # Imported only now, so that the template has not had to wait for its libraries.
    from autograder.reports.class_report import write_report

    from .release import write_release

    write_release(course, grader)
    due = Records(course, homework.name).policy.due
    assert due
    class_size = len(roster(course))
    for hand_in in homework.hand_ins:
        files = _files(grader.assignment, homework, hand_in, class_size)
        time = due.time + timedelta(hours=hand_in.hours_late)
        files[TIMESTAMP] = time.isoformat(timespec="minutes").encode()
        folder = course.folder("submitted") / student_id(hand_in.student) / homework.name
        for name, content in files.items():
            write_whole(folder / name, content)
    standings = grade_paths(course, homework.name, [], None, graders, options).standings
    _mark(course, grader.assignment, homework, standings)
    standings = update_copies(course, homework.name)
    write_report(course, homework.name, standings)
    return standings


def _files(
    assignment: "Assignment", homework: Homework, hand_in: HandIn, class_size: int
) -> dict[str, bytes]:
    from autograder.loading.synthetic import blank_texts, notebook_files, synthetic_student

    seed = hand_in.copied_from or hand_in.student
    files = synthetic_student(assignment, seed, homework.texts_by(hand_in.student), class_size)
    name, notebook = next(iter(files.items()))
    match hand_in.accident:
        case None:
            return files
        case "second file":
            blank = notebook_files(assignment, blank_texts(assignment))
            return blank | {name.replace(".", " (1)."): notebook}
        case "no return":  # a slip that no known mistake explains
            return {name: notebook.replace(b"    return ", b"    result = ", 1)}
        case "zip":
            return {"my work.zip": zipped(files)}
        case "cut off":
            return {name: notebook[:9000]}
        case "no metadata":
            document = json.loads(notebook)
            document["cells"] = [cell | {"metadata": {}} for cell in document["cells"]]
            return {name: json.dumps(document).encode()}
    raise ValueError(f"The demo knows no accident {hand_in.accident!r}.")


def _mark(
    course: Course, assignment: "Assignment", homework: Homework, standings: Sequence[Standing]
) -> None:
    """Tick the rubric's items for the answers that the term has as marked, as a marker would."""
    from autograder.loading.markers import regions

    records, region = Records(course, assignment.name), regions(course.config)["scheme"]
    (handout,) = assignment.handouts
    by_id = {standing.student: standing for standing in standings}
    for prompt, slot in pairwise(handout.slots):
        if slot.grade_id not in homework.written:
            continue
        cell = handout.name, slot.grade_id
        rubric = Rubric(course, assignment.name, "", cell, slot.points)
        items = rubric.items(region.inside(prompt.model))
        for answer in homework.written[slot.grade_id]:
            if answer.got is None:
                continue
            got = [items[number - 1].id for number in answer.got]
            ticks = [Tick(item.id, item.words, item.points, item.id in got) for item in items]
            score = rubric_score(ticks, slot.points)
            mark = Mark(cell, score, answer.comment, ticks={"group": "", "got": got})
            authors = [by_id[student_id(number)] for number in answer.by]
            enter_mark(records, authors, mark, MARKER)
