"""Which files say whose they are, and what becomes of those that do not."""

import pytest

from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.grading.collect import collect
from autograder.records.course_backup import back_up_course
from autograder.records.unowned import unowned_files
from tests.support import WRONG_TOTAL, Work, so_far

ROSTER = "id,first_name,last_name,email\nann,Ann,Lee,al@x.edu\nb1,Bo,Wu,\nb2,Bo,Wu,\nwork,,,\n"


@pytest.mark.parametrize(
    ("roster", "files", "given", "expected"),
    [
        ("", "ann/sums.ipynb", "ann/sums.ipynb", "ann"),
        ("", "ann/sums (1).ipynb", "ann", "ann"),
        ("", "in/ann/sums.ipynb|in/ann/sums (1).ipynb|in/bo/x.ipynb", "in", "ann|bo"),
        ("", "in/sums.ipynb|in/sums (1).ipynb", "in", "?sums (1).ipynb|?sums.ipynb"),
        ("", "in/sums.ipynb|in/sums (1).ipynb", "in/sums.ipynb", "?sums.ipynb"),
        ("", "all.zip:sums.ipynb|all.zip:sums (1).ipynb", "all.zip", "?sums (1).ipynb|?sums.ipynb"),
        ("", "Downloads/sums.ipynb", "Downloads/sums.ipynb", "?Downloads/sums.ipynb"),
        ("", "in/sums.ipynb|in/a.ipynb|in/b.ipynb", "in", "a|b|?sums.ipynb"),
        ("", "in/Untitled1.ipynb|in/HW 2.ipynb", "in", "?HW 2.ipynb|?Untitled1.ipynb"),
        ("", "in/a.ipynb|in/a (1).ipynb", "in", "?a (1).ipynb|a"),
        ("", "in/a.ipynb|in/times.csv|in/notes.pdf", "in", "a|?notes.pdf"),
        (ROSTER, "ann/sums.ipynb|ann/sums (1).ipynb", "ann", "ann"),
        (ROSTER, "ann.zip:sums.ipynb|ann.zip:sums (1).ipynb", "ann.zip", "ann"),
        (ROSTER, "in/ANN.ipynb|in/anne.ipynb", "in", "ann|?anne.ipynb"),
        (ROSTER, "in/Lee_Ann.ipynb|in/bo wu.ipynb", "in", "ann|?bo wu.ipynb"),
        (ROSTER, "in/al@x.edu.ipynb|in/b1.pdf|in/work.ipynb", "in", "ann|b1|work"),
        (ROSTER, "in/cy_4022_88214_s.ipynb|in/x.ipynb", "in", "cy_4022|?x.ipynb"),
        ("id\nli_wei\n", "wei_li.ipynb", "wei_li.ipynb", "?wei_li.ipynb"),
        (ROSTER, "submitted/cy/sums/sums.ipynb", "submitted", "cy"),
    ],
)
def test_whose_it_is(course, tmp_path_factory, roster, files, given, expected):
    """A name after `?` is of a file that waits."""
    if roster:
        (course / "roster.csv").write_text(roster)
    if given.endswith(".zip"):
        (course / given).write_bytes(zipped({n.split(":")[1]: b"" for n in files.split("|")}))
    else:
        for name in files.split("|"):
            (course / name).parent.mkdir(parents=True, exist_ok=True)
            (course / name).touch()
    found = collect(Course.at(course), "sums", [course / given], tmp_path_factory.mktemp("s"))
    assert [f"?{each.name}" if each.doubt else each.student for each in found] == expected.split(
        "|"
    )


def test_the_command_line_says_what_waits_and_ends_it(autograder, course, tiny, tmp_path_factory):
    (course / "in").mkdir()
    (course / "in/sums.ipynb").write_bytes(Work(tiny.assignment).add("# Name: Ann Lee").content)
    (course / "in/sums (1).ipynb").write_bytes(Work(tiny.assignment, total=WRONG_TOTAL).content)
    assert len(autograder("grade", "sums", "in", "--dry-run", "--json").results) == 2
    assert "No file waits" in autograder("whose", "sums").out

    said = autograder("grade", "sums", "in", expect=1).err
    assert "Inside: # Name: Ann Lee" in said and "autograder whose sums KEY STUDENT" in said
    assert so_far(course) == {}
    back_up_course(Course.at(course), backup := tmp_path_factory.mktemp("backup"))
    copy, anns = unowned_files(Course.at(backup), "sums")

    autograder("whose", "sums", anns.key, "ann")
    assert "No file waits" in autograder("whose", "sums", anns.key, "bo", expect=2).err
    autograder("whose", "sums", copy.key, "--discard")
    assert "passed over" in autograder("grade", "sums", "in").err
    autograder("grade", "sums")
    assert so_far(course) == {"ann": 7}
