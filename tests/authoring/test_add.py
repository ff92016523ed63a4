"""`autograder add`, in courses that we did not make."""

import pytest

from autograder.authoring.add import add_lesson
from autograder.course.settings import Course
from autograder.errors import CourseError
from tests.support import ROOT, run, slow, tree

LESSONS = Course.at(ROOT).assignments


@pytest.fixture
def plain(tmp_path, monkeypatch):
    (tmp_path / "master").mkdir()
    (tmp_path / "nbgrader_config.py").write_text('c.CourseDirectory.source_directory = "master"\n')
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {
        path.relative_to(folder): content
        for path, content in tree(folder).items()
        if "__pycache__" not in path.parts and path.name != "sealed.key"
    }


def test_each_lesson_arrives_whole_and_alone_without_a_sealed_key(plain, autograder):
    for number, lesson in enumerate(LESSONS, 1):
        assert "use_engine" in autograder("add", lesson).out
        assert Course.at(plain).assignments == LESSONS[:number]
        assert sorted(folder.name for folder in plain.glob("solutions/*/")) == LESSONS[:number]
    assert contents(plain / "master") == contents(ROOT / "source")
    assert contents(plain / "solutions") == contents(ROOT / "solutions")
    assert not list(plain.rglob("sealed.key"))


def test_the_courses_own_files_stay_and_a_second_add_changes_nothing(course, autograder):
    (course / "solutions/__init__.py").write_text("MINE = 1\n")
    before = tree(course)
    assert "use_engine" not in autograder("add", "verdict").out
    after = tree(course)
    assert before.items() < after.items()
    assert "already has an assignment verdict" in autograder("add", "verdict", expect=2).err
    assert tree(course) == after


@pytest.mark.parametrize(
    "own",
    [
        "solutions",
        "solutions.py",
        "solutions/verdict.py",
        "solutions/verdict/coins.py",
        "master/verdict",
        "master/verdict/README.md",
    ],
)
def test_a_file_in_the_way_is_named_and_nothing_is_written(plain, own):
    (plain / own).parent.mkdir(parents=True, exist_ok=True)
    (plain / own).write_text("mine")
    before = tree(plain)
    with pytest.raises(CourseError, match=f"move or rename {own}.$"):
        add_lesson(Course.at(plain), "verdict")
    assert tree(plain) == before


def test_a_copy_that_was_cut_short_can_be_finished(plain):
    add_lesson(Course.at(plain), "verdict")
    whole = tree(plain)
    (plain / "master/verdict/verdict.ipynb").unlink()
    add_lesson(Course.at(plain), "verdict")
    assert tree(plain) == whole


@pytest.mark.parametrize("typo", ["digit", "../solutions"])
def test_a_typo_gets_the_names_of_the_lessons(plain, autograder, typo):
    assert ", ".join(LESSONS) in autograder("add", typo, expect=2).err


@slow
def test_a_course_with_markers_of_its_own_releases_the_lesson_without_its_answers(plain):
    with (plain / "nbgrader_config.py").open("a") as config:
        for owner, stem, words in [
            ("ClearSolutions", "solution", "ANTWORT"),
            ("ClearHiddenTests", "test", "GEHEIM"),
            ("ClearMarkScheme", "mark_scheme", "PUNKTE"),
        ]:
            config.write(f"c.{owner}.begin_{stem}_delimeter = 'ANFANG {words}'\n")
            config.write(f"c.{owner}.end_{stem}_delimeter = 'SCHLUß {words}'\n")
    run("autograder", "add", "verdict", cwd=plain)
    run("autograder", "release", "verdict", cwd=plain)
    source = (plain / "master/verdict/verdict.ipynb").read_text()
    released = (plain / "release/verdict/verdict.ipynb").read_text()
    for secret in ("One point each", "from solutions"):
        assert secret in source and secret not in released
