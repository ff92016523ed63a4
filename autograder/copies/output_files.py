"""The files that go with a student's result, in nbgrader's feedback/ and autograded/ folders."""

import glob
import shutil
from collections.abc import Mapping
from pathlib import Path

from autograder.course.files import ends_with, write_whole
from autograder.course.settings import Course
from autograder.reports.feedback import feedback_paths, write_feedback
from autograder.result import Result
from autograder.rules.standing import Standing

NOTEBOOK_END = rb'"nbformat_minor": ?\d+\s*}'


class Filing:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.notebooks = [path.stem for path in course.notebooks(assignment)]

    def autograded(self, student: str, notebook: str) -> Path:
        return self.course.folder("autograded") / student / self.assignment / f"{notebook}.ipynb"

    def has_notebooks(self, student: str) -> bool:
        return all(ends_with(self.autograded(student, n), NOTEBOOK_END) for n in self.notebooks)

    def write_notebooks(self, student: str, notebooks: Mapping[str, str]) -> None:
        for name, text in notebooks.items():
            write_whole(self.autograded(student, name), text)

    def write_feedback(self, standing: Standing, only_if_stale: bool = False) -> None:
        student = standing.result.student
        paths = feedback_paths(self.course, self.assignment, student, self.notebooks)
        write_feedback(paths, standing, only_if_stale)

    def copy_receipts(self, result: Result) -> None:
        """nbgrader's exchange needs these beside the feedback, to know what it is feedback on."""
        folder = Path(result.student, self.assignment)
        for name in ("timestamp.txt", "submission_secret.txt"):
            receipt = self.course.folder("submitted") / folder / name
            if receipt.is_file() and not receipt.is_symlink():
                for step in ("feedback",) if result.held else ("feedback", "autograded"):
                    copy, content = self.course.folder(step) / folder / name, receipt.read_bytes()
                    if not copy.exists() or copy.read_bytes() != content:
                        write_whole(copy, content)

    def remove_drafts(self, results: Path) -> None:
        """A run that is killed in the middle of writing a file leaves its draft behind."""
        folder, name = self.course.folder, glob.escape(self.assignment)
        for draft in [
            *results.glob(".draft-*"),
            *folder("attempts").glob(f"{name}/*/.draft-*"),
            *folder("feedback").glob(f"*/{name}/.draft-*"),
            *folder("autograded").glob(f"*/{name}/.draft-*"),
        ]:
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
