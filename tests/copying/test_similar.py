"""The command and its two functions, on work that was really graded."""

import json
import shutil
from dataclasses import replace

import pytest

from autograder import terminal
from autograder.copying.pairs import STRONG, Pair, similar_pairs
from autograder.copying.side_by_side import side_by_side
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.facts import Records
from autograder.records.results import Judgement
from tests.copying import essays
from tests.support import WRONG_TOTAL, Work, tree, write_notebook

HELPER = """def {0}({1}):
    kept = [int(x) for x in {1} if x == x]
    while len(kept) > 1:
        kept = [kept[0] + kept[-1]] + kept[1:-1]
    return kept[0]"""


@pytest.fixture
def grade(course, tiny, autograder):
    def hand_in(**works):
        others = {f"other{number}": Work(tiny.assignment) for number in range(3)}
        for student, work in (others | works).items():
            work.submit(course, student)
        autograder("grade", "sums")
        return Course.at(course)

    return hand_in


def with_helper(tiny, name, argument, after):
    work = Work(tiny.assignment, total=f"def total(numbers):\n    return {name}(numbers)")
    return work.add(HELPER.format(name, argument), after)


def test_a_renamed_and_moved_helper_is_found_and_nothing_is_written(grade, tiny, autograder):
    course = grade(
        ann=with_helper(tiny, "fold", "xs", "setup"),
        bo=with_helper(tiny, "crush", "items", "typed_check"),
    )
    before = tree(course.root)
    (pair,) = map(json.loads, autograder("similar", "sums", "--json").out.splitlines())
    assert (pair["students"], pair["exercises"]) == (["ann", "bo"], ["total"])
    assert "ann; bo" in autograder("similar", "sums").out
    panel = next(p for p in side_by_side(course, "sums", "ann", "bo") if p.title == "total")
    assert ("    while len(kept) > 1:", True) in panel.left
    panel = next(p for p in side_by_side(course, "sums", "ann", "other0") if p.title == "total")
    assert not any(matches for _, matches in panel.left + panel.right)
    assert tree(course.root) == before
    assert similar_pairs(course, "sums", ["ann", "other0", "other1", "other2", "absent"]) == []
    assert similar_pairs(course, "sums", []) == []
    for unknown in ("absent", "../sums/ann"):
        with pytest.raises(CourseError, match="no graded work"):
            side_by_side(course, "sums", "ann", unknown)


def test_a_shared_key_outweighs_a_mistake_and_that_a_right_answer(grade, tiny):
    right = Work(tiny.assignment, total="def total(numbers):\n    return sum(numbers[0:])")
    wrong = Work(tiny.assignment, total=WRONG_TOTAL)
    course = grade(ann=right, bo=right, cy=wrong, di=wrong)
    records = Records(course, "sums")
    for standing in records.standings(["other0", "other1"]):
        keyed = Judgement(replace(standing.result, keys=["other2"]), {"sums": b"{}"})
        records.keep(standing.attempt.digest, records.publication.edition, keyed)
    key, mistake, alike = similar_pairs(course, "sums")[:3]
    assert (key.students, mistake.students) == (("other0", "other1"), ("cy", "di"))
    assert alike.students == ("ann", "bo") and key.score >= STRONG > mistake.score
    assert "same mistake" in mistake.evidence[-1] and "other2" not in key.evidence[0]


def test_blank_work_and_an_attempt_that_no_longer_counts_match_nothing(grade, tiny):
    copied, blank = with_helper(tiny, "fold", "xs", "setup"), Work(tiny.assignment, blank=True)
    grade(ann=copied, bo=copied, cy=blank, di=blank)
    assert similar_pairs(grade(bo=Work(tiny.assignment)), "sums") == []


def test_added_cells_are_compared_when_the_copies_in_autograded_are_lost(grade, tiny):
    copied = with_helper(tiny, "fold", "xs", "setup")
    course = grade(ann=copied, bo=copied)
    shutil.rmtree(course.folder("autograded"))
    assert [pair.students for pair in similar_pairs(course, "sums")] == [("ann", "bo")]
    panels = side_by_side(course, "sums", "ann", "bo")
    assert any(("    while len(kept) > 1:", True) in panel.left for panel in panels)


def test_a_plain_assignment_with_prose_added_cells_and_a_syntax_error(
    tmp_path, monkeypatch, autograder
):
    monkeypatch.chdir(essays.make_course(tmp_path))
    answers = {f"s{number}": essays.honest_answers(number) for number in range(4)}
    broken = answers["s0"]["trend"].replace("):", ")", 1)
    answers["s1"] |= {"trend": broken, "why": answers["s0"]["why"].upper()}
    note = {"cell_type": "markdown", "metadata": {}, "id": "note"}
    note["source"] = "I assumed <all> levels were taken at noon, by one & the same person."
    for student, own in answers.items():
        cells = [note] * (student in ("s0", "s1")) + essays.cells_with(own)
        write_notebook(tmp_path / f"submitted/{student}/rivers/rivers.ipynb", cells)
    autograder("grade", "rivers")
    first = similar_pairs(Course.at(tmp_path), "rivers")[0]
    assert first.students == ("s0", "s1") and {*first.exercises[:2]} == {"test_trend", "why"}
    panels = {p.title: p for p in side_by_side(Course.at(tmp_path), "rivers", "s0", "s1")}
    assert panels["Added text cells"].left == [(note["source"], True)]
    assert (essays.GIVEN.rstrip(), False) in panels["test_trend"].left


def test_it_asks_for_grading_first(course, autograder):
    assert "Nothing is graded yet" in autograder("similar", "sums", expect=2).err
    assert "no assignment" in autograder("similar", "sum", expect=2).err


def test_names_stay_text_in_the_terminal(capsys):
    terminal.show_pairs([Pair(("[red]a", "b\x1b[2J"), [], 1.5, ["Why."])])
    assert "[red]a; b?[2J" in capsys.readouterr().out
