"""Own numbers, on the example of their page in the docs."""

import json
import re
import shutil

import pytest

from autograder.authoring.new import new_exercise
from autograder.authoring.own_numbers_audit import audit_keys
from autograder.authoring.release import sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.exports.gradescope import container
from autograder.loading.source import load_assignment
from autograder.student import draws
from autograder.student.key import Key
from tests.manual import example_files, examples_under
from tests.support import Work, configure, exercise, make_tiny_course, slow

FILES = example_files("umbrella")
GENERATOR = FILES["source/umbrella/umbrella_numbers.py"]
(PROMPT,) = examples_under("Figures for each student", "markdown")
ON = "c.Release.own_numbers = True", "c.Release.term = 'spring'"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    course = Course.at(make_tiny_course(tmp_path_factory.mktemp("published")))
    new_exercise(course, "umbrella", "never")
    for path, code in FILES.items():
        (course.root / path).write_text(code)
    notebook = json.loads((path := course.notebooks("umbrella")[0]).read_text())
    notebook["cells"][2]["source"] = PROMPT.rstrip()
    path.write_text(json.dumps(notebook))
    plan_sync(course, "umbrella").write()
    return course.root


@pytest.fixture(scope="module")
def own(published, tmp_path_factory):
    folder = shutil.copytree(published, tmp_path_factory.mktemp("own") / "course")
    configure(folder, *ON)
    return folder


@pytest.fixture(scope="module")
def grader(own):
    with sound_grader(Course.at(own), "umbrella") as grader:
        yield grader


@pytest.fixture
def copy(own, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(own, tmp_path / "course"))
    return folder


def seen_by(student, term="spring"):
    """The days, the wet days and the right letter, read from the question as a student does."""
    namespace = {}
    exec(GENERATOR, namespace)
    module = type("Numbers", (), {"month": namespace["month"]})
    text = draws.filled(PROMPT, Key(student, term), module)
    days, wet = map(int, re.findall(r"\d+", text))
    return days, wet, re.search(r"\*\*(\w)\.\*\* Most days", text)[1]


def work(assignment, key, answers_of, term="spring"):
    days, wet, letter = seen_by(answers_of, term)
    typed = f"accuracy = {1 - wet / days:.4f}\nreason = {letter!r}"
    return Work(assignment, never=typed, student_key=f"STUDENT = {key}")


def graded(grader, work):
    return grader.grade("ann", work.files).result


@pytest.mark.parametrize("key", ['"ann@x.edu"', '"  Ann@X.edu "'])
def test_answers_to_ones_own_question_earn_full_marks(grader, key):
    result = graded(grader, work(grader.assignment, key, "ann@x.edu"))
    assert (result.score, result.keys, result.flags) == (3, ["ann@x.edu"], [])


@pytest.mark.parametrize(("key", "is_quoted"), [('"7100"', True), ("str(71 * 100)", False)])
def test_a_key_is_quoted_to_its_student_only_if_their_code_did_not_make_it(grader, key, is_quoted):
    result = graded(grader, work(grader.assignment, key, "7100"))
    assert result.score == 3 and ("7100" in " ".join(result.repairs)) == is_quoted


def test_a_key_may_be_typed_as_a_number(grader):
    assert graded(grader, work(grader.assignment, "20271", "20271")).score == 3


def test_a_classmates_answers_earn_nothing(grader):
    classmate = next(name for name in "bcdefg" if seen_by(name)[2] != seen_by("ann")[2])
    assert graded(grader, work(grader.assignment, '"ann"', classmate)).score == 0


@pytest.mark.parametrize(
    ("typed", "mistake"), [("0.8", "published-answer"), ("{wet} / {days}", "wet-share")]
)
def test_mistakes_are_named_on_the_students_own_numbers(grader, typed, mistake):
    days, wet, letter = seen_by("ann")
    answer = f"accuracy = {typed.format(wet=wet, days=days)}\nreason = {letter!r}"
    result = graded(grader, Work(grader.assignment, never=answer, student_key='STUDENT = "ann"'))
    assert [part.mistake for part in exercise(result, "never").parts] == [mistake, None]


def test_a_notebook_of_another_term_is_marked_on_its_own_numbers(grader):
    old = work(grader.assignment, '"ann"', "ann", "autumn")
    old["student_key_term"]["source"] = 'NUMBERS_TERM = "autumn"'
    result = graded(grader, old)
    assert result.score == 3
    assert "term `autumn`" in result.flags[0]


def test_a_notebook_from_before_the_setting_is_marked_on_the_published_numbers(grader, published):
    before = load_assignment(Course.at(published), "umbrella")
    result = graded(grader, Work(before, never='accuracy = 0.8\nreason = "B"'))
    assert result.score == 3
    assert "published numbers" in result.flags[0]


@pytest.mark.parametrize(("typed", "seen"), [("...", "ann"), ("ann@x.edu", "ann"), ("ann", "a.b")])
def test_the_students_other_own_key_is_tried(grader, typed, seen):
    files = work(grader.assignment, repr(typed), seen).files
    result = grader.grade("ann", files, ["Ann", "A.B"]).result
    assert (result.score, result.keys, result.flags) == (3, [seen], [])


def test_a_blank_key_that_no_own_key_fits_waits(grader):
    result = grader.grade("ann", work(grader.assignment, '""', "a.b").files, ["ann"]).result
    assert (result.score, exercise(result, "never").pending) == (None, "blank_key")


def test_another_key_is_no_second_guess_at_a_choice(grader):
    other = next(name for name in "bcdefg" if seen_by(name)[2] != seen_by("ann")[2])
    typed = f"accuracy = 0.1\nreason = {seen_by(other)[2]!r}"
    files = Work(grader.assignment, never=typed, student_key='STUDENT = "ann"').files
    assert grader.grade("ann", files, ["ann", other]).result.score == 0


