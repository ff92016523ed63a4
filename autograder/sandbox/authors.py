"""Tell whose code is running.

Under nbgrader, a test can fail by writing to stderr, but a student's own progress bar or warning
must not fail it.
"""

from collections.abc import Iterable
from pathlib import Path
from types import FrameType


class Authors:
    def __init__(self, scratch: str = "\0", students_files: Iterable[str] = ()) -> None:
        self._scratch = scratch
        self._students = {str(Path(scratch, name)) for name in students_files}

    def add_cell(self, name: str, is_students: bool) -> None:
        if is_students:
            self._students.add(name)

    def is_instructors(self, frame: FrameType | None, directly: bool = False) -> bool:
        """Tell whether the nearest code outside a library is a test, provided cell or helper."""
        while frame:
            file = frame.f_code.co_filename
            if file in self._students:
                return False
            if file.startswith(("<cell ", self._scratch)):
                return True
            frame = None if directly else frame.f_back
        return False
