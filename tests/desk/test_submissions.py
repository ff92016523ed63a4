"""What is dropped on the Submissions page, its table, and the Export page."""

import io
import re
import zipfile

import pytest

from autograder.course.settings import Course
from autograder.records.removal import remove_student
from autograder.records.unowned import unowned_files
from bench.visitor import fields_of
from tests.support import WRONG_TOTAL, Work, configure, so_far, standings

LATE = (
    'c.Policy.deadlines = {"sums": "2027-01-15"}',
    "c.Policy.late_penalty_per_day = 0.1",
    "c.Policy.timezone = 'UTC'",
)


def table(*rows):
    return io.BytesIO("\n".join(["student,time", *rows]).encode()), "times.csv"


def waiting(course):
    return {file.name: file.key for file in unowned_files(Course.at(course), "sums")}


def test_two_files_named_after_the_assignment_wait_for_their_owners(desk, course, tiny):
    signed = Work(tiny.assignment).add("Name: <b>Ann", kind="markdown")
    page = desk.drop(**{"sums": signed, "sums (1)": Work(tiny.assignment, total=WRONG_TOTAL)})
    assert "Whose are these 2 files?" in page and "Name: &lt;b&gt;Ann" in page
    assert standings(course) == {} and "2 files wait for an owner" in desk.text("export")
    second, first = waiting(course).values()
    assert desk.get("unowned", file=first).data == signed.content

    blank = desk.post("unowned/give", 400, file=first, form=f"file-{first}", student="")
    assert blank.count("aria-invalid") == 1
    asked = desk.post("unowned/give", file=first, student="ann")
    assert "No student here is called ann" in asked and standings(course) == {}
    desk.post("unowned/give", **fields_of(asked))
    desk.post("unowned/give", 404, file=first, student="ann")
    assert "mark may fall" in desk.post("unowned/give", file=second, student="ANN")
    assert so_far(course) == {"ann": 7}

    assert "Undo" in desk.post("unowned/discard", file=second) and waiting(course) == {}
    assert "Whose is this file?" in desk.post("unowned/bring-back", file=second)
    desk.get("unowned", 404, file="../ann")


def test_a_name_that_is_not_on_the_roster_waits_until_it_is(desk, course, tiny):
    (course / "roster.csv").write_text("id\nann\n")
    work = {"bo": Work(tiny.assignment)}
    assert "No one on the roster has that name" in desk.drop(**work)
    desk.drop(**work)
    assert list(waiting(course)) == ["bo.ipynb"] and standings(course) == {}
    (course / "roster.csv").write_text("id\nann\nbo\n")
    desk.drop(**work)
    assert waiting(course) == {} and so_far(course) == {"bo": 7}


def test_a_table_gives_times_says_how_many_marks_fell_and_can_be_undone(desk, course, tiny):
    configure(course, *LATE)
    desk.drop(ann=Work(tiny.assignment), bo=Work(tiny.assignment))
    refused = desk.post("download", 400, work=(io.BytesIO(b"x,y\n1,2\n"), "data.csv"))
    assert "data.csv has no header row" in refused
    desk.post("download", work=table("ann,2027-01-15 09:00", "bo,2027-01-15 09:00"))

    rows = "ann,2027-01-17 09:00", "bo,2027-01-15 10:00", "cy,2027-01-15 10:00"
    page = desk.post("download", work=table(*rows))
    assert "1 mark fell" in page and so_far(course) == {"ann": 5.6, "bo": 7}
    assert "fits no one" in desk.text("class")  # a warning outlasts the page that it came with
    desk.post("undo-times", **fields_of(page))
    assert so_far(course) == {"ann": 7, "bo": 7}


def test_counting_without_times_asks_before_a_mark_falls(desk, course, right):
    configure(course, *LATE)
    desk.post("download", work=(io.BytesIO(right), "bo_LATE_4022_88214_sums.ipynb"))
    asked = desk.post("without-times", attempt=fields_of(desk.text("class"))["attempt"])
    assert "1 mark would fall" in asked and so_far(course) == {"bo_4022": None}
    page = desk.post("without-times", **fields_of(asked))
    assert so_far(course) == {"bo_4022": 6.3}
    desk.post("undo-times", **fields_of(page))
    assert so_far(course) == {"bo_4022": None}


