"""Works out the totals of a term, for the staff's pages and for a student's own."""

from collections.abc import Sequence

from autograder.gradebook.decisions import WHOLE_COURSE, Decision
from autograder.records.policy import policy_of
from autograder.records.term import given_assignments, totals_of
from autograder.rules.policy import Policy
from autograder.rules.totals import TermAssignment, weight_of

from .term import Term


def assignments_of(term: Term, student: str | None = None) -> list[TermAssignment]:
    """Return what the class has been given, with everyone's standings or with one student's."""
    if student is None:
        students, standings = list(term.names), term.standings()
    else:
        students = [student]
        standings = {
            name: records.apply_rules(records.facts(students).values())
            for name, records in term.records.items()
        }
    return given_assignments(
        term.course, term.records.values(), standings, students, term.holds, term.group
    )


def falls_in_totals(term: Term, supposed: Sequence[Decision]) -> list[float]:
    """Return how far each total would fall under other weights, or with other marks dropped."""
    given = assignments_of(term)
    before, after = (
        totals_of(term.names, given, policy_of(term.course, WHOLE_COURSE, decided))
        for decided in ((), supposed)
    )
    return [
        old.percent - new.percent
        for old, new in zip(before, after, strict=True)
        if old.percent is not None and new.percent is not None and new.percent < old.percent
    ]


def shares_of(given: list[TermAssignment], policy: Policy) -> dict[str, float]:
    """Return each assignment's weight as a percent of all, once all the weights are known."""
    if not policy.weights and any(each.maximum is None for each in given):
        return {}
    weights = {each.name: weight_of(each.name, each.maximum or 0, policy) for each in given}
    whole = sum(weights.values()) or 1
    return {name: 100 * weight / whole for name, weight in weights.items()}
