"""Anything of ours that is lost or cut short is mended, or stops us. It never lowers a mark."""

import random
import shutil

import pytest

from autograder.gradebook import backups
from tests.support import WRONG_TOTAL, Work, configure, exported, mark_by_hand, slow, so_far

STORED = ("attempts", "published", "results", "autograded", "feedback", "backups")
CAUSES = ("damaged", "not graded yet", "no results yet", "Copy backups/")
TOTALS = {"ann": "9.5", "bo": "6.4", "cy": "8.0"}


@pytest.fixture
def term(course, tiny, autograder, build_once):
    """Ann's first attempt is her best. Bo is late. Cy's is best only with a marker's points."""
    deadline = 'c.Policy.deadlines = {"sums": "2026-01-15 23:59 UTC"}'
    configure(course, deadline, "c.Policy.late_penalty_per_day = 0.1", "c.Policy.attempt = 'best'")

    def hand_in(student, day, **answers):
        path = Work(tiny.assignment, **answers).submit(course, student)
        path.with_name("timestamp.txt").write_text(f"2026-01-{day} 10:00:00 UTC")

    def grade_and_mark():
        for student, day, answers in [
            ("ann", 14, {}),
            ("bo", 17, {"total": WRONG_TOTAL}),
            ("cy", 14, {}),
        ]:
            hand_in(student, day, **answers)
        autograder("grade", "sums", "--jobs", 1)
        for student, score in [("ann", 2.5), ("bo", 3), ("cy", 1)]:
            mark_by_hand(course, student, score, "Seen.")
        hand_in("ann", 15, total=WRONG_TOTAL)
        hand_in("cy", 15, why="Something else.")
        autograder("grade", "sums", "--jobs", 1)
        assert totals(autograder) == TOTALS

    build_once(course, grade_and_mark)
    return course


def totals(autograder):
    return {student: row["total"] for student, row in exported(autograder).items()}


@slow
@pytest.mark.parametrize("harm", ["delete", "empty", "cut short"])
def test_harm_to_any_stored_file_gives_the_same_totals_or_a_message(
    term, monkeypatch, autograder, harm
):
    chance = random.Random(harm)
    files = [p for name in STORED for p in sorted((term / name).rglob("[!.]*")) if p.is_file()]
    assert len(files) > 25
    # Of the copies, and of the published files, one of each kind stands for the others.
    others = [p for p in files if p.parent == term / "published/sums/files"][1:]
    others += [
        p for p in files if p.parent.parent.name in ("ann", "bo") and p.parent.name == "sums"
    ]
    files = [file for file in files if file not in others]
    for number, file in enumerate([*files, term / "gradebook.db"]):
        copy = shutil.copytree(term, term.with_name(f"harmed-{number}"))
        path, size = copy / file.relative_to(term), file.stat().st_size
        path.write_bytes(path.read_bytes()[: chance.randrange(1, size - 1) * (harm != "empty")])
        if harm == "delete":
            path.unlink()
        monkeypatch.chdir(copy)
        for command in ["export sums --output -", "grade sums --jobs 1", "export sums --output -"]:
            printed = autograder(*command.split(), expect=None)
            said = " ".join((printed.out + printed.err).split())
            assert "Traceback" not in said, (path, said)
            if printed.status:
                assert any(cause in said for cause in CAUSES), (path, said)
            lines = printed.out.splitlines()[1:] if "export" in command else []
            for row in (line.split(",") for line in lines):
                is_explained = row[4] in ("held", "not graded") and not row[10]
                assert row[10] == TOTALS[row[0]] or is_explained, (path, row)
        if file.relative_to(term).parts[0] in ("results", "autograded", "feedback"):
            assert path.read_bytes() == file.read_bytes(), path


def test_a_lost_gradebook_stops_everything_until_its_backup_is_put_back(term, autograder):
    (term / "gradebook.db").unlink()
    commands = ["grade sums", "grade sums --force", "export sums", "report sums"]
    (said,) = {autograder(*command.split(), expect=2).err for command in commands}
    backup = said.partition("Copy ")[2].split()[0]
    shutil.copy(term / backup, term / "gradebook.db")
    autograder("grade", "sums")
    assert totals(autograder) == TOTALS


def test_the_way_to_start_without_the_manual_marks_works_too(term, autograder):
    (term / "gradebook.db").unlink()
    shutil.rmtree(term / "results")
    autograder("grade", "sums", "--jobs", 1)
    assert so_far(term) == {"ann": 7, "bo": 4, "cy": 7}


def test_backups_follow_changes_by_a_person_and_roll(term, autograder, monkeypatch):
    before = set(term.glob("backups/*"))
    autograder("grade", "sums", "--force", "--jobs", 1)
    assert set(term.glob("backups/*")) == before
    (old := term / "backups/gradebook-20200101-000000-0-a.db").touch()
    for score in range(backups.NEWEST + 2):
        mark_by_hand(term, "ann", score / 4)
        autograder("export", "sums")
    assert len(set(term.glob("backups/*")) - {old}) in (backups.NEWEST, backups.NEWEST + 1)
    assert old.exists()


def test_our_damaged_copy_is_mended_from_the_original_or_else_is_not_the_students_fault(
    term, autograder
):
    for student, number in [("bo", 1), ("ann", 1)]:
        (term / f"attempts/sums/{student}/{number}/files/sums.ipynb").write_text('{"cells": [')
    shutil.rmtree(term / "results/sums/judged")
    results = autograder("grade", "sums", "--json", "--jobs", 1, expect=1).results
    assert results["bo"]["score"] == 5
    assert results["ann"]["score"] is None and "not your fault" in results["ann"]["reason"]


def test_a_damaged_record_holds_only_its_student(term, autograder):
    (term / "attempts/sums/ann/1/attempt.json").write_text('{"num')
    results = autograder("grade", "sums", "--json", expect=1).results
    assert [result["status"] for result in results.values()] == ["held", "graded", "graded"]
    assert "attempts/sums/ann/1/attempt.json" in results["ann"]["reason"]


def test_work_without_a_result_is_not_graded_yet_rather_than_not_submitted(term, autograder):
    shutil.rmtree(term / "submitted")
    shutil.rmtree(term / "results/sums/judged/bo")
    assert "bo,,,,not graded," in autograder("export", "sums", "--output", "-", expect=1).out
    printed = autograder("export", "sums", "--to", "brightspace", "--out-of", 7, expect=1)
    assert "Left out bo: It is not graded yet" in printed.err


def test_a_lost_result_never_passes_a_mark_to_an_answer_that_no_one_read(term, tiny, autograder):
    configure(term, "c.Policy.attempt = 'latest'")
    autograder("grade", "sums", "--jobs", 1)
    mark_by_hand(term, "cy", 2, "Seen again.")
    assert totals(autograder)["cy"] == "9.0"
    shutil.rmtree(term / "results")
    Work(tiny.assignment, why="A third answer.").submit(term, "cy")
    autograder("grade", "sums", "--jobs", 1)
    cy = exported(autograder)["cy"]
    assert (cy["total"], cy["written_unmarked"]) == ("", "1")
