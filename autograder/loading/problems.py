"""An author's slips, gathered so that one run can report them all."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import CourseError


class Problems(list[str]):
    @contextmanager
    def blaming(self, where: str) -> Iterator[None]:
        """An exception in the block is noted under `where`, and the run goes on below the block."""
        try:
            yield
        except CourseError as error:
            message = f"{str(error).removesuffix('.')}."
            if "nbgrader update" not in message or message not in "".join(self):
                self.append(f"{where}: {message}")
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [f for f in frames if "solutions" in Path(f.filename).parts]
            at = f" ({ours[-1].filename}, line {ours[-1].lineno})" if ours else ""
            message = f"{type(error).__name__}: {getattr(error, 'message', None) or error}{at}"
            # A slip in a shared file stops each cell that imports it, and is reported once.
            if not (at and any(problem.endswith(message) for problem in self)):
                self.append(f"{where}: {message}")

    def refuse(self) -> None:
        if len(self) > 1:
            raise CourseError("\n\n".join([f"There are {len(self)} problems.", *self]))
        if self:
            raise CourseError(self[0])
