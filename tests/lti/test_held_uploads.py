"""A held upload gets another try when that may help, and only then."""

import pytest

from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.grading.graders import outline_of
from autograder.grading.jobs import judge
from autograder.lms_state.links import LmsCourse
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.records.facts import Records
from tests.support import (
    BREAKS_THE_CHECK,
    InThisProcess,
    Work,
    configure,
    mend_the_check,
    slow,
    write_a_faulty_check,
)


@pytest.fixture
def tries():
    """It lists a function for each time that an upload was judged."""
    return []


@pytest.fixture
def start(course, graders, tries):
    class Counting(InThisProcess):
        def run_with_grader(self, checks, function, *arguments):
            if function is judge:
                tries.append(function)
            return super().run_with_grader(checks, function, *arguments)

    write_a_faulty_check(course)
    configure(course, "c.Policy.preview_regrades = False")
    return lambda: Service(Course.at(course), Settings(), lambda: Counting(graders))


def upload_to(service, tiny):
    link = service.state.links.enter(LmsCourse(*"abcd"), "e", "Sums")
    service.state.links.tie(link.id, "sums")
    student = service.state.students.enrol(link, "bo", "Bo")
    content = Work(tiny.assignment, total=BREAKS_THE_CHECK).content
    service.state.uploads.add(student, "sums", "a.ipynb", content, max_attempts=None, per_minute=5)


def after_a_drain(service):
    service.background.drain()
    upload = service.state.uploads.get_with_file(1)
    return upload.status, upload.score


@slow
def test_the_checks_that_held_it_get_one_more_try_after_a_restart(start, tiny, tries):
    with start() as service:
        upload_to(service, tiny)
        assert [after_a_drain(service) for _ in range(2)] == [("held", None)] * 2
    assert len(tries) == 1
    with start() as service:
        assert [after_a_drain(service) for _ in range(2)] == [("held", None)] * 2
    assert len(tries) == 2


@slow
def test_it_is_tried_again_if_a_mend_was_published_while_it_ran(start, course, tiny, graders):
    with start() as service:
        upload_to(service, tiny)
        finish = service.state.uploads.finish

        def overtaken(*outcome):
            assert outcome[1] == "held"
            service.state.uploads.finish = finish
            mend_the_check(course)
            draft = draft_of_checks(service.course(), "sums")
            Records(service.course(), "sums").publish(draft, outline_of(graders.of(draft)), "Pat")
            service.background.look()
            finish(*outcome)

        service.state.uploads.finish = overtaken
        assert after_a_drain(service) == ("graded", 5)
        assert service.state.uploads.finish == finish
