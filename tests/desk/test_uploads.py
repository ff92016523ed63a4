"""What the engine logs during an upload is shown at the desk, unless it was only a wait."""

from autograder.course import locking
from autograder.desk.uploads import heard
from autograder.gradebook import connection
from autograder.grading import times


def test_a_wait_that_is_over_is_not_shown():
    with heard("work") as said:
        for module in (connection, locking, times):
            module.log.warning(module.__name__)
    assert said == [times.__name__]
