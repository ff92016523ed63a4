"""Mechanical slips in a reference: each is caught by a case, declared right, or reported."""

import numpy as np
import pytest

from autograder.authoring.mutants import MutantReport, try_mutants
from autograder.checks import KnownAnswers, case, function
from autograder.course.settings import Course
from autograder.exercises.typed import Number
from autograder.loading.source import load_assignment
from autograder.student.key import Key
from tests.support import ROOT

COURSE = Course.at(ROOT)
PASS_MARK = 40
AT_THE_MARK = "passes: mark >= PASS_MARK -> mark > PASS_MARK"


def passes(mark):
    return mark >= PASS_MARK


def count_passes(marks):
    return len([mark for mark in marks if passes(mark)])


def gap(first, second):
    return abs(first - second)


def halvings(number):
    steps = 0
    while number > 1:
        number //= 2
        steps += 1
    return steps


def medley(low, high, rows):
    kept = np.sort(rows, axis=0)[1:]
    return min(low, 3) + high, kept.sum() if not low or high else np.argmax(kept)


def declaring(label):
    known = KnownAnswers()
    known.equivalent(label, "The distance is the same either way.")
    return known


def problems_of(reference, *cases, **options):
    return try_mutants(function(reference.__name__, reference, cases, **options)).problems


def test_a_weak_check_is_reported_until_a_case_closes_the_gap():
    weak = problems_of(passes, case(10), case(90))
    assert len(weak) == 3 and any(f'"{AT_THE_MARK}"' in problem for problem in weak)
    assert problems_of(passes, case(39), case(40)) == []


def test_a_helper_is_mutated_in_a_copy_of_its_module():
    problems = problems_of(count_passes, case([10, 90, 70]))
    assert any(AT_THE_MARK in problem for problem in problems)
    assert [count_passes([mark]) for mark in (39, 40, 41)] == [0, 1, 1]


def test_a_declared_survivor_is_counted_and_is_no_problem():
    known = declaring("gap: first - second -> second - first")
    report = try_mutants(function("gap", gap, [case(2, 7)], known))
    assert report == MutantReport(tried=5, equivalent=1, problems=[])


@pytest.mark.parametrize("label", [AT_THE_MARK, "passes: code that has gone"])
def test_a_declaration_that_matches_no_survivor_is_reported(label):
    (problem,) = problems_of(passes, case(39), case(40), known=declaring(label))
    assert label in problem and "Remove the declaration" in problem


def test_a_declaration_needs_a_reason():
    with pytest.raises(ValueError, match="say why"):
        KnownAnswers().equivalent(AT_THE_MARK, " ")


def test_a_mutant_that_never_ends_counts_as_caught(monkeypatch):
    monkeypatch.setattr("autograder.authoring.mutants.LEAST_SECONDS", 0.2)
    # With `number //= 1`, the loop goes on for ever.
    assert problems_of(halvings, case(1), case(2), case(7), case(64)) == []


def test_every_kind_of_slip_is_tried():
    anything = {"use": lambda *_: 0}
    reported = "\n".join(problems_of(medley, case(1, 2, [3, 4]), **anything))
    for slip in [
        "min(low, 3) + high -> min(low, 3) - high",
        "min(low, 3) -> max(low, 3)",
        "min(low, 3) -> min(low, 4)",
        "min(low, 3) -> min(3, low)",
        "min(low, 3) -> min(high, 3)",
        "not low or high -> not low and high",
        "not low -> low",
        "kept.sum() -> kept.mean()",
        "np.argmax(kept) -> np.argmin(kept)",
        "np.sort without axis=0",
        "[1:] -> np.sort(rows, axis=0)[:1]",
        "np.sort(rows, axis=0) -> rows",
        "np.argmax(kept), min(low, 3) + high)",
    ]:
        assert slip in reported


def test_a_check_that_breaks_on_a_mutant_is_reported():
    def verify(got, expected, first, second):
        {5: "right"}[got]

    assert any("breaks on the slip" in p for p in problems_of(gap, case(2, 7), verify=verify))


@pytest.mark.parametrize("reference", [abs, lambda number: -number])
def test_a_reference_that_cannot_be_mutated_is_reported(reference):
    (problem,) = problems_of(reference, case(-2))
    assert "plain module-level def" in problem


def test_no_score_that_feedback_can_show_is_a_typed_answer():
    exercises = load_assignment(COURSE, "digits").exercises
    parts = [part.for_key(Key("", None)) for exercise in exercises for part in exercise.parts]
    typed = [part.expected for part in parts if isinstance(part, Number)]
    shown = [
        expected
        for part in parts
        if part.label in ("accuracy", "weighted_accuracy", "balanced_accuracy")
        for tried, expected in part.expected.items()
        if not tried.private
    ]
    assert typed and shown and not np.isclose(np.c_[typed], shown, atol=1e-4).any()
