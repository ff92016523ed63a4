"""A student who is excused at the desk is sent no mark, and the LMS keeps whatever it has."""

from unittest.mock import Mock

import pytest

from autograder.copies.lms import write_marks
from autograder.lms_state.links import LmsCourse
from autograder.lms_state.lms_marks import MarkInLms
from autograder.lms_state.state import LmsState
from autograder.rules.policy import Policy
from autograder.rules.totals import EXCUSAL
from bench.visitor import fields_of
from tests.lti.support import id_of, overview_of, post, text_at
from tests.support import mark_by_hand, slow

TO_DO = "Excused students who still have a mark in the LMS: 1"


class Seat:
    """Ann's mark at one link, with no course and no LMS behind it."""

    def __init__(self, state, resource):
        self.state, self.marks = state, state.marks
        self.link = state.links.enter(LmsCourse("https://lms.example", "1", "1", "1"), resource, "")
        state.links.tie(self.link.id, "sums")
        self.ann = state.students.enrol(self.link, "ann", "Ann")

    @property
    def mark(self):
        return self.marks.get(self.link.id, self.ann)

    @property
    def is_queued(self):
        return (self.link.id, self.ann) in self.marks.to_send(now=99)

    def copy(self, score, is_excused=False):
        standing = Mock(student=self.ann, announced=score, maximum=10, submitted_at=None)
        policy = Policy(settled={self.ann: EXCUSAL} if is_excused else {})
        write_marks(self.state, "sums", [standing], policy)


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return LmsState(tmp_path_factory.mktemp("service"))


@pytest.fixture
def seat(state, request):
    return Seat(state, request.node.name)


@pytest.mark.parametrize("later", [7, 9, None])
def test_an_excusal_ends_the_tries_to_send_until_it_is_undone(seat, later):
    seat.copy(7)
    stale = seat.mark
    seat.marks.record_failure(stale, "Down.", is_refusal=True, now=1, next_try=2)
    seat.copy(later, is_excused=True)
    seat.marks.decide(seat.link.id, seat.ann, stale.version, send_ours=True)
    seat.marks.decide(seat.link.id, seat.ann, seat.mark.version, send_ours=True)
    assert not seat.is_queued and not seat.mark.is_in_the_lms
    assert seat.marks.count_failing() == 0
    seat.copy(7)
    assert seat.is_queued and seat.mark.score == 7


@pytest.mark.parametrize(
    ("held", "remains"), [(MarkInLms(7, 10), True), (MarkInLms(), False), (None, True)]
)
def test_a_mark_that_was_on_its_way_is_known_to_remain_unless_the_lms_shows_none(
    seat, held, remains
):
    seat.copy(7)
    seat.marks.record_posting(on_its_way := seat.mark, stamp=1)
    seat.copy(7, is_excused=True)
    seat.marks.record_delivery(on_its_way, None, held)
    assert seat.mark.delivery == "none" and seat.mark.is_in_the_lms == remains

    seat.marks.decide(seat.link.id, seat.ann, seat.mark.version, send_ours=False)
    seat.copy(9, is_excused=True)
    assert seat.mark.delivery == "left"


def settle(staff, student, do):
    asked = post(staff, "student/total", student=student, do=do)
    post(staff, "student/total", **fields_of(asked.text)).raise_for_status()
    staff.school.drain()


@slow
@pytest.mark.parametrize("name", ["moodle", "canvas"])
def test_the_pages_say_what_is_left_to_do_and_the_lms_keeps_its_own_excusal(school, right, name):
    lms, user = getattr(school, name), f"ill-{name}"
    student = school.visit(user, link := school.new_link(lms), lms)
    staff, id = school.visit("instructor", link, lms), id_of(school, user)
    posts = len(lms.posts)

    settle(staff, id, "excuse")
    assert "has excused you" in text_at(student)
    student.feedback(student.upload(right))
    assert not lms.posts[posts:] and f"is not sent to {name.title()}" in text_at(student)
    assert TO_DO not in text_at(staff) and "On its way" not in text_at(staff)

    settle(staff, id, "withdraw")
    school.arrives(lms, link, user, 7)
    assert "has excused you" not in text_at(student)

    settle(staff, id, "excuse")
    mark_by_hand(school.root, id, 2)
    school.arrives(lms, link, user, 7)
    assert TO_DO in text_at(staff) and TO_DO in overview_of(staff)
    assert "still has a mark for you" in text_at(student)

    lms.type_mark(link, user, None)
    post(staff, "read")
    school.drain()
    assert TO_DO not in text_at(staff) and "still has a mark" not in text_at(student)

    settle(staff, id, "withdraw")
    assert (link, user) in lms.excused and "was excused there" in text_at(staff)
    assert len(lms.posts) == posts + 1


@slow
def test_the_instructor_can_say_that_a_mark_which_stays_in_the_lms_is_dealt_with(school, right):
    student = school.visit("excluded", link := school.new_link())
    student.feedback(student.upload(right))
    staff = school.visit("instructor", link)
    settle(staff, id_of(school, "excluded"), "excuse")
    page = post(staff, "decide", mark=fields_of(text_at(staff))["mark"], keep="theirs").text
    assert TO_DO not in page and TO_DO not in overview_of(staff) and "who have none" not in page
    school.arrives(school.moodle, link, "excluded", 7)
