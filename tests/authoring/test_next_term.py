"""`autograder init --from` carries a course over, and nothing of its students."""

import shutil

import pytest

from autograder.authoring.next_term import make_next_term
from autograder.course.release_settings import Release
from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.gradebook import journal
from autograder.gradebook.connection import writing
from autograder.gradebook.decisions import EVERYONE, decide
from autograder.gradebook.journal import By, Entry, Kind
from autograder.gradebook.rubric import Rubric
from autograder.records.policy import policy_of
from autograder.records.roster import roster
from autograder.records.term_rules import rules_in_force, set_rules
from tests.support import ROOT, Work, configure, tree

BY, CELL = By("a marker", ""), ("sums", "why")


def next_term(last, name="next"):
    make_next_term(last, last.parent / name)
    return Course.at(last.parent / name)


def rubric_of(course, group):
    return Rubric(course, "sums", group, CELL, 2)


def items_of(course, group):
    return [(item.words, item.points) for item in rubric_of(course, group).items("- Scheme")]


def test_next_term_has_the_rules_and_no_students_dates_or_secrets(
    course, tiny, autograder, monkeypatch
):
    configure(
        course,
        'c.Policy.deadlines = {"sums": "2020-01-15 23:59"}',
        'c.Policy.extensions = {"sums": {"zz-student": "2020-01-18 23:59"}}',
        'c.Policy.timezone = "Asia/Tokyo"  # where we teach',
        "c.Policy.slip_days = 3",
        "c.Policy.max_attempts = 2",
    )
    Work(tiny.assignment).submit(course, "zz-student")
    autograder("grade", "sums", expect=None)
    last = Course.at(course)
    decide(last, "sums", Kind.DEADLINE, {EVERYONE: "2020-02-01T00:00:00+00:00"}, BY)
    set_rules(last, {"timezone": "Europe/Paris", "drop_lowest": 1, "max_attempts": None}, BY)
    for name in ("roster.csv", "download.zip", "service/desk-token", "solutions/sums/sealed.key"):
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text("id\nzz-student\n")
    before = tree(course)

    printed = autograder("init", course.parent / "next", "--from", course).out
    assert "Left behind: download.zip." in printed
    assert tree(course) == before
    new = Course.at(course.parent / "next")
    assert not [path for path, content in tree(new.root).items() if b"zz-student" in content]
    assert "# where we teach" in (new.root / CONFIG).read_text()
    rules = {name: rule.value for name, rule in rules_in_force(new).items()}
    assert rules == {
        "timezone": "Europe/Paris",
        "slip_days": 3,
        "max_attempts": None,
        "drop_lowest": 1,
    }
    assert policy_of(new, "sums").due is None and not roster(new)

    monkeypatch.chdir(new.root)
    Work(tiny.assignment).submit(new.root, "ann")
    assert list(autograder("grade", "sums", "--json").results) == ["ann"]


@pytest.mark.parametrize(
    "config",
    [
        'c.Policy.deadlines = {\n    "sums": WHEN,  # ä\n}  # the first',
        'c.Policy.deadlines = {}\nc.Policy.deadlines["sums"] = WHEN',
        'if True:\n    c.Policy.deadlines = {"sums": WHEN}',
        'ä = 1; c.Policy.deadlines = {"sums": WHEN}; c.Policy.extensions = {}',
        'c.Policy.deadlines = {"sums": WHEN}; c.Policy.grace_minutes = 0',
        'c.Policy.update({"deadlines": {"sums": WHEN}})',
    ],
)
def test_a_deadline_goes_however_the_config_sets_it(course, config):
    configure(course, 'WHEN = "2020-01-15 23:59 UTC"', config, "c.Policy.slip_days = 3")
    assert policy_of(Course.at(course), "sums").due
    policy = policy_of(next_term(course), "sums")
    assert (policy.due, policy.slip_days) == (None, 3)


def test_no_place_is_shared_with_last_term(course):
    shutil.move(course / "source", course.parent / "elsewhere")
    configure(
        course,
        f"c.CourseDirectory.root = {str(course)!r}",
        f"c.CourseDirectory.db_url = 'sqlite:///{course}/marks.db'",
        f"c.CourseDirectory.submitted_directory = '{course}/in'",
        "c.CourseDirectory.source_directory = '../elsewhere'",
        "c.CourseDirectory.release_directory = 'out'",
    )
    new = next_term(course)
    assert new.secrets == [course.parent / "next"]
    assert new.assignments == ["sums"] and new.folder("release").name == "out"


def test_each_term_has_other_own_numbers_even_in_a_folder_of_the_same_name(course):
    configure(course, "c.Release.own_numbers = True", 'c.Release.term = "next"')
    second = next_term(course)
    third = next_term(second.root, "later/next")
    terms = {Release.of(each, "sums").term for each in (Course.at(course), second, third)}
    assert len(terms) == 3 and None not in terms


def test_rules_about_an_assignment_that_has_left_the_source_are_dropped(course):
    (course / "published/gone").mkdir(parents=True)
    (course / "published/gone/1.json").touch()
    configure(course, 'c.Policy.weights = {"sums": 2, "gone": 1}', 'c.Release.omit = {"gone": []}')
    new = next_term(course)
    assert rules_in_force(new)["weights"].value == {"sums": 2}
    assert Release.of(new, "sums").omitted == ()
    set_rules(Course.at(course), {"weights": {"sums": 3, "gone": 1}}, BY)
    assert rules_in_force(next_term(course, "other"))["weights"].value == {"sums": 3}


def test_every_group_starts_from_the_rubric_that_marked_most(course):
    last = Course.at(course)
    for group in ("", "lms-a", "lms-b"):
        (item,) = rubric_of(last, group).items("- Scheme")
        rubric_of(last, group).change({item.id: None})
        rubric_of(last, group).add(f"First of {group}", 1.5)
        rubric_of(last, group).add("Second", -0.5)
    mark = Entry(Kind.MANUAL, "ann", BY, None, 0, CELL, ticks={"group": "lms-a", "got": []})
    with writing(last) as book:
        journal.add(book, "sums", [mark])
    carried = [("First of lms-a", 1.5), ("Second", -0.5)]
    second = next_term(course)
    assert items_of(next_term(second.root, "unused between"), "") == carried
    assert items_of(second, "") == carried
    rubric_of(second, "").add("Third", 1)
    assert items_of(next_term(second.root, "third"), "new") == [*carried, ("Third", 1)]
    assert items_of(second, "lms-c") == carried


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_a_course_of_an_earlier_release_is_read_and_not_migrated(tmp_path, version):
    last = shutil.copytree(ROOT / "tests/stored" / version / "course", tmp_path / "last")
    before = tree(last)
    new = next_term(last)
    assert new.assignments == Course.at(last).assignments and not roster(new)
    assert tree(last) == before


def test_a_failure_leaves_the_folder_free_for_a_second_try(course):
    (course / "source/sums/data.csv").symlink_to("nowhere")
    with pytest.raises(OSError, match="data.csv"):
        next_term(course)
    (course / "source/sums/data.csv").unlink()
    assert next_term(course).assignments == ["sums"]


@pytest.mark.parametrize(
    ("last", "folder", "cause"),
    [("nowhere", "next", "not a course"), (".", ".", "not empty"), (".", "source/next", "among")],
)
def test_a_wrong_folder_is_refused(course, last, folder, cause):
    before = tree(course)
    with pytest.raises(CourseError, match=cause):
        make_next_term(course / last, course / folder)
    assert tree(course) == before
