"""An exercise that only a person can mark holds up the total, and says so wherever it is shown."""

from dataclasses import replace

from autograder.exports.gradescope.results import gradescope_results
from autograder.reports.feedback import feedback_page
from autograder.reports.wording import why_it_waits
from autograder.result import Pending
from autograder.rules.facts import MarkerEntry, Work
from autograder.rules.pick_attempt import standing_of
from autograder.rules.policy import Policy
from tests.rules.support import CHECK, facts, handed, result

UNPROVED = replace(result(None).exercises[0], score=3, pending=Pending.UNPROVED_STEP)
WAITING = replace(result(None), exercises=[UNPROVED])


def test_it_waits_until_a_marker_decides():
    standing = standing_of(facts(handed(WAITING)), Policy())
    assert (standing.total, standing.announced) == (None, None)
    assert why_it_waits(standing).endswith("Mark it on the student's page at the desk.")
    assert "broken" not in why_it_waits(standing)
    assert "changed this mark" not in feedback_page(standing)

    mark = MarkerEntry(Work.SCORE, CHECK, 8, "files-1", None)
    assert standing_of(facts(handed(WAITING), entries=[mark]), Policy()).total == 8


def test_it_holds_up_only_an_attempt_that_it_could_beat():
    best = Policy(attempt="best")
    assert standing_of(facts(handed(WAITING), handed(9)), best).total is None
    assert standing_of(facts(handed(10), handed(WAITING)), best).total == 10


def test_gradescope_shows_the_points_that_are_certain():
    results = gradescope_results(WAITING)
    assert (results["score"], results["extra_data"]["status"]) == (3, "waiting")
    assert results["output"].startswith("This is not your final mark")
