"""Gathers an author's slips, so that one run can report them all."""

import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import CourseError

EXERCISE = re.compile(r"[^:]*, cell `([^`]+?)(?:_check)?`:")


class Problems(list[str]):
    """Files are named from the course's `root`, which may be a temporary copy of the course."""

    def __init__(self, root: Path | None = None) -> None:
        self._root = root

    @contextmanager
    def blaming(self, where: str) -> Iterator[None]:
        """An exception in the block is noted under `where`, and the run goes on below the block."""
        try:
            yield
        except CourseError as error:
            message = self._from_the_root(f"{str(error).removesuffix('.')}.")
            if "nbgrader update" not in message or message not in "".join(self):
                self.append(f"{where}: {message}")
        except Exception as error:
            at = self._place_of(error)
            said = getattr(error, "message", None) or error
            if at and isinstance(error, SyntaxError):
                said = error.msg  # without the place, which its text repeats
            message = self._from_the_root(f"{type(error).__name__}: {said}{at}")
            # A slip in a shared file stops each cell that imports it, and is reported once.
            if not (at and any(problem.endswith(message) for problem in self)):
                self.append(f"{where}: {message}")

    def refuse(self) -> None:
        if self:
            raise self.as_error()

    def as_error(self) -> CourseError:
        count = [f"There are {len(self)} problems."] if len(self) > 1 else []
        return CourseError("\n\n".join([*count, *self]))

    def keep_first_for_each_exercise(self) -> None:
        """What else goes wrong in an exercise's cells mostly follows from its first problem."""
        firsts: dict[str, str] = {}
        for problem in self:
            cell = EXERCISE.match(problem)
            firsts.setdefault(cell[1] if cell else problem, problem)
        self[:] = firsts.values()

    def _place_of(self, error: Exception) -> str:
        """Name the last line of `solutions` that the error passed through, if there is one.

        A file that is not found may also be blamed on the helper that asked for it.
        """
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        for file, line in reversed(places):
            parts = Path(self._from_the_root(file)).parts
            is_helper = len(parts) == 3 and parts[2].startswith(f"{parts[1]}_")
            if parts[:1] == ("solutions",) or (is_helper and isinstance(error, FileNotFoundError)):
                return f" ({file}, line {line})"
        return ""

    def _from_the_root(self, text: str) -> str:
        return text.replace(f"{self._root}{os.sep}", "") if self._root else text
