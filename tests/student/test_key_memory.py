"""The last cell does not say ready when the typed answers belong to another key."""

import pytest

from autograder.student import selfchecks
from autograder.student.key_memory import MEMORY, earlier_key


@pytest.fixture
def run_all(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(key, share, term="spring"):
        names, notes = {"STUDENT": key, "NUMBERS_TERM": term, "share": share}, []
        monkeypatch.setattr(selfchecks, "notebook_names", lambda: names)
        monkeypatch.setattr(selfchecks, "display", notes.append)
        check = selfchecks.SelfChecks()
        check.exercise("rain", "Rain", form_only=["share"])(lambda share: None)
        check("rain")
        check.progress()
        return notes[-1]

    return run


def test_a_blank_key_is_not_ready(run_all):
    assert run_all("...", 0.5).headline == "Not ready to hand in: your key is blank"
    assert run_all("...", 0.5, term=None).state == "form"


def test_a_changed_key_is_not_ready_until_it_or_the_answers_change(run_all):
    assert run_all("ann", 0.5).state == "form"
    for _ in range(2):
        note = run_all("ann@x.edu", 0.5)
        assert note.state == "failed" and "`ann`" in note.lines[0]
    assert run_all(" Ann", 0.5).state == "form"
    assert run_all("ann@x.edu", 0.6).state == "form"
    assert run_all("ann", 0.6).state == "failed"


def test_a_key_that_was_changed_before_further_answers_is_no_problem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert earlier_key("rain", "an", {"same_for_all": 1}) is None
    assert earlier_key("rain", "ann", {}) is None
    assert earlier_key("rain", "ann", {"same_for_all": 1}) == "an"
    assert earlier_key("rain", "ann", {"same_for_all": 1, "share": 0.5}) is None


@pytest.mark.parametrize("content", [None, "{", "[]"])
def test_a_memory_that_cannot_be_used_is_passed_over(run_all, content):
    MEMORY.mkdir() if content is None else MEMORY.write_text(content)
    assert run_all("ann", 0.5).state == "form"
