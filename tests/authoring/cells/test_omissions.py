"""A cell that leaves out one of the reference's keyword arguments is told which."""

import pytest

from autograder.exercises.cells.omissions import _each_keyword_omitted
from tests.authoring.cells.support import result_of


@pytest.mark.parametrize(
    ("arguments", "omitted"),
    [
        ("test_size=0.3, random_state=7", "stratify"),
        ("test_size=0.3, stratify=y, random_state=8", None),
    ],
)
def test_an_omitted_argument_is_named_though_no_one_listed_it(assorted, arguments, omitted):
    marked = result_of(assorted, "split", f"seen, unseen = cut(X, {arguments})")
    assert (marked.score, marked.mistake) == (0, omitted and f"without-{omitted}")
    assert (f"`{omitted}=`" in marked.message) == bool(omitted)


def test_a_name_that_the_author_chose_is_no_argument_to_look_up():
    def totals(data):
        daily = data.assign(day=data["date"].round(freq="D"))
        return daily.groupby("day", sort=False).agg(total=("units", "sum"))

    assert {word for word, _ in _each_keyword_omitted(totals)} == {"freq", "sort"}
