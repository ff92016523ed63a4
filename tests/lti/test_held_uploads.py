"""When a held upload gets another try. No thread runs here, so each test sets the order itself."""

import pytest

from autograder.course.settings import Course
from autograder.lms_state.links import LmsCourse
from autograder.lti import uploads as queue
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from tests.support import BREAKS_THE_CHECK, Work, mend_the_check, slow, write_a_faulty_check

pytestmark = slow


def upload_to(service, tiny):
    link = service.state.links.enter(LmsCourse(*"abcd"), "e", "Sums")
    service.state.links.tie(link.id, "sums")
    student = service.state.students.enrol(link, "bo", "Bo")
    content = Work(tiny.assignment, total=BREAKS_THE_CHECK).content
    return service.state.uploads.add(
        student, "sums", "work.ipynb", content, max_attempts=None, per_minute=5
    )


def status(service):
    return service.state.uploads.get(1).status


@pytest.fixture
def service(course):
    write_a_faulty_check(course)
    with Service(Course.at(course), Settings()) as service:
        yield service


def test_it_is_not_tried_again_with_the_checks_that_held_it(service, tiny):
    service.queue.grade(upload_to(service, tiny))
    assert status(service) == "held"

    service.catch_up("sums")

    assert (status(service), service.queue.tasks.pending_count()) == ("held", 0)


def test_it_is_tried_again_if_the_check_was_mended_while_it_ran(service, course, tiny, monkeypatch):
    id, grade = upload_to(service, tiny), queue._grade

    def overtaken(run, upload):
        result = grade(run, upload)
        mend_the_check(course)
        service.catch_up("sums")
        return result

    with monkeypatch.context() as patch:
        patch.setattr(queue, "_grade", overtaken)
        service.queue.grade(id)
    assert status(service) == "held"

    service.catch_up("sums")

    assert (status(service), service.queue.tasks.pending_count()) == ("waiting", 1)
    service.queue.grade(id)
    assert (status(service), service.state.uploads.get(id).score) == ("graded", 5)


def test_it_is_tried_once_more_after_a_restart(course, tiny):
    write_a_faulty_check(course)
    with Service(Course.at(course), Settings()) as service:
        service.queue.grade(id := upload_to(service, tiny))

    with Service(Course.at(course), Settings()) as service:
        service.catch_up("sums")
        assert status(service) == "waiting"
        service.queue.grade(id)
        service.catch_up("sums")
        assert status(service) == "held"
