"""Nothing that a student's code says after seeing a kept-back case reaches that student."""

import pytest

from autograder.course.settings import Course
from autograder.errors import Held
from autograder.exercises.functions import Function
from autograder.grading.startup import open_grader
from autograder.judge import grader
from autograder.reports.feedback import feedback_page
from autograder.rules.standing import Standing
from autograder.sandbox.launcher import Sandbox
from tests.support import WRONG_TOTAL, Work, declaration, exercise, make_tiny_course, scores, sync

# `total` has the private case, and each function keeps back its largest other one.
SECRETS = ["7100", "8300", "25100", "6100"]
LOGS = """log = []
def total(numbers):
    log.append(numbers.tolist())
    return {}"""
FULL_MARKS = {"total": 2, "mean": 3, "typed": 2}


@pytest.fixture(scope="module")
def secretive(tmp_path_factory):
    folder = make_tiny_course(tmp_path_factory.mktemp("secretive"))
    for id, case in [("total", "[7100, 8300, 9700], private=True"), ("mean", "[6100] + [0] * 4")]:
        with declaration(folder, id).open("a") as file:
            file.write(f"\n{id}.case({case})\n")
    sync(folder)
    with open_grader(Course.at(folder), "sums") as opened:
        yield opened


def graded(secretive, **answers):
    result = secretive.grade("s", Work(secretive.assignment, **answers).files).result
    page = feedback_page(Standing(result))
    for quoted in (page, *(each.message for each in result.exercises)):
        assert not [secret for secret in SECRETS if secret in quoted]
    return result


def test_an_answer_that_fails_only_a_private_case_is_told_just_that(secretive):
    result = graded(secretive, total="def total(x):\n    return sum(x) * (max(x) < 50 or 0 in x)")
    assert scores(result) == FULL_MARKS | {"total": 0}
    assert "passed every case that feedback may show" in exercise(result, "total").message


def test_an_error_on_a_kept_back_case_is_not_quoted(secretive):
    answer = "def mean(x):\n    assert len(x) < 5, x\n    return sum(x) / len(x)"
    told = exercise(graded(secretive, mean=answer), "mean")
    assert told.score == 0 and "stopped with an error" in told.message


def test_a_later_answer_can_raise_only_the_cases_that_may_be_shown(secretive):
    raises = "def mean(numbers):\n    raise ValueError(log)"
    result = graded(secretive, total=LOGS.format("sum(numbers)"), mean=raises)
    assert "[[1, 2], [4, 4, 7]" in exercise(result, "mean").message


def test_nor_can_it_raise_a_corrected_functions_results_for_the_others(secretive):
    raises = """def mean(numbers):
    log.append(numbers.tolist())
    raise ValueError([int(total(np.array(each))) for each in [*log, [20, 22]]])"""
    told = exercise(graded(secretive, total=LOGS.format(0), mean=raises), "mean")
    assert "corrected `total`" in told.message and "42]" in told.message
    waits = raises.replace("raise", "if len(numbers) < 5: return numbers.mean()\n    raise")
    told = exercise(graded(secretive, total=LOGS.format(0), mean=waits), "mean")
    assert told.score == 0 and "kept back" in told.message


@pytest.mark.parametrize(
    "typed",
    [
        "six, larger = 6, 'B'\nraise ValueError(log)",
        "six, larger = 6, 'B'\nimport warnings; warnings.warn(str(log))",
        "print(log)",
        "six, larger = str(log), 'B'",
    ],
    ids=["note", "warning", "printed", "value"],
)
def test_the_log_has_no_other_way_out(secretive, typed):
    result = graded(secretive, total=LOGS.format("sum(numbers)"), typed=typed)
    assert "[4, 4, 7]" in feedback_page(Standing(result))


def test_only_a_notebook_with_something_to_explain_runs_twice(secretive, monkeypatch):
    children, spawn = [], Sandbox.spawn
    monkeypatch.setattr(Sandbox, "spawn", lambda *given: children.append(1) or spawn(*given))
    prints = "six, larger = 6, 'B'\nprint(log)"
    result = graded(secretive, total=LOGS.format("sum(numbers)"), typed=prints)
    assert scores(result) == FULL_MARKS and len(children) == 1
    assert exercise(result, "typed").output == ""
    graded(secretive, typed="six, larger = 7, 'B'")
    assert len(children) == 3


@pytest.mark.parametrize(
    ("answers", "tried_again"),
    [
        ({"typed": "six, larger = 7, 'B'"}, []),
        ({"mean": "def mean(x):\n    return total(x)"}, ["total", "mean"]),
        (
            {"total": LOGS.format("sum(numbers)"), "typed": "six, larger = 7, 'B'"},
            ["total", "mean"],
        ),
    ],
    ids=["unrelated", "called by the wrong one", "keeps state"],
)
def test_the_second_run_tries_only_what_bears_on_feedback(
    secretive, monkeypatch, answers, tried_again
):
    tried, judge = [], Function.judge
    monkeypatch.setattr(
        Function, "judge", lambda f, *given: tried.append(f.label) or judge(f, *given)
    )
    graded(secretive, **answers)
    assert tried == ["total", "mean", *tried_again]


def test_the_marks_stand_if_the_second_run_cannot_finish(secretive, monkeypatch):
    runs, judge = [], grader.judge_notebook

    def only_once(*given):
        if runs:
            raise Held("The notebook ran for too long.")
        runs.append(1)
        return judge(*given)

    monkeypatch.setattr(grader, "judge_notebook", only_once)
    result = graded(secretive, total=WRONG_TOTAL)
    assert scores(result) == FULL_MARKS | {"total": 0}
    assert exercise(result, "total").message.startswith("The loop starts at the second number.")
