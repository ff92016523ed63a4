"""The tiny course with its checks written by hand, for the tests that are about that form."""

import shutil

from tests.support import CONFIG, SELF_CHECKS, cell, tiny_cells, write_notebook

KEY = """
import numpy as np
from autograder.checks import KnownAnswers, case

def total(numbers):
    return sum(int(number) for number in numbers)  # the secret reference

def mean(numbers):
    return total(numbers) / len(numbers)

CASES = [case(np.array(numbers)) for numbers in ([1, 2], [4, 4, 7], [-3, 9, 0, 1])]
KNOWN = KnownAnswers()

@KNOWN.mistake("skips-the-first", "The loop starts at the second number.")
def skips(numbers):
    return sum(numbers[1:])

@KNOWN.right
def with_numpy(numbers):
    return np.sum(numbers)
"""


def check_cell(id, parts, points):
    lines = ["# Checks " + id, "### BEGIN HIDDEN TESTS"]
    lines += ["from autograder.checks import choice, function, grade, number"]
    lines += ["from solutions import sums as key", f"grade({parts})", "### END HIDDEN TESTS"]
    return cell(f"{id}_check", "\n".join(lines), points=points)


def function_cell(name, body):
    source = f"def {name}(numbers):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return cell(name, source, solution=True)


def hand_written_cells():
    """Return cells with the ids, the points and the prose of the declared course."""
    typed = '### BEGIN SOLUTION\nsix = total([1, 2, 3])\nlarger = "B"\n### END SOLUTION'
    by_hand = [
        cell("setup", "import numpy as np\ndata = np.array([1, 2, 3])"),
        function_cell("total", "return np.sum(numbers)"),
        check_cell("total", 'function("total", key.total, key.CASES, key.KNOWN)', 2),
        function_cell("mean", "return total(numbers) / len(numbers)"),
        check_cell("mean", 'function("mean", key.mean, key.CASES)', 3),
        cell("typed", typed, solution=True),
        check_cell("typed", 'number("six", 6), choice("larger", "B", ["A", "B"])', 2),
    ]
    by_id = {each["id"]: each for each in by_hand}
    return [by_id.get(declared["id"], declared) for declared in tiny_cells()]


def make_hand_written_course(folder, config="", cells=None):
    """Write the course. It replaces a declared tiny course in the same folder."""
    shutil.rmtree(folder / "solutions/sums", ignore_errors=True)
    (folder / SELF_CHECKS).unlink(missing_ok=True)
    write_notebook(folder / "source/sums/sums.ipynb", cells or hand_written_cells())
    (folder / "solutions").mkdir(exist_ok=True)
    (folder / "solutions/__init__.py").touch()
    (folder / "solutions/sums.py").write_text(KEY)
    (folder / "nbgrader_config.py").write_text(CONFIG + config)
    return folder
