"""Hidden cells and `solutions` declare exercises with these names. See docs/write-exercises.md."""

import sys
from pathlib import Path

from IPython.core.getipython import get_ipython

from autograder.exercises.declaring import exercise
from autograder.exercises.examples import Example as example
from autograder.exercises.functions import Function as function
from autograder.exercises.hidden import grade
from autograder.exercises.known import KnownAnswers, case
from autograder.exercises.proofs import Proof as proof
from autograder.exercises.typed import Choice as choice
from autograder.exercises.typed import Number as number
from autograder.student.values import Wrong, as_array, as_choice, as_number, as_sequence, expect

__all__ = [
    "KnownAnswers",
    "Wrong",
    "as_array",
    "as_choice",
    "as_number",
    "as_sequence",
    "case",
    "choice",
    "example",
    "exercise",
    "expect",
    "function",
    "grade",
    "number",
    "proof",
]


def _find_solutions_from_kernel() -> None:
    """Put the course's folder on the import path.

    An instructor's kernel starts in source/<assignment>, from where `solutions` is not seen.
    """
    for folder in Path.cwd().parents:
        if (folder / "nbgrader_config.py").is_file():
            sys.path.insert(0, str(folder))
            return


if get_ipython() is not None:
    _find_solutions_from_kernel()
