"""A template's row is called "not submitted" only where it cannot be an excused student's."""

from unittest.mock import Mock

import pytest

from autograder.exports.gradefile import Export, Row


@pytest.mark.parametrize("has_handed_in", [True, False])
@pytest.mark.parametrize(
    ("key", "others"),
    [
        ("bo", {"Ed Fox": "not submitted"}),
        ("b123", dict.fromkeys(["Bo Ng", "Ed Fox"], "not submitted, or excused under another id")),
    ],
)
def test_an_excused_student_may_be_on_a_row_with_another_id(has_handed_in, key, others):
    students = ["ann", "bo"] if has_handed_in else ["ann"]
    standings = [Mock(student=id, identity={}, total=7, maximum=7, waits=[]) for id in students]
    export = Export("moodle", "sums", standings, {}, excused=["bo"])
    keys = {"Ann Lee": "ann", "Bo Ng": key, "Ed Fox": "ed"}
    marks = export.marks([Row([], name, keys=[key]) for name, key in keys.items()], 7)
    assert [(row.label, mark) for row, mark in marks] == [("Ann Lee", 7)]
    assert dict(export.left_out) == {"bo": "excused"} | others
