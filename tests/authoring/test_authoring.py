"""An authoring slip stops the release and names its cell, and the authoring page is true."""

import re

import pytest
from scipy.stats import binom

from autograder.loading.standalone import function_source
from tests.hand_written import (
    check_cell,
    function_cell,
    hand_written_cells,
    make_hand_written_course,
)
from tests.support import CONFIG, ROOT, cell, slow, write_notebook

NO_POINTS = check_cell("mean", 'function("mean", key.mean, key.CASES)', 3)
del NO_POINTS["metadata"]["nbgrader"]["points"]
ANYTHING = 'function("mean", key.mean, key.CASES, verify=lambda *_: None)'


@slow
@pytest.mark.parametrize(
    ("replaced", "slip", "cause"),
    [
        ("mean_check", NO_POINTS, "`mean_check`: it has no points"),
        ("mean_check", check_cell("mean", 'number("six", 6)', 0), "`mean_check`: it has no points"),
        (
            "mean_check",
            check_cell("total", 'number("six", 6)', 1),
            "`total_check`: an earlier cell",
        ),
        ("mean_check", check_cell("mean", "", 3), "`mean_check`: it never calls grade"),
        ("mean_check", check_cell("mean", 'function("mean", key.mean, [])', 3), "has no cases"),
        ("mean_check", check_cell("mean", ANYTHING, 3), "`mean_check`: the answer None earns"),
        ("mean_check", check_cell("mean", 'function("mean", int, key.CASES)', 3), "`mean_check`"),
        ("mean_check", cell("mean_check", "assert True", points=3), "a blank notebook earns"),
        ("mean_check", cell("mean_check", "assert mean([1]) == 2", points=3), "own answer fails"),
        ("mean", function_cell("mean", "return 0"), "`mean_check`: the source's own answer fails"),
    ],
)
def test_a_slip_stops_the_release(course, autograder, replaced, slip, cause):
    make_hand_written_course(
        course, cells=[slip if c["id"] == replaced else c for c in hand_written_cells()]
    )
    assert cause in autograder("release", expect=2).err
    assert not (course / "release").exists()


@slow
def test_the_example_of_checks_written_by_hand_passes_its_audit(tmp_path, monkeypatch, autograder):
    page = (ROOT / "docs/hand-written-checks.md").read_text()
    key, known, answer, check, checks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    cells = [
        cell("setup", "import numpy as np\nfrom rain_checks import check"),
        cell("wet", answer, solution=True),
        cell("wet_check", check, points=2),
    ]
    write_notebook(tmp_path / "source/rain/rain.ipynb", cells)
    (tmp_path / "solutions/rain").mkdir(parents=True)
    files = {"nbgrader_config.py": CONFIG, "solutions/__init__.py": ""}
    files |= {"solutions/rain/wet.py": key + known}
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