def test_the_table_sorts_and_filters_and_the_zip_holds_everyones_feedback(desk, course, tiny):
    (course / "roster.csv").write_text("id,first_name\na,Zoë\nb,Bo\nc,Cy\n", "utf-8")
    desk.get("feedback.zip", 404)
    desk.drop(a=Work(tiny.assignment), b=Work(tiny.assignment, total=WRONG_TOTAL))

    def listed(**query):
        rows = desk.text("class", **query).partition("<tbody>")[2]
        return "".join(dict.fromkeys(re.findall(r"student=(\w)", rows)))

    assert [listed(), listed(sort="mark", order="down"), listed(q="zoe")] == ["bca", "abc", "a"]
    assert [listed(show=name) for name in ("missing", "unmarked", "late")] == ["c", "ba", ""]
    assert all(listed(sort=column) for column in ("attempt", "time", "state"))
    with desk.get("feedback.zip") as sent, zipfile.ZipFile(io.BytesIO(sent.data)) as archive:
        assert archive.namelist() == ["a.html", "b.html"]
        assert archive.read("b.html") == (course / "feedback/b/sums/sums.html").read_bytes()


def test_a_students_name_beside_the_assignments_is_enough_if_nothing_else_fits(desk, course, tiny):
    rows = "s2,Ben,Okafor", "s3,Li,Wei", "s4,Li,Wei", "s5,,", "s6,,", "s7,,", "2,,"
    (course / "roster.csv").write_text("\n".join(["id,first_name,last_name", *rows]))
    clear = ["Ben_Okafor_sums", "sums-S4 (1)", "s5_sums", "s7"]
    unclear = ["Li_Wei_sums_2", "Ben_sums", "s3_other", "sums_2", "s6_sums", "s6_sums (1)"]
    unclear += ["s7_sums", "s3_s5_sums"]
    desk.drop(**dict.fromkeys(clear + unclear, Work(tiny.assignment)))
    assert set(standings(course)) == {"s2", "s4", "s5", "s7"}
    assert set(waiting(course)) == {f"{name}.ipynb" for name in unclear}
    assert "Several students have that name" in desk.drop(Li_Wei_sums=Work(tiny.assignment))


def test_times_wait_with_the_files_that_have_no_owner(desk, course, tiny):
    configure(course, *LATE)
    (course / "roster.csv").write_text("id,first_name\nann,\nbo,\nc1,Cy\nc2,Cy\n")
    files = [(io.BytesIO(Work(tiny.assignment).content), f"sums ({n}).ipynb") for n in (1, 2, 3)]
    times = table("ann,2027-01-17 09:00", "Cy,2027-01-15 09:00")
    assert "The times are kept" in desk.post("download", work=[*files, times])
    desk.post("download", work=table("bo,2027-01-15 09:00"))
    for key, student in zip(waiting(course).values(), ("ann", "bo", "c1"), strict=True):
        desk.post("unowned/give", file=key, student=student)
    assert so_far(course) == {"ann": 5.6, "bo": 7, "c1": None}
    assert not list(course.glob("attempts/sums/.unowned/.times/*"))


def test_the_export_page_names_who_charges_for_lateness_now(desk, course):
    configure(course, *LATE, "c.Policy.late_penalty_by = 'lms'")
    assert "As now. The LMS does" in desk.text("export")


def test_full_marks_stand_in_a_bar_of_the_report_whose_label_includes_them(desk, tiny):
    desk.drop(ann=Work(tiny.assignment))
    page = desk.text("report")
    assert re.search(r">1<div[^>]*></div><div[^>]*>90–<br>100<", page)
    assert "Checked points only" in page


@pytest.mark.parametrize("ended_by", ["undo", "removal"])
def test_kept_times_go_with_an_undo_or_with_a_student_whom_they_name(desk, course, tiny, ended_by):
    configure(course, *LATE)
    (course / "roster.csv").write_text("id\nann\nbo\n")
    files = [(io.BytesIO(Work(tiny.assignment).content), f"{n}.ipynb") for n in ("ann", "sums")]
    times = table("ann,2027-01-17 09:00", "bo,2027-01-17 09:00")
    offered = fields_of(desk.post("download", work=[*files, times]))
    if ended_by == "undo":
        desk.post("undo-times", after=offered["after"], last=offered["last"])
    else:
        remove_student(Course.at(course), "ann")
    assert not list(course.glob("attempts/sums/.unowned/.times/*"))
    desk.post("unowned/give", file=waiting(course)["sums.ipynb"], student="bo")
    assert so_far(course)["bo"] is None
