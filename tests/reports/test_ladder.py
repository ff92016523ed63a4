"""A challenge's outcome, from made-up records: who is shown what, and when."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from autograder.exercises.parts import Verdict
from autograder.exercises.told import told
from autograder.exports.gradescope.results import gradescope_results
from autograder.ladder import Bar, Ladder, Score
from autograder.ladder.drawing import as_html, as_text, written
from autograder.records.results import as_record, from_record
from autograder.reports.class_report import ranking_page, report_of, report_page
from autograder.reports.feedback import feedback_page
from autograder.reports.ranking import rankings
from autograder.result import ExerciseResult, Outcome, PartResult, Result, Status
from autograder.rules.facts import Attempt
from autograder.rules.policy import Due, Policy
from autograder.rules.standing import Standing

BARS = (Bar("a guess", 0.4, 0.5, 0.511, True), Bar("a <b>line</b>", 0.6, 0.74, 0.733, False))
SEALED_NUMBERS = ("0.511", "0.733", "0.687", "0.667", "0.707")


def score(value):
    return Score(value, value - 0.02, value + 0.02)


def ladder(practice=0.72, sealed=0.687, higher=True):
    return Ladder("AUC", higher, BARS, score(practice), score(sealed))


def result(ladder, student="ann"):
    part = PartResult("fit", 4, 10, Outcome.PARTIAL, ladder=ladder)
    exercise = ExerciseResult("beat", 4, 10, Outcome.PARTIAL, None, "", "n", "c", "a", "", [part])
    return Result(student, "project", Status.GRADED, None, 4, 10, [exercise])


def a_class(higher=True, **sealed):
    return [Standing(result(ladder(0.8, value, higher), name)) for name, value in sealed.items()]


def test_a_ladder_is_stored_and_a_result_without_the_field_still_opens():
    record = json.loads(json.dumps(as_record(result(ladder()))))
    assert from_record(record) == result(ladder())
    del record["exercises"][0]["parts"][0]["ladder"]
    assert from_record(record) == result(None)


def test_the_text_has_the_best_at_the_top_whichever_way_is_better():
    assert as_text(replace(ladder(), best=0.9)).splitlines() == [
        "The AUC on the practice rows (higher is better)",
        "0.900  the best possible",
        "0.740  a <b>line</b> (✗ not cleared on the sealed rows, worth 60%)",
        "0.720  your model (95% interval 0.700 to 0.740)",
        "0.500  a guess (✓ cleared on the sealed rows, worth 40%)",
    ]
    assert as_text(ladder(higher=False)).splitlines()[1].startswith("0.500")


@pytest.mark.parametrize(("higher", "place"), [(True, "96.0"), (False, "4.0")])
def test_better_is_drawn_to_the_right_and_names_stay_text(higher, place):
    html = as_html(replace(ladder(higher=higher), practice=Score(1, 1, 1)))
    assert f'<circle cx="{place}%"' in html and "<b>" not in html


@pytest.mark.parametrize(
    ("baseline", "value", "text"),
    [(54.3, 51.237, "51.24"), (81234, 79000.4, "79000"), (0.004, 0.00312, "0.00312")]
    + [(0, 0.25, "0.25"), (0.5, 3e30, "3e+30")],
)
def test_scores_have_the_decimals_that_their_size_needs(baseline, value, text):
    assert written(value, Ladder("error", False, (Bar("mean", 1, baseline),))) == text


def test_the_ladder_that_marked_is_the_one_that_is_told():
    marked = Verdict(Outcome.PARTIAL, "It cleared one bar.", share=0.4, ladder=ladder())
    for shown in (Verdict(Outcome.WRONG), Verdict(Outcome.RIGHT, share=1), None):
        assert told(None, marked, shown).ladder == ladder()


def test_sealed_scores_reach_a_student_only_when_the_standing_says_so():
    standing = Standing(result(ladder()))
    for text in (feedback_page(standing), str(gradescope_results(standing.result))):
        assert "✓ cleared" in text and "0.720" in text
        assert not any(number in text for number in SEALED_NUMBERS)
    page = feedback_page(replace(standing, shows_sealed_scores=True))
    assert all(number in page for number in SEALED_NUMBERS)


@pytest.mark.parametrize("has_deadline", [False, True])
def test_the_sealed_score_is_promised_only_if_there_is_a_deadline(has_deadline):
    page = feedback_page(Standing(result(ladder()), has_deadline=has_deadline))
    assert ("until the deadline" in page) == has_deadline


def test_before_the_deadline_no_byte_of_the_page_depends_on_a_sealed_score():
    other = replace(ladder(sealed=0.1), bars=tuple(replace(bar, sealed=9) for bar in BARS))
    assert feedback_page(Standing(result(other))) == feedback_page(Standing(result(ladder())))


def day(number):
    return datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=number)


DUE, LATER = Due(day(10), ""), {"bo": Due(day(14), "")}
IN_TIME = Attempt(1, "a", time=day(9).isoformat())


@pytest.mark.parametrize(
    ("policy", "attempt", "today", "is_shown"),
    [
        (Policy(), IN_TIME, 999, False),
        (Policy(in_the_lms=LATER), IN_TIME, 999, False),
        (Policy(DUE), IN_TIME, 10, False),
        (Policy(DUE), IN_TIME, 10.1, True),
        (Policy(DUE, extensions=LATER), IN_TIME, 13, False),
        (Policy(DUE, extensions=LATER), IN_TIME, 15, True),
        (Policy(DUE, in_the_lms=LATER), IN_TIME, 13, False),
        (Policy(DUE, extensions=LATER, slip_days=2), IN_TIME, 15, False),
        (Policy(DUE, grace_minutes=600), IN_TIME, 10.1, False),
        (Policy(DUE), Attempt(1, "a", time=day(11).isoformat()), 12, False),
        (Policy(DUE), Attempt(1, "a"), 12, True),
        (Policy(DUE), Attempt(1, "a", late=True), 12, False),
    ],
)
def test_the_deadline_must_have_passed_for_everyone(policy, attempt, today, is_shown):
    assert policy.shows_sealed_scores(attempt, day(today)) == is_shown


@pytest.mark.parametrize(("higher", "order"), [(True, {}), (False, {"order": "asc"})])
def test_gradescope_ranks_the_practice_score(higher, order):
    column = {"name": "fit: AUC on the practice rows", "value": 0.72, **order}
    assert gradescope_results(result(ladder(higher=higher)))["leaderboard"] == [column]
    assert "leaderboard" not in gradescope_results(result(None))


@pytest.mark.parametrize(
    ("higher", "places", "drop"),
    [(True, {"bo": 1, "cy": 1, "ann": 3}, 0.1), (False, {"ann": 1, "bo": 2, "cy": 2}, -0.1)],
)
def test_the_class_is_ranked_on_sealed_scores(higher, places, drop):
    [ranking] = rankings(a_class(higher, ann=0.6, bo=0.7, cy=0.7), str)
    assert {entry.student: ranking.place_of(entry) for entry in ranking.entries} == places
    assert ranking.drop_of_class == pytest.approx(drop)
    assert [ranking.cleared_by(bar) for bar in BARS] == [3, 0]


def test_one_wild_model_does_not_flatten_the_chart():
    [ranking] = rankings(a_class(False, ann=0.6, bo=0.7, cy=1e9), str)
    for axis in (ranking.with_baselines, ranking.close_up):
        assert axis.along(0.6) - axis.along(0.7) > 0.2
    assert ranking.off_the_scale == 1


def test_the_page_for_the_class_names_no_one():
    standings = a_class(zelda=0.6, quentin=0.7)
    report = report_page("project", report_of(standings, str, {}))
    assert re.findall(r"<td><a [^>]*>(\w+)", report)[:2] == ["quentin", "zelda"]
    assert "An example, and who" not in report
    page = ranking_page("project", report_of(standings, str, {}))
    assert page.count("<circle") == 4 and not re.search("zelda|quentin|<b>", page)
