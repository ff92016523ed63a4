import pytest

from tests.lti.support import open_school


@pytest.fixture(scope="module")
def school(tmp_path_factory, graders):
    """A file's tests share this school, and each takes an LMS course of its own in it."""
    with open_school(tmp_path_factory.mktemp("school"), graders) as school:
        yield school
