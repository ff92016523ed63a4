"""The demo's synthetic class: known answers, right and wrong, and a few everyday accidents."""

import json
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.exercises.assignment import Assignment
from autograder.loading.synthetic import blank_texts, notebook_files, synthetic_student

CLASS_SIZE = 20


def unused_folder() -> Path:
    """A second demo gets a folder of its own: someone may have marked work in the first."""
    folder, number = Path("demo-course"), 1
    while folder.exists():
        number += 1
        folder = Path(f"demo-course-{number}")
    return folder


def hand_in_class(course: Course, assignment: Assignment) -> None:
    notebook = f"{assignment.handouts[0].name}.ipynb"
    for number in range(1, CLASS_SIZE + 1):
        files = synthetic_student(assignment, seed=number)
        if number == 4:
            blank = notebook_files(assignment, blank_texts(assignment))
            files = blank | {notebook.replace(".", " (1)."): files[notebook]}
        elif number in (7, 18):  # a slip that no known mistake explains
            files = {notebook: files[notebook].replace(b"    return ", b"    result = ", 1)}
        elif number == 9:
            files = {"my work.zip": zipped(files)}
        elif number == 13:
            files = {notebook: files[notebook][:9000]}
        elif number == 17:
            document = json.loads(files[notebook])
            document["cells"] = [cell | {"metadata": {}} for cell in document["cells"]]
            files = {notebook: json.dumps(document).encode()}
        folder = course.folder("submitted") / f"synthetic-{number:02}" / assignment.name
        for name, content in files.items():
            write_whole(folder / name, content)
