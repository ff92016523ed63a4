import pytest

from autograder.authoring import audit as auditing
from autograder.authoring.mutants import try_mutants
from autograder.course.settings import Course
from autograder.exercises.functions import Function
from tests.support import ROOT, TOTAL, slow

COURSE = Course.at(ROOT)


@slow
@pytest.mark.lengthy
@pytest.mark.parametrize("name", COURSE.assignments)
def test_a_real_assignment_passes_its_audit(name, request, monkeypatch):
    reports = {}

    def noting(part, siblings):
        reports[part] = try_mutants(part, siblings)
        return reports[part]

    monkeypatch.setattr(auditing, "try_mutants", noting)
    grader = request.getfixturevalue(name)
    found = auditing.audit(COURSE, grader)
    assert found.problems == [] and found.mistakes >= 3 * len(grader.assignment.exercises)
    of_functions = [report for part, report in reports.items() if isinstance(part, Function)]
    assert of_functions and all(report.tried > report.equivalent for report in of_functions)


@slow
def test_the_audit_names_each_kind_of_weakness(course, autograder):
    (course / "solutions/sums/total.py").write_text(
        TOTAL
        + """
@total.mistake("harmless", "This is right on every case.")
def harmless(numbers):
    return sum(numbers[:9])

@total.mistake("twin", "This behaves like the first mistake.")
def twin(numbers):
    return sum(numbers) - numbers[0]

@total.right
def not_right(numbers):
    return abs(numbers).sum()
"""
    )
    (course / "source/sums/notes.txt").write_text(
        "Three points for naming the outlier's pull.\nreturn total(numbers) / len(numbers)"
    )
    said = autograder("audit", "sums", expect=1)
    printed = said.out
    assert "`harmless` of `total` earns full marks" in printed
    assert "`twin` of `total` is taken for `skips-the-first`" in printed
    assert "`not_right` to `total` loses the marks" in printed
    assert "notes.txt holds a line of a mark scheme" in printed
    # The file is also packed into the one-file notebook, and still it is reported once.
    assert (printed + said.err).count("notes.txt holds a line of a reference") == 1
