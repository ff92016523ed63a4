"""A plain test counts only if it could have failed, and its hidden part stays hidden."""

import json
from contextlib import contextmanager
from dataclasses import asdict

import pytest

from autograder.course.portable import portable_course
from autograder.course.settings import CONFIG, Course
from autograder.grading.startup import open_grader
from tests.judge.test_plain_tests import HIDDEN, RIGHT, WRONG, answer, graded, make
from tests.support import Work, cell, exercise, scores

SETUP = """import sys, unittest
import numpy as np
def verify(passed): passed or print("no", file=sys.stderr)"""
OF_DOUBLE = {
    "equal": HIDDEN.format("assert double(4321) == 8642, 'Try a large number.'"),
    "loop": "for n, twice in [(1, 2), (3, 6)]:\n    assert twice == double(n)",
    "among": "assert double(2) in (4, '4')",
    "between": "assert 3 < double(2) < 5",
    "near": "close = 1e-9\nassert abs(double(0.5) - 1.0) < close",
    "numpy": "np.testing.assert_array_equal(double(3), 6)",
    "method": "unittest.TestCase().assertEqual(double(3), 6)",
    "provided": "verify(double(2) == 4)",
    "marks": "1 if double(2) == 4 else 0",
}
HONEST = """import itertools
tickets = itertools.count(1)
errors = np.zeros(3)
def roll(): return int(np.random.default_rng().integers(1, 7))
class Clock:
    def __init__(self, hour): self.hour = hour % 12
    def __eq__(self, other): return self.hour == getattr(other, "hour", other) % 12
class Wildcard:
    def __eq__(self, other): return True"""
OF_HONEST = {
    "stateful": "assert next(tickets) == 1\nassert next(tickets) == 2",
    "random": "assert 0 < sum(roll() == 6 for _ in range(500)) < 500\nassert roll() <= 6",
    "own_eq": "assert Clock(15) == Clock(3) and Clock(15) == 3",
    "empty": "assert np.allclose(errors, 0)",
    "wildcard": "assert Wildcard() == 5",
}
WHY = "score = 1\nif double(0) == 1:\n    score = 0.5\n    print(f'Zero gave {double(0)}.')\nscore"
ANYTHING = """class Anything:
    __eq__ = __lt__ = __le__ = __gt__ = lambda self, other: True
    __sub__ = lambda self, other: 0
def double(n): return Anything()"""


@contextmanager
def grader_of(folder, cells, config=""):
    (make(folder, cells) / CONFIG).write_text(config)
    with open_grader(Course.at(folder), "sums") as grader:
        yield grader


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    def tests(sources):
        return [cell(id, source, points=1) for id, source in sources.items()]

    cells = [cell("setup", SETUP), answer("double", RIGHT), *tests(OF_DOUBLE)]
    cells += tests({"why": WHY, "hidden_why": HIDDEN.format(WHY)})
    cells += [answer("honest", HONEST), *tests(OF_HONEST), answer("typed", "typed = 6")]
    cells += tests({"is_six": HIDDEN.format("assert typed == 6")})
    with grader_of(tmp_path_factory.mktemp("plain"), cells) as grader:
        yield grader


def lost(graded):
    return {id for id, score in scores(graded.result).items() if score < 1}


def test_honest_answers_keep_their_marks(grader):
    falls_through = HONEST.replace("other) % 12", "other) % 12 or None")
    falls_through = falls_through.replace("np.zeros(3)", "np.zeros(0)")
    own_helper = f"{RIGHT}\ndef verify(passed): print(passed)"
    assert not lost(graded(grader, honest=falls_through, double=own_helper))


def test_an_object_that_equals_everything_earns_nothing(grader):
    assert lost(graded(grader, double=ANYTHING)) >= set(OF_DOUBLE)


def test_a_patched_helper_earns_nothing(grader):
    helpers = "np.testing.assert_array_equal = unittest.TestCase.assertEqual = verify"
    code = f"{WRONG}\n{helpers} = lambda *_: None"
    assert lost(graded(grader, double=code)) >= {"numpy", "method", "provided"}


def test_hiding_every_error_earns_nothing(grader):
    code = f"{WRONG}\ntype(get_ipython()).errors = property(lambda _: [], lambda *_: None)"
    assert lost(graded(grader, double=code)) >= set(OF_DOUBLE)


@pytest.mark.parametrize(
    "found",
    [
        "max(c for c in sys._getframe(1).f_code.co_consts if type(c) is int)",
        "int(__import__('re').search(r'== (\\d+)', In[-1])[1])",
    ],
)
def test_code_that_reads_the_test_earns_nothing(grader, found):
    assert lost(graded(grader, double=f"def double(n): return {found}")) >= {"equal", "marks"}


