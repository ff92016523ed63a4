"""The term behind an LMS, as its staff and each of its students see it."""

from autograder.course.settings import Course
from autograder.exports.totals import fresh_totals
from autograder.gradebook.decisions import EVERYONE, decide
from autograder.gradebook.journal import By, Kind
from tests.lti.support import id_of, post, text_at
from tests.support import Work, copy_assignment


def test_everyone_sees_only_their_own_part_of_the_term(school, tiny, wrong):
    course, link, elsewhere = Course.at(school.root), school.new_link(), school.new_link()
    lms_course = f"course-{len(school.moodle.columns) - 2}"
    for name, year in [("surprise", 2099), ("foreign", 2020)]:
        copy_assignment(school.root, name)
        decide(course, name, Kind.DEADLINE, {EVERYONE: f"{year}-01-01T00:00+00:00"}, By("", ""))
    school.visit("instructor", school.moodle.add_link("surprise", maximum=10, course=lms_course))
    ann, bo = school.visit("finished", link), school.visit("unmarked", link)
    ann.feedback(ann.upload(Work(tiny.assignment, why="").content))
    upload = bo.upload(wrong)
    assert "Your work is safe" in text_at(bo, "your-term")
    bo.feedback(upload)

    page = text_at(ann, "your-term")
    assert "70.00%" in page and "7 of 10" in page
    assert not any(word in page for word in ("surprise", "foreign", "unmarked", "5 of 10"))
    page = text_at(bo, "your-term")
    assert "Your total is not ready" in page and "5 of 10" in page and "autograder" not in page

    staff, rival = school.visit("instructor", link), school.visit("instructor", elsewhere)
    page, id = text_at(staff, "term/gradebook"), id_of(school, "finished")
    assert "70.00%" in page and "surprise" in page and "foreign" not in page
    rows = staff.get(f"{staff.page.url}term/gradebook/totals.csv").text.splitlines()
    assert len(rows) == 3 and f"{id},,7.0,70.0," in rows
    assert id not in text_at(rival, "term/gradebook")
    assert rival.get(f"{rival.page.url}term/gradebook/student?student={id}").status_code == 404
    for path in ("", "/totals.csv", f"/student?student={id}"):
        assert ann.get(f"{ann.page.url}term/gradebook{path}").status_code == 403
    assert post(staff, "term/gradebook/weights", drop_lowest="1").status_code == 403
    assert post(staff, "term/undo", way_back="unsigned").status_code == 400

    # The command sees every LMS course, and gives no zero for another course's assignment.
    totals = {total.student: total for total in fresh_totals(course, course.assignments_in_use)}
    assert (totals[id].entries["foreign"].state, totals[id].percent) == ("not_given", 70)
    tag = school.service.state.links.get(int(staff.page.url.split("/")[-2])).course.tag
    (dropped_in,) = fresh_totals(course, course.assignments_in_use, [f"by-email~{tag}"])
    assert dropped_in.entries["foreign"].state == "not_given"