def test_one_key_holds_for_the_whole_notebook(grader):
    other = next(name for name in "bcdefg" if seen_by(name)[2] != seen_by("ann")[2])
    days, wet, _ = seen_by("ann")
    mixed = work(grader.assignment, '"ann"', "ann")
    mixed["never"]["source"] = f"accuracy = 1 - {wet} / {days}\nreason = ..."
    result = graded(grader, mixed.add(f"STUDENT = {other!r}\nreason = {seen_by(other)[2]!r}"))
    assert (result.score, result.keys) == (2, ["ann"])


@slow
def test_a_blank_key_waits_until_the_roster_has_one_that_fits(grader, copy, autograder):
    work(grader.assignment, '"..."', "ann@x.edu").submit(copy, "s1", "umbrella")
    (result,) = autograder("grade", "umbrella", "--json", expect=1).results.values()
    assert (result["total"], result["exercises"][0]["pending"]) == (None, "blank_key")

    (copy / "roster.csv").write_text("id,email\ns1,ann@x.edu\n")
    assert autograder("grade", "umbrella", "--json").results["s1"]["total"] == 3


@slow
def test_gradescope_names_the_students_own_keys(grader, own, tmp_path):
    course = shutil.copytree(own, tmp_path / "source/course")
    shutil.rmtree(course / "source/sums")
    (tmp_path / "submission").mkdir()
    for name, content in work(grader.assignment, '"..."', "ann@x.edu").files.items():
        (tmp_path / "submission" / name).write_bytes(content)
    users = [{"email": "ann@x.edu", "id": 7, "sid": None}]
    (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": users}))
    container.main(tmp_path, rehearse=False)
    assert json.loads((tmp_path / "results/results.json").read_text())["score"] == 3


def test_a_shared_key_is_flagged_for_both_even_in_a_later_run(grader, copy, autograder):
    for student, key in ("ann", "ann"), ("cy", "cy"), ("bo", "ann"):
        work(grader.assignment, repr(key), key).submit(copy, student, "umbrella")
        autograder("grade", "umbrella")
    results = autograder("grade", "umbrella", "--json").results
    flags = {student: " ".join(result["flags"]) for student, result in results.items()}
    assert "same key, `ann`: bo" in flags["ann"]
    assert "same key, `ann`: ann" in flags["bo"]
    assert "not the student's key" in flags["bo"]
    assert flags["cy"] == ""


def test_with_the_setting_off_the_prompt_is_plain_text(published):
    (handout,) = load_assignment(Course.at(published), "umbrella").handouts
    text = "\n".join(slot.text for slot in handout.slots)
    assert "Of 30 days, 6 were wet" in text
    assert "**B.** Most days are dry" in text
    assert not re.search(r"STUDENT|\{\{", text)


def test_the_example_passes_the_audit_of_keys(grader):
    assert audit_keys(grader) == (200, [])


@slow
@pytest.mark.parametrize(
    ("path", "old", "new", "problem"),
    [
        ("source/umbrella/umbrella_numbers.py", "(5, 24)", "(5, 60)", "most days are dry"),
        ("solutions/umbrella/never.py", "mistake(1 - dry", "mistake(max(0.79, dry)", "full marks"),
        ("solutions/umbrella/never.py", '1 - numbers.wet / numbers.days"', '0.8"', "`working`"),
    ],
)
def test_the_audit_finds_keys_that_go_wrong(published, tmp_path, path, old, new, problem):
    course = Course.at(shutil.copytree(published, tmp_path / "course"))
    edit(course.root / path, old, new)
    plan_sync(course, "umbrella").write()
    with sound_grader(course, "umbrella") as grader:
        assert problem in " ".join(audit_keys(grader)[1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{{month.wet}}", "{{month.rainy}}", "no figure `month.rainy`"),
        ("{{shuffle reason}}", "", "its prompt needs the line"),
        ("- **C.** It was lucky.", "", "with the letters A, B, C"),
    ],
)
def test_a_prompt_that_disagrees_with_its_exercise_is_refused(copy, old, new, message):
    edit(copy / "source/umbrella/umbrella.ipynb", old, new)
    with pytest.raises(CourseError, match=message):
        load_assignment(Course.at(copy), "umbrella")


def question_slot(grader):
    return next(s for s in grader.assignment.handouts[0].slots if "show_question(" in s.text)


@pytest.mark.parametrize("student", "abc")
def test_only_a_questions_output_puts_letters_beside_its_options(grader, monkeypatch, student):
    code, shown = question_slot(grader).text, []
    assert "Most days" in code and not re.search(r"\b[ABC]\b", code)
    monkeypatch.setattr(draws, "_my_key", lambda: Key(student, "spring"))
    monkeypatch.setattr(draws, "_seen", [])
    monkeypatch.setattr(draws, "display", shown.append)
    numbers = {}
    exec(GENERATOR, numbers)
    exec(code.replace("import umbrella_numbers", ""), {"umbrella_numbers": type("N", (), numbers)})
    assert re.findall(r"\*\*(\w)\.", shown[0].data) == ["A", "B", "C"]
    assert f"**{seen_by(student)[2]}.** Most days" in shown[0].data


@pytest.mark.parametrize(("added", "repairs"), [("", 0), ("\nmine = 1", 1)])
def test_another_releases_question_is_no_edit_of_the_students(grader, added, repairs):
    slot, earlier = question_slot(grader), work(grader.assignment, '"ann"', "ann")
    text = slot.text.replace(draws.LETTER, "A").replace(', letters="ABC"', "")
    earlier[slot.grade_id]["source"] = text + added
    result = graded(grader, earlier)
    assert (result.score, "".join(result.repairs).count("was restored")) == (3, repairs)
