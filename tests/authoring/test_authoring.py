"""An authoring slip stops the release and names its cell, and the authoring page is true."""

import re

import pytest
from scipy.stats import binom

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.loading.source import load_assignment
from autograder.loading.standalone import function_source
from tests.hand_written import (
    check_cell,
    function_cell,
    hand_written_cells,
    make_hand_written_course,
)
from tests.manual import examples_under
from tests.support import CONFIG, cell, slow, write_notebook

NO_POINTS = check_cell("mean", 'function("mean", key.mean, key.CASES)', 3)
del NO_POINTS["metadata"]["nbgrader"]["points"]
ANYTHING = 'function("mean", key.mean, key.CASES, verify=lambda *_: None)'


def with_slips(course, **slips):
    cells = [slips.get(each["id"], each) for each in hand_written_cells()]
    return Course.at(make_hand_written_course(course, cells=cells))


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (NO_POINTS, "`mean_check`: it has no points"),
        (check_cell("mean", 'number("six", 6)', 0), "`mean_check`: it has no points"),
        (check_cell("total", 'number("six", 6)', 1), "`total_check`: an earlier cell"),
        (check_cell("mean", "", 3), "`mean_check`: it never calls grade"),
        (check_cell("mean", 'function("mean", key.mean, [])', 3), "has no cases"),
        (check_cell("mean", 'function("mean", int, key.CASES)', 3), "`mean_check`"),
    ],
)
def test_a_slip_in_a_check_cell_is_refused(tmp_path, slip, cause):
    with pytest.raises(CourseError, match=re.escape(cause)):
        load_assignment(with_slips(tmp_path, mean_check=slip), "sums")


@slow
@pytest.mark.parametrize(
    ("slips", "causes"),
    [
        (
            {
                "mean_check": check_cell("mean", ANYTHING, 3),
                "typed_check": cell("typed_check", "assert True", points=2),
            },
            ["`mean_check`: the answer None earns", "`typed_check`: a blank notebook earns"],
        ),
        (
            {
                "mean": function_cell("mean", "return 0"),
                "typed_check": cell("typed_check", "assert six == 2", points=2),
                "total_check": check_cell("total", "", 2),
            },
            [
                "`mean_check`: the source's own answer fails",
                "`typed_check`: the source's own answer fails",
                "`total_check`: it never calls grade",
            ],
        ),
    ],
    ids=["checks that cannot fail", "checks that cannot pass"],
)
def test_slips_stop_the_release(course, autograder, slips, causes):
    with_slips(course, **slips)
    printed = autograder("release", expect=2).err
    assert [cause for cause in causes if cause not in printed] == []
    assert not (course / "release").exists()


@slow
def test_the_example_of_checks_written_by_hand_passes_its_audit(tmp_path, monkeypatch, autograder):
    key, answer, check, checks = examples_under("Checks written by hand")
    cells = [
        cell("setup", "import numpy as np\nfrom rain_checks import check"),
        cell("wet", answer, solution=True),
        cell("wet_check", check, points=2),
    ]
    write_notebook(tmp_path / "source/rain/rain.ipynb", cells)
    (tmp_path / "solutions/rain").mkdir(parents=True)
    files = {"nbgrader_config.py": CONFIG, "solutions/__init__.py": ""}
    files |= {"solutions/rain/wet.py": key}
    for name, text in (files | {"source/rain/rain_checks.py": checks}).items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    assert "rain: passed" in autograder("audit").out

    (tmp_path / "source/rain/rain_checks.py").write_text(checks.replace("0.5)", "0.6)"))
    assert "the model answer fails its self-check: wet" in autograder("audit", expect=1).out
    assert "`wet_check`: the model answer fails its self" in autograder("release", expect=2).err


def with_a_distribution(heads):
    return binom.cdf(heads, 2, 0.5)


def test_a_known_answer_may_use_a_callable_that_has_no_name():
    names = {}
    exec(function_source(with_a_distribution, "chance", set()), names)
    assert names["chance"](1) == pytest.approx(0.75)
