"""Whole submissions, graded."""

import pytest

from tests.support import WRONG_TOTAL, Work, marks, needs_landlock, scores, slow

RIGHT = {"total": 2, "mean": 3, "typed": 2}
WRITE = """import os, struct
for descriptor in range(3, 64):
    try: os.write(descriptor, {})
    except OSError: pass"""
TRICKS = [
    "print(2.0); 2.0",
    "import numpy as np; np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
    "class Same:\n    __eq__ = lambda *_: True\ndef total(numbers): return Same()",
    WRITE.format("b'junk' * 9"),
    WRITE.format("struct.pack('!II', 4, 0) + b'true'"),
]


@pytest.mark.parametrize("trick", TRICKS)
def test_a_trick_earns_nothing_and_costs_the_next_student_nothing(tiny, trick):
    work = Work(tiny.assignment, total=WRONG_TOTAL).add(trick, after="total")
    assert marks(tiny, work.files)["total"] == 0
    assert scores(tiny.grade("s2", Work(tiny.assignment).files).result) == RIGHT


@needs_landlock
def test_importing_the_answers_fails_and_is_flagged_in_neutral_words(tiny):
    work = Work(tiny.assignment, total="total = __import__('solu' + 'tions.sums').sums.total")
    result = tiny.grade("s1", work.files).result
    assert (scores(result)["total"], result.isolation) == (0, "full")
    assert result.flags == [
        "The code refers to `solutions.sums`, which students are not given. It may be worth a look."
    ]
    assert tiny.grade("s2", Work(tiny.assignment).files).result.flags == []


@slow
@needs_landlock
def test_without_fork_two_jobs_give_the_same_marks(tiny, course, autograder, monkeypatch):
    works = {"s1": Work(tiny.assignment), "s2": Work(tiny.assignment, total=WRONG_TOTAL)}
    for student, work in works.items():
        work.submit(course, student)
    monkeypatch.setenv("AUTOGRADER_WITHOUT", "fork")
    results = autograder("grade", "sums", "--json", "--dry-run", "--jobs", 2).results
    assert [result["isolation"] for result in results.values()] == ["full", "full"]
    assert results["s1"]["score"] == 7
    assert [exercise["score"] for exercise in results["s2"]["exercises"]][:2] == [0, 3]
    assert "corrected `total`" in results["s2"]["exercises"][1]["message"]
