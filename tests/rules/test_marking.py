from dataclasses import replace

import pytest

from autograder.reports.wording import in_words
from autograder.rules.facts import Tick, Work
from autograder.rules.notices import Flag
from tests.rules.support import CHECK, WHY, entry, handed, held, kinds, result, rules, standing

FIRST, SECOND = result(5, "First."), result(5, "Second.")
TWO, OUTDATED = entry(2, FIRST), [Flag.OUTDATED_MARK]
EXTRA = entry(1, FIRST, work=Work.EXTRA_CREDIT)


@pytest.mark.parametrize(
    ("results", "entries", "total", "flags"),
    [
        ([FIRST], [TWO], 7, []),
        ([FIRST], [TWO, entry(0, FIRST)], 5, []),
        ([FIRST], [TWO, entry(None, FIRST)], None, []),
        ([FIRST], [TWO, EXTRA], 8, []),
        ([FIRST], [EXTRA], None, []),
        ([FIRST, result(8, "First.")], [TWO], 10, []),
        ([FIRST, SECOND], [TWO], None, OUTDATED),
        ([FIRST, held(), SECOND], [TWO], None, OUTDATED),
        ([FIRST, result(5, "")], [TWO], 5, OUTDATED),
        ([FIRST, SECOND], [TWO, entry(None, FIRST)], None, []),
        ([FIRST, SECOND], [TWO, entry(3, SECOND, 2)], 8, []),
        ([FIRST, SECOND], [TWO, EXTRA, entry(3, SECOND, 2)], 8, []),
        ([FIRST, SECOND, FIRST], [TWO, entry(3, SECOND, 2)], 7, []),
        ([result(5), result(5)], [entry(6, result(5), cell=CHECK)], 6, []),
        ([result(5), result(10)], [entry(6, result(5), cell=CHECK)], 10, OUTDATED),
        # The source has changed since the marker read FIRST.
        ([result(5)], [TWO], 5, []),
        ([result(5, "Read otherwise.")], [TWO], 7, []),
        ([result(5, "Read otherwise."), result(8, "Read otherwise.")], [TWO], 10, []),
        ([result(5, "First.", notebook="renamed")], [TWO], 7, []),
    ],
)
def test_a_mark_counts_while_its_answer_does(results, entries, total, flags):
    found = standing(*map(handed, results), entries=entries)
    assert (found.total, kinds(found.flags)) == (total, flags)


def test_a_mark_counts_again_when_its_attempt_is_chosen():
    found = standing(handed(FIRST), handed(SECOND), policy=rules(chosen={"ann": 1}), entries=[TWO])
    assert (found.total, found.flags) == (7, [])


@pytest.mark.parametrize("notebooks", [["other"], ["one", "two"]])
def test_a_mark_never_passes_to_a_namesake_in_another_notebook(notebooks):
    today = result(5, notebook="sums" if notebooks == ["other"] else "one")
    written = [replace(FIRST.written[0], notebook=name) for name in notebooks]
    found = standing(handed(replace(today, written=written)), entries=[TWO])
    assert found.unmarked == len(notebooks)


def test_the_marked_attempt_is_judged_again_to_compare_its_answer():
    found = standing(handed(None), handed(SECOND), entries=[TWO])
    assert [attempt.number for attempt in found.to_judge] == [1]
    assert not standing(handed(None), handed(FIRST), entries=[TWO]).to_judge


def test_a_comment_stays_with_its_answer():
    entries = [entry("Say more.", FIRST, work=Work.COMMENT)]
    moved_on = standing(handed(FIRST), handed(SECOND), entries=entries)
    assert (moved_on.marks.comments, moved_on.marks.earlier.comments) == ({}, {WHY: "Say more."})
    assert not moved_on.flags
    back = standing(handed(FIRST), handed(SECOND), handed(FIRST), entries=entries).marks
    assert (back.comments, back.earlier.comments) == ({WHY: "Say more."}, {})


@pytest.mark.parametrize(
    ("got", "score"), [([], 0), ([1, 0.5], 1.5), ([2, -0.5], 1.5), ([-1], 0), ([2, 2], 3)]
)
def test_ticks_decide_the_score_by_todays_rubric_and_within_the_points(got, score):
    ticks = [Tick(0, "Not ticked", 1, False), *(Tick(1, "Ticked", each, True) for each in got)]
    assert standing(handed(FIRST), entries=[entry(2, FIRST, ticks=ticks)]).written == [score]


@pytest.mark.parametrize(("checked", "is_flagged"), [(5, False), (6, False), (10, True)])
def test_a_mark_that_its_check_has_overtaken_counts_with_a_flag(checked, is_flagged):
    entries = [entry(6, result(5), cell=CHECK)]
    found = standing(handed(checked), entries=entries)
    said = [in_words(flag).partition(".")[0] for flag in found.flags]
    words = "A marker gave 6 for `total`, and its check has since given 10"
    assert (found.total, said) == (6, [words] if is_flagged else [])
    confirmed = [*entries, entry(6, result(checked), cell=CHECK)]
    assert not standing(handed(checked), entries=confirmed).flags