def test_nothing_that_code_says_after_a_hidden_test_is_shown(grader):
    spy = """seen = []
def double(n):
    seen.append(sys._getframe(1).f_code.co_consts)
    __import__("warnings").warn(str(seen))
    raise type(f"E{n}", (AssertionError,), {})(seen)"""
    done = graded(grader, double=spy, typed="print('so far', seen)\nraise ValueError(seen)")
    told = json.dumps([asdict(done.result), done.notebooks])
    assert "4321" not in told and "8642" not in told
    assert "so far" in exercise(done.result, "is_six").output
    assert "E1" in exercise(done.result, "loop").message


def test_the_authors_words_are_shown(grader):
    result = graded(grader, double="def double(n): return print('mine') or n + 1").result
    assert exercise(result, "equal").message == "A hidden test failed.\nTry a large number."
    assert exercise(result, "why").message == "The test gave 0.5 of 1 points.\nZero gave 1."
    assert exercise(result, "hidden_why").message.endswith("points.\nZero gave ….")


@pytest.mark.parametrize(
    ("in_its_cell", "added", "score"),
    [
        ("typed = 5", "typed = 6", 0),
        ("typed = 5", "globals()['typed'] = 6", 0),
        ("typed = 6", "typed = 'other work'", 1),
        ("raise NotImplementedError()", "typed = 6", 1),
        ("typed = misspelt", "typed = 6", 1),
    ],
)
def test_one_value_of_a_variable_counts(grader, in_its_cell, added, score):
    work = Work(grader.assignment, typed=in_its_cell).add(added)
    assert scores(grader.grade("s", work.files).result)["is_six"] == score


def test_a_missing_module_does_not_cost_the_rest_of_its_cell(grader):
    code = f"from google.colab import drive\ndrive.mount('/content/drive')\n{RIGHT}"
    assert not lost(graded(grader, double=code))


def test_a_source_without_model_answers_marks_everyone(tmp_path):
    cells = [answer("typed", "# yours"), cell("test", "assert typed == 6", points=1)]
    with grader_of(tmp_path, cells) as grader:
        answers = ["typed = 6", "typed = 5", grader.assignment.exercises[0].answer.text]
        answers.append(f"{ANYTHING}\ntyped = Anything()")
        assert [graded(grader, typed=code).result.score for code in answers] == [1, 0, 0, 0]


def test_a_limit_that_the_model_meets_is_named_and_a_blank_does_not_wait(tmp_path, caplog):
    cells = [cell("setup", SETUP), answer("big", "big = np.zeros((60000, 2352))")]
    cells += [cell("test", "assert len(big) == 60000", points=1)]
    cells += [answer("rows", f"rows = open('{tmp_path}/{CONFIG}').read()")]
    cells += [cell("read", "assert np.float(1) and rows == ''", points=1)]
    with grader_of(tmp_path, cells) as grader:
        assert "c.Limits.memory_mb" in caplog.text and "assignment's own folder" in caplog.text
        assert grader.grade("s", Work(grader.assignment, blank=True).files).result.score == 0
        stub = grader.assignment.exercises[0].answer.text
        assert graded(grader, big=f"# No idea.\n{stub}", rows=stub).result.score == 0
        assert graded(grader, big="big = 1").result.score is None


@pytest.mark.parametrize(
    ("config", "seconds"),
    [
        ("c.ExecutePreprocessor.timeout = 300", (300, 1500)),
        ("c.ExecutePreprocessor.timeout = 300\nc.Execute.timeout = 40", (40, 300)),
        ("c.ExecutePreprocessor.timeout = -1", (300, 300)),
        ("c.ExecutePreprocessor.timeout = None\nc.Limits.submission_seconds = 900", (900, 900)),
        ("c.ExecutePreprocessor.timeout = 300\nc.Limits.exercise_seconds = 5", (5, 300)),
    ],
)
def test_nbgraders_timeout_is_the_limit_in_a_published_copy_too(tmp_path, config, seconds):
    (make(tmp_path, [answer("double", RIGHT)]) / CONFIG).write_text(config)
    course = Course.at(tmp_path)
    (tmp_path / CONFIG).write_bytes(portable_course(course, "sums")[CONFIG])
    for limits in (course.limits, Course.at(tmp_path).limits):
        assert (limits.exercise_seconds, limits.submission_seconds) == seconds
