from autograder.authoring.audit import audit
from autograder.course.settings import Course
from tests.support import ROOT, TOTAL, slow

COURSE = Course.at(ROOT)


@slow
def test_every_real_assignment_passes_its_audit(request):
    found = [audit(COURSE, request.getfixturevalue(name)) for name in COURSE.assignments]
    assert [problem for one in found for problem in one.problems] == []
    assert sum(one.mistakes for one in found) >= 45


@slow
def test_the_audit_passes_a_sound_course(course, autograder):
    assert "1 known mistakes, 1 other right answers" in autograder("audit").out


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
    (course / "source/sums/notes.txt").write_text("Three points for naming the outlier's pull.")
    printed = autograder("audit", "sums", expect=1).out
    assert "`harmless` of `total` earns full marks" in printed
    assert "`twin` of `total` is taken for `skips-the-first`" in printed
    assert "`not_right` to `total` loses the marks" in printed
    assert "notes.txt holds a line of a mark scheme" in printed
