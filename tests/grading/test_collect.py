import pytest

from autograder.course.settings import Course
from autograder.grading.collect import collect


@pytest.mark.parametrize(
    ("content", "notes"), [(b"", 0), (b" \n", 0), (b"soon", 1), (b"\xff\0", 1)]
)
def test_a_timestamp_that_gives_no_time_holds_nothing(course, tmp_path, content, notes):
    folder = course / "submitted/ann/sums"
    folder.mkdir(parents=True)
    (folder / "sums.ipynb").write_text("{}")
    (folder / "timestamp.txt").write_bytes(content)
    (hand_in,) = collect(Course.at(course), "sums", [], tmp_path)
    assert (hand_in.refused, hand_in.time, len(hand_in.repairs)) == (None, None, notes)
