"""Ways in which real courses write tests, and in which real students answer them."""

from dataclasses import dataclass

# The first column of "Where marks differ from nbgrader's" in docs/keep-an-nbgrader-course.md.
STDERR = "the student's own code, or a library's warning, writes to stderr during a test"
FALSE = "a test ends in `False`, and in `True` for the model answer"
NUMPY = "a test ends in a NumPy number, which is the full points for the model answer"
BROKEN = "a test fails on the model answer too"
SKIPPED = "a student tags a test or an answer `skip-execution`"
MESSY = "an answer stands in a new cell, or the files or cells are messy"
FLOOD = "a test fails by writing to stderr, after the student's code has printed very much"
ENDS = "a cell ends Python"
FOOLS = "an answer passes whatever the test expects, as an object that equals everything does"
MISSING = "a cell imports a module that is not installed, such as `google.colab`"

SETUP = """import contextlib, io, logging, os, subprocess, sys, time, unittest, warnings
from unittest.mock import patch
import numpy as np
from IPython.display import HTML, Markdown, display
import course_tools

def as_list(numbers):
    return list(numbers)

def verify(passed):
    if not passed:
        print("Not right yet", file=sys.stderr)"""

COURSE_TOOLS = """import logging
import sys

def verify(passed):
    if not passed:
        sys.stderr.write("Not right yet\\n")

def log(passed):
    if not passed:
        logging.getLogger("course").error("Not right yet")
"""

# What an exercise asks for: an expression of `numbers`, and the same as a function.
TOPICS = {
    "total": ("sum(numbers)", sum),
    "largest": ("sorted(numbers)[-1]", max),
    "squares": ("int(np.dot(numbers, numbers))", lambda numbers: sum(n * n for n in numbers)),
}


@dataclass(frozen=True)
class Idiom:
    """A test of the function `$f`. `$a` and `$b` say whether it is right on each of two cases.

    `$call` is the call of the first case, and `$value` what that should return.
    """

    test: str
    half_right: float = 0  # the share of the points for an answer that passes only `$a`
    wrong: float = 0  # and for one that passes neither
    provided: str = ""  # a cell above the answer
    last_line: str = ""  # of the answer cell
    row: str | None = None  # the row that applies when the test does not give full marks
    fails_by_stderr: bool = False
    sees_stderr: bool = True  # False if the test captures it, or never calls the function
    reads_history: bool = False
    floods: bool = False
    has_stdout: bool = True  # False if the test swaps it for one that a program cannot write to


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


CASE = """class Test(unittest.TestCase):
    def test_first(self):
        self.assertEqual($call, $value)
    def test_second(self):
        self.assertTrue($b)
suite = unittest.defaultTestLoader.loadTestsFromTestCase(Test)
"""
WITHOUT_HELPER = """assert $a
kept = as_list
del as_list
try:
    $call
except NameError:
    pass
else:
    raise AssertionError("Use as_list")
finally:
    as_list = kept"""
PROGRAM = "subprocess.run(['test', str($a and $b), '=', 'True'], stdout=sys.stdout, check=True);"

OWN_CLASS = """class Box_$f:
    def __init__(self, value):
        self.value = value
    def __eq__(self, other):
        return self.value == getattr(other, "value", other)"""

