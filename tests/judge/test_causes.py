"""A wrong answer that one edit would mend is told where to look, and its marks stay as they are."""

import pytest

from autograder.course.settings import Course
from autograder.diagnosis import repairs
from autograder.grading.startup import open_grader
from autograder.sandbox.outcomes import Stopped
from autograder.sandbox.session import Session
from tests.support import Work, declaration, exercise, make_tiny_course, scores, slow, sync

LOOP = """def total(numbers):
    so_far = 0
    for number in numbers:
        so_far += number
    return so_far"""
PLACES = "def total(numbers):\n    return sum(numbers[i] for i in range(len(numbers) - 1))"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Each function has a fourth case to keep back, so that three are left to try edits on."""
    folder = make_tiny_course(tmp_path_factory.mktemp("near_misses"))
    for id in ("total", "mean"):
        with declaration(folder, id).open("a") as file:
            file.write(f"\n{id}.case([5, 1, 8, 2, 6])\n")
    sync(folder)
    with open_grader(Course.at(folder), "sums") as opened:
        yield opened


@pytest.fixture(autouse=True)
def three_cases_are_enough(monkeypatch):
    monkeypatch.setattr(repairs, "FEWEST_FOR_LABELS", 3)


def graded(tiny, **answers):
    return tiny.grade("s", Work(tiny.assignment, **answers).files).result


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [
        (LOOP.replace("    return", "        return"), "return-in-loop", "line 5: `return so_far`"),
        (
            LOOP.replace("        so_far +=", "        so_far = 0\n        so_far +="),
            "set-inside-loop",
            "line 4: `so_far = 0`",
        ),
        (
            "def total(numbers):\n    np.cumsum(numbers)\n    return numbers[-1]",
            "result-not-kept",
            "line 2: `np.cumsum(numbers)`",
        ),
        (LOOP.replace("+=", "="), "overwritten", "line 4: `so_far = number`"),
        (
            "def total(numbers):\n    end = 1\n    return sum(numbers[: len(numbers) - end])",
            "near-miss",
            "how these lines work together",
        ),
        (PLACES, "near-miss", "Look again at `len(numbers) - 1`."),
        (
            "\n\ndef add(a, b):\n    return a * b + b\n"
            + LOOP.replace("+= number", "= add(so_far, number)"),
            "near-miss",
            "line 4: `return a * b + b`",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_the_line_at_fault_is_quoted(tiny, answer, mistake, words):
    result = graded(tiny, total=answer)
    told = exercise(result, "total")
    assert told.mistake.startswith(mistake) and words in told.message
    assert scores(result) == {"total": 0, "mean": 3, "typed": 2}


def test_an_edit_whose_result_cannot_travel_spoils_no_other(tiny):
    # One of the edits is `found.append(found)`, which puts the list inside itself.
    answer = """def total(numbers):
    found = []
    found.append(numbers)
    return found if numbers is not None else sum(numbers)"""
    assert "line 4" in exercise(graded(tiny, total=answer), "total").message


def test_an_answer_that_is_far_off_is_told_only_where_it_failed(tiny):
    told = exercise(graded(tiny, total="def total(x):\n    return x[0] ** 2 + x[-1] % 5"), "total")
    assert told.mistake is None and told.message.startswith("Tried")


def test_a_few_whole_numbers_are_too_little_evidence(tiny, monkeypatch):
    monkeypatch.setattr(repairs, "FEWEST_FOR_LABELS", 4)
    assert exercise(graded(tiny, total=PLACES), "total").mistake is None


@pytest.mark.parametrize("failure", [Stopped("It ran out of memory."), KeyError("a bug of ours")])
def test_a_search_that_fails_costs_nothing(tiny, monkeypatch, failure):
    def stop(*_):
        raise failure

    monkeypatch.setattr(Session, "aside", stop)
    result = graded(tiny, total=PLACES)
    assert scores(result) == {"total": 0, "mean": 3, "typed": 2}
    assert repairs.ONE_CHANGE not in exercise(result, "total").message


@slow
def test_an_edit_that_never_ends_is_passed_over(tiny):
    counting = """def total(numbers):
    so_far, place = 0, 0
    while place < len(numbers):
        if place != 0:
            so_far += 2 * numbers[place % len(numbers)]
        else:
            so_far += numbers[0]
        place += 1
    return so_far"""
    assert "line 5" in exercise(graded(tiny, total=counting), "total").message


@slow
def test_an_answer_is_found_in_a_cell_that_was_stopped(tiny):
    told = exercise(graded(tiny, total=f"{PLACES}\nwhile True: pass"), "total")
    assert "Look again at `len(numbers) - 1`." in told.message and "line 2" in told.message


def test_a_search_gets_no_longer_than_an_exercise(tmp_path, monkeypatch):
    folder = make_tiny_course(tmp_path, "c.Limits.exercise_seconds = 2")
    allowed = []

    def note(_session, _history, seconds):
        allowed.append(seconds)
        raise Stopped("Enough.")

    monkeypatch.setattr(Session, "aside", note)
    monkeypatch.setattr(repairs, "FEWEST_FOR_LABELS", 2)
    with open_grader(Course.at(folder), "sums") as grader:
        graded(grader, total=PLACES)
    assert allowed == [2]


def test_an_answer_that_calls_no_wrong_function_is_told_of_no_correction(tiny):
    # The other cells do call it, and `mean` names it without ever reaching that line.
    mean = "def mean(x):\n    return max(x) if len(x) else total(x)\nshown = total([1])"
    told = exercise(graded(tiny, total=PLACES, mean=mean), "mean")
    assert told.score == 0 and "corrected" not in told.message
