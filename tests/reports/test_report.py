import re
from dataclasses import replace
from urllib.parse import unquote

import numpy as np
import pytest

from autograder.course.settings import Course
from autograder.reports.class_report import Report, report_of, report_page
from tests.support import WRONG_TOTAL, Work, configure, standings

CLASS = {
    "right": {},
    "skips #1": {"total": WRONG_TOTAL},
    "skips-too": {"total": WRONG_TOTAL, "mean": "", "typed": ""},
    "adds-squares": {"total": "def total(x): return sum(x) + 2 * max(x) ** 2  # <b>", "typed": ""},
    "adds-squares-otherwise": {"total": "def total(x): return float(np.sum(x) + 2 * x.max() ** 2)"},
    "adds-squares-at-first": {"total": "def total(x): return 11 + 99 * (len(x) > 2)"},
    "peeks": {"mean": "from solutions.sums import mean"},
}


@pytest.fixture
def graded(course, tiny, autograder):
    for student, answers in CLASS.items():
        Work(tiny.assignment, **answers).submit(course, student)
    Work(tiny.assignment).submit(course, "cut-off").write_text('{"cells": [')
    autograder("grade", "sums", expect=1)
    return Course.at(course)


def test_the_report_counts_groups_and_links(graded, course, autograder):
    report = Report()
    for standing in standings(course).values():
        report.add(standing, "")
    named = [[person.id for person in group.students] for group in report.known.values()]
    assert named == [["skips #1", "skips-too"]]
    unnamed = [[person.id for person in group.students] for group in report.unknown.values()]
    assert unnamed == [
        ["adds-squares", "adds-squares-otherwise"],
        ["adds-squares-at-first"],
        ["peeks"],
    ]
    assert ([p.id for p in report.held], [p.id for p in report.flagged]) == (["cut-off"], ["peeks"])
    assert report.bands == [1, 0, 0, 0, 1, 1, 0, 3, 0, 1]
    mean = report.questions["sums", "mean"]
    rest = [0, 2, 2, 4, 4, 2, 0]
    assert (mean.share, mean.unanswered) == (pytest.approx(5 / 7), 1)
    assert mean.discrimination == pytest.approx(np.corrcoef([3, 3, 3, 0, 3, 3, 0], rest)[0, 1])

    autograder("report", "sums")
    page = (course / "reports/sums.html").read_text()
    links = {unquote(link) for link in re.findall(r'href="([^#"][^"]*)"', page)}
    assert len(links) == 8 and all((course / "reports" / link).is_file() for link in links)
    assert "<b>" not in page and "# &lt;b&gt;" in page

    many = [each for each in standings(course).values() if not each.result.held] * 144
    many = [replace(s, result=replace(s.result, student=f"s{n}")) for n, s in enumerate(many)]
    large = report_page("sums", report_of(many, "../feedback/{}/sums/sums.html".format, {}))
    assert "1008 graded" in large and len(large) - len(page) < 300_000


@pytest.mark.parametrize(("year", "is_shown"), [(2999, False), (2020, True)])
def test_standings_show_sealed_scores_by_the_clock(course, tiny, autograder, year, is_shown):
    Work(tiny.assignment).submit(course, "ann")
    configure(course, f"c.Policy.deadlines = {{'sums': '{year}-01-01T00:00Z'}}")
    autograder("grade", "sums")
    assert standings(course)["ann"].shows_sealed_scores == is_shown
    assert standings(course)["ann"].has_deadline