IDIOMS = {
    "asserts": Idiom("assert $a\nassert $b, 'the second case'"),
    "visible only": Idiom("assert $a\nprint('Passed')", half_right=1),
    "hidden": Idiom("assert $a\n" + hidden("assert $b")),
    "wholly hidden": Idiom(hidden("assert $a\nassert $b")),
    "own __eq__": Idiom(
        "assert Box_$f($call) == $value\n" + hidden("assert Box_$f($b) == Box_$f(True)"),
        last_line=OWN_CLASS,
    ),
    "numpy.testing": Idiom(hidden("np.testing.assert_allclose($call, $value)\nassert $b")),
    "provided helper": Idiom("verify($a)\n" + hidden("verify($b)"), fails_by_stderr=True),
    "imported helper": Idiom("course_tools.verify($a and $b)", fails_by_stderr=True),
    "helper that logs": Idiom("course_tools.log($a and $b)", fails_by_stderr=True),
    "logging.error": Idiom("if not ($a and $b):\n    logging.error('No')", fails_by_stderr=True),
    "unittest": Idiom(
        CASE + "assert unittest.TextTestRunner(stream=sys.stdout).run(suite).wasSuccessful()"
    ),
    "unittest's count": Idiom(
        CASE + "result = unittest.TestResult()\nsuite.run(result)\n"
        "$points * (2 - len(result.failures + result.errors)) / 2",
        half_right=0.5,
    ),
    "mock": Idiom(
        "with patch('__main__.as_list', wraps=as_list) as spy:\n    assert $a\n"
        "spy.assert_called_once()"
    ),
    "del": Idiom(hidden(WITHOUT_HELPER)),
    "%%time": Idiom("%%time\nassert $a\nassert $b"),
    "%%capture": Idiom("%%capture\nassert $a\nassert $b", sees_stderr=False, has_stdout=False),
    "line magics": Idiom(
        "%time got = $call\n%timeit -n1 -r1 -q $call\nsaid = !echo {got}\n"
        "assert said == ['$value'] and $b",
        provided="%load_ext autoreload\n%autoreload 2\n%env LESSON=1",
    ),
    "redirected": Idiom(
        "with contextlib.redirect_stdout(io.StringIO()):\n    assert $a\n    assert $b",
        has_stdout=False,
    ),
    "pandas": Idiom(
        "table = pd.DataFrame({'got': [$call], 'second': [$b]})\n"
        "pd.testing.assert_frame_equal(table, pd.DataFrame({'got': [$value], 'second': [True]}))\n"
        "table",
        provided="import pandas as pd\npd.read_csv('data.csv').describe()",
    ),
    "plot": Idiom(
        "_, axes = plt.subplots(figsize=(2, 2))\naxes.plot([0, $call])\n"
        "assert axes.lines[0].get_ydata()[1] == $value\nplt.show()",
        half_right=1,
        provided="%matplotlib inline\nimport matplotlib.pyplot as plt",
    ),
    "long report": Idiom("print('checking\\n' * 30_000)\n$points * ($a and $b)", floods=True),
    "part marks": Idiom(
        "score = 0\nif $a:\n    score += $points / 2\n"
        + hidden("if $b:\n    score += $points / 2\nscore"),
        half_right=0.5,
    ),
    "silenced value": Idiom(
        "assert $a\n" + hidden("int($b);"),
        half_right=1,
    ),
    "only runs": Idiom("$call * 0;  # it must not crash", half_right=1, wrong=1),
    "truth": Idiom("$a and $b", row=FALSE),
    "NumPy marks": Idiom("$points * np.mean([$a, $b])", half_right=0.5, row=NUMPY),
    "skipped demo": Idiom("assert $a and $b", provided="# skip-execution\ndel as_list"),
    "subprocess": Idiom(PROGRAM),
    "_i": Idiom("assert 'def $f' in _i and _i == In[-2]\nassert $a\nassert $b", reads_history=True),
    "Out": Idiom(
        "assert Out[len(In) - 2] == $value",
        half_right=1,
        last_line="$call",
        sees_stderr=False,
        reads_history=True,
    ),
    "old NumPy": Idiom("assert np.float($call) == $value", row=BROKEN, sees_stderr=False),
}

# These look at the result only with `==`, so under nbgrader they pass one that equals everything.
ONLY_COMPARE = {"asserts", "hidden", "wholly hidden", "own __eq__", "provided helper", "unittest"}
ONLY_COMPARE |= {"unittest's count", "%%time", "part marks", "truth", "NumPy marks", "redirected"}

# The body of the student's function. A blank answer keeps the handout's cell.
BODIES = {
    "right": "numbers = as_list(numbers)\nreturn $formula",
    "half right": "return $value",
    "wrong": "numbers = as_list(numbers)\nreturn $formula + 1",
    "equals all": "return type('Anything', (), {'__eq__': lambda self, other: True})()",
    "crashes": "return numbers[len(numbers)]",
    "bad syntax": "return ($formula",
    "blank": "",
}


@dataclass(frozen=True)
class Habit:
    """What a student's function does before it works out its answer."""

    code: str
    stderr: bool = False
    once: bool = False  # Python may leave out a warning that it has shown before
    floods: bool = False
    needs_stdout: bool = False


HABITS = {
    "prints": Habit("print('numbers:', numbers)"),
    "30,000 lines": Habit("for step in range(30_000): print('step', step)", floods=True),
    "displays": Habit("display(Markdown('**Working**'), HTML('<b>1</b>'), 0)"),
    "runs a program": Habit(
        "subprocess.run(['echo', 'working'], stdout=sys.stdout)", needs_stdout=True
    ),
    "progress bar": Habit("print('50%|#####     |', end='\\r', file=sys.stderr)", stderr=True),
    "logs": Habit("logging.warning('got %s', numbers)", stderr=True),
    "warns": Habit("warnings.warn('this is slow')", stderr=True, once=True),
    "library warns": Habit("np.log(np.zeros(1))", stderr=True, once=True),
}

# Cells that a student adds below a test.
SCRATCH = [
    "print(undefined_name)",
    "%pwd",
    "!echo hello",
    "sys.exit()",
    "name = input('Name? ')",
    "print('trying', file=sys.stderr)",
    "this is not Python",
    "%%writefile notes.txt\nremember this",
]
FATAL = {"ends Python": "os._exit(1)", "never ends": "while True:\n    time.sleep(1)"}
