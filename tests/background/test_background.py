"""A restart finds its work again in what is stored."""

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.gradebook.journal import By
from autograder.grading.arrivals import arrivals_of, store
from autograder.grading.jobs import judge
from autograder.intake.finding import HandIn
from autograder.records.facts import Records
from tests.support import BREAKS_THE_CHECK, InThisProcess, Work, so_far, write_a_faulty_check


def test_each_start_grades_what_is_missing_and_tries_a_held_attempt_once(
    course, graders, tiny, tmp_path
):
    judged = []

    class Counting(InThisProcess):
        def run_with_grader(self, checks, function, *arguments):
            if function is judge:
                judged.append(arguments[0].student)
            return super().run_with_grader(checks, function, *arguments)

    write_a_faulty_check(course)
    records = Records(Course.at(course), "sums")
    work = {"ann": Work(tiny.assignment), "bo": Work(tiny.assignment, total=BREAKS_THE_CHECK)}
    hand_ins = [HandIn(id, {w.name: w.save(tmp_path / id / w.name)}) for id, w in work.items()]
    store(records, arrivals_of(records, hand_ins), By("Pat", ""))

    for so_far_judged in (["ann", "bo"], ["ann", "bo", "bo"]):
        with Background(Course.at(course), lambda: Counting(graders)) as background:
            background.drain()
            background.grade("sums", "bo")
            background.drain()
        assert (judged, so_far(course)) == (so_far_judged, {"ann": 7, "bo": None})
