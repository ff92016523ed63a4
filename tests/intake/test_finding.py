import pytest

from autograder.course.zips import zipped
from autograder.intake.finding import Finder
from autograder.limits import Limits


@pytest.mark.parametrize(
    ("files", "given", "students"),
    [
        (["in/s01.ipynb"], "in/s01.ipynb", ["s01"]),
        (["in/a.b@x.edu.ipynb", "in/s02.ipynb.json"], "in", ["a.b@x.edu", "s02"]),
        (["in/ann/Copy of sums (1).ipynb"], "in/ann/Copy of sums (1).ipynb", ["ann"]),
        (["in/ann/sums.ipynb", "in/ann/mine.ipynb"], "in/ann", ["ann"]),
        (["in/ann/sums/sums.ipynb", "in/bo/other/other.ipynb"], "in", ["ann"]),
        (["in/ann/sums/sums.ipynb"], "in/ann/sums", ["ann"]),
        (["in/ann/x.ipynb", "in/bo/deep/y.ipynb", "in/.DS_Store"], "in", ["ann", "bo"]),
        (["in/sums/sums.ipynb", "in/a/x.ipynb", "in/b/x.ipynb"], "in", ["a", "b", "sums"]),
        (["sums/s01.ipynb", "sums/s02.ipynb"], "sums", ["s01", "s02"]),
        (["in/sums.ipynb", "in/s01.ipynb", "in/s02.ipynb"], "in", ["s01", "s02", "sums"]),
        (["ann.zip:work/sums/sums.ipynb"], "ann.zip", ["ann"]),
        (["all.zip:class/s01.ipynb", "all.zip:class/s02.ipynb"], "all.zip", ["s01", "s02"]),
        (["ann.zip:mine.ipynb", "ann.zip:data.csv", "ann.zip:helper.py"], "ann.zip", ["ann"]),
        (["ann.zip:sums/mine.ipynb", "ann.zip:sums/autograder/x.py"], "ann.zip", ["ann"]),
    ],
)
def test_whose_files_are_these(tmp_path, files, given, students):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    if given.endswith(".zip"):
        (tmp_path / given).write_bytes(zipped({name.split(":")[1]: b"" for name in files}))
    finder = Finder("sums", ["sums"], tmp_path, Limits())
    assert [hand_in.student for hand_in in finder.at(tmp_path / given)] == students
