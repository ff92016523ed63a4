import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock, Timeout

from autograder.course.settings import Course
from autograder.grading.run import Options, Run
from autograder.intake.finding import HandIn
from tests.support import Work, configure, mark_by_hand, so_far


def test_work_that_arrives_during_a_backup_waits_and_the_copy_is_a_whole_course(
    course, tiny, autograder, graders, tmp_path, monkeypatch
):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    mark_by_hand(course, "ann", 2)
    late = HandIn("bo", {"sums.ipynb": Work(tiny.assignment).save(tmp_path / "bo.ipynb")})
    run, copy_tree = Run(Course.at(course), "sums", graders, Options()), shutil.copytree

    def arrive_and_copy(*arguments, **options):
        monkeypatch.setattr(shutil, "copytree", copy_tree)
        with pytest.raises(Timeout):
            FileLock(course / "results/sums/.lock").acquire(blocking=False)
        arrival.submit(run.take, [late])
        return copy_tree(*arguments, **options)

    monkeypatch.setattr(shutil, "copytree", arrive_and_copy)
    with ThreadPoolExecutor(1) as arrival:
        autograder("backup", tmp_path / "copy")

    run.grade()
    assert so_far(course) == {"ann": 9, "bo": 7}
    monkeypatch.chdir(tmp_path / "copy")
    restored = autograder("grade", "sums", "--json")
    assert {id: result["total"] for id, result in restored.results.items()} == {"ann": 9}
    assert "to judge" not in restored.err


@pytest.mark.parametrize(
    ("folder", "setting", "cause"),
    [
        ("copy", "", "inside the course"),
        ("..", "", "not empty"),
        ("../copy", "c.CourseDirectory.submitted_directory = '../in'", "outside the course"),
    ],
)
def test_a_backup_that_would_not_be_sound_is_refused(course, autograder, folder, setting, cause):
    configure(course, setting)
    assert cause in autograder("backup", folder, expect=2).err
    assert not (course / folder / "source").exists()
