"""Whole synthetic classes, with and without disguised copies."""

import random

import pytest

from autograder.copying import pairs as pairing
from autograder.copying.comparison import compare
from autograder.copying.pairs import STRONG, similar_pairs
from autograder.course.settings import Course
from bench.classes import course_with_class
from bench.copying import hand_in_copies
from bench.disguises import disguised_code, rewrapped
from tests.copying.essays import FUNCTIONS, honest_answers, make_course, store
from tests.support import run, slow


def honest_class(folder, size):
    make_course(folder)
    for number in range(size):
        store(folder, f"s{number}", honest_answers(number))
    return Course.at(folder)


def found(copies, pairs):
    return len(copies & {frozenset(pair.students) for pair in pairs[:12]})


@pytest.mark.parametrize("size", [2, 12, 200])
def test_an_honest_class_has_no_strong_pair_and_needs_few_comparisons(tmp_path, monkeypatch, size):
    compared = []
    monkeypatch.setattr(pairing, "compare", lambda *given: compared.append(1) or compare(*given))
    pairs = similar_pairs(honest_class(tmp_path, size), "rivers")
    assert all(pair.score < STRONG and pair.evidence for pair in pairs)
    assert len(compared) < size * 12 and (compared or size == 2)


@pytest.mark.parametrize("with_prose", [True, False])
def test_ten_disguised_copies_among_200_come_first(tmp_path, with_prose):
    course, chance, copies = honest_class(tmp_path, 190), random.Random(1), set()
    for number in chance.sample(range(190), 10):
        original = honest_answers(number)
        copy = {name: disguised_code(original[name], chance, {*FUNCTIONS}) for name in FUNCTIONS}
        why = rewrapped(original["why"], chance) if with_prose else honest_answers(-number)["why"]
        store(tmp_path, f"copy{number}", copy | {"why": why})
        copies.add(frozenset([f"s{number}", f"copy{number}"]))
    assert found(copies, similar_pairs(course, "rivers")) >= 9


def test_a_whole_notebook_that_many_share_is_not_strong(tmp_path):
    course = honest_class(tmp_path, 80)
    for number in range(15):
        store(tmp_path, f"tutorial{number}", honest_answers("tutorial"))
    assert all(pair.score < STRONG for pair in similar_pairs(course, "rivers"))


@pytest.mark.parametrize(("others", "blanks"), [(0, 0), (1, 0), (0, 3), (1, 3)])
def test_the_same_right_answers_are_no_evidence_among_two_or_three(tmp_path, others, blanks):
    course = honest_class(tmp_path, others)
    for student in ("ann", "bo"):
        store(tmp_path, student, honest_answers("textbook"))
    for number in range(blanks):
        store(tmp_path, f"blank{number}", dict.fromkeys(honest_answers(0), ""))
    assert all(pair.score < STRONG / 2 for pair in similar_pairs(course, "rivers"))


@pytest.mark.parametrize(("sharing", "others"), [(4, 0), (3, 1), (2, 0), (2, 1)])
def test_a_key_that_most_of_a_small_class_typed_is_no_evidence(tmp_path, sharing, others):
    course = honest_class(tmp_path, others)
    for number in range(sharing):
        store(tmp_path, f"t{number}", honest_answers("textbook"), keys=["example"])
    assert all(pair.score < STRONG / 2 for pair in similar_pairs(course, "rivers"))


@slow
@pytest.mark.lengthy
def test_copies_in_a_graded_digits_class_come_first(tmp_path):
    folder = course_with_class(tmp_path / "course", "digits", 200)
    copies = hand_in_copies(folder, "digits", random.Random(0))
    run("autograder", "grade", "digits", cwd=folder)
    pairs = similar_pairs(Course.at(folder), "digits")
    assert found(copies, pairs) >= 9
    assert all(frozenset(pair.students) in copies for pair in pairs if pair.score >= STRONG)
