"""A student who came through LTI is found by name only where nothing says otherwise."""

from unittest.mock import Mock

import pytest

from autograder.exports.gradefile import Export, Row
from autograder.lms_state.identities import LmsStudent


@pytest.mark.parametrize(
    ("email", "listed", "is_found"),
    [
        ("ann@example.edu", "another.ann@example.edu", False),
        ("ann@example.edu", "ann@example.edu", True),
        ("ann@example.edu", "alee", True),
        (None, "ann@example.edu", True),
    ],
)
def test_a_namesake_with_another_email_does_not_get_the_mark(email, listed, is_found):
    ann = LmsStudent("Ann Lee", "course", email, None, None)
    standing = Mock(student="lti-1", identity={}, total=7, maximum=7, waits=[])
    export = Export("moodle", "sums", [standing], {}, from_lti={"lti-1": ann})
    export._match([Row([], "Ann Lee", None, [listed], "Ann Lee")], None)
    assert ("lti-1" in export.rows) == is_found
