"""A term through the desk's pages alone, by keyboard, from a roster to the totals."""

import csv
import re
import zipfile
from pathlib import Path

import openpyxl

from autograder.course.settings import Course
from autograder.desk.local import local_desk
from tests.browser.access import faults_on_a_desk_and_a_phone, tab_to
from tests.support import WRONG_TOTAL, Work, copy_assignment, slow

ROSTER = [["Class list"], [], ["Username", "First name", "Last name"]]
ROSTER += [["ann", "Ann", "A"], ["bo", "Bo", "B"], ["cy", "Cy", "C"], ["z7", "Zoë", "Z"]]
TIMES = "student,time\nann,2020-01-15 09:00\nbo,2020-01-17 09:00\n"


class Keyboard:
    def __init__(self, page):
        self.page, self.faults = page, []

    def go(self, control):
        tab_to(self.page, control)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        # A page that shows progress loads again at the end, and that would take the focus away.
        self.page.locator("[data-status]").wait_for(state="detached")
        self.page.wait_for_load_state()

    def follow(self, name):
        self.go(self.page.get_by_role("link", name=name).first)

    def press(self, name):
        self.go(self.page.get_by_role("button", name=name).first)

    def unfold(self, words):
        summary = self.page.locator("summary", has_text=words)
        tab_to(self.page, summary)
        if not summary.evaluate("summary => summary.parentElement.open"):
            self.page.keyboard.press("Enter")

    def fill(self, label, value):
        field = self.page.get_by_label(label).first
        tab_to(self.page, field)
        field.fill(value)

    def choose(self, label, *files):
        tab_to(self.page, self.page.get_by_label(label).first)
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Space")
        chooser.value.set_files(files)

    def download(self, name):
        tab_to(self.page, self.page.get_by_role("link", name=name))
        with self.page.expect_download() as taken:
            self.page.keyboard.press("Enter")
        return Path(taken.value.path())

    def look(self):
        self.faults += faults_on_a_desk_and_a_phone(self.page)


@slow
def test_from_a_roster_to_the_totals(course, tiny, page, expect, tmp_path):
    copy_assignment(course, "later")
    book = openpyxl.Workbook()
    for row in ROSTER:
        book.active.append(row)
    book.save(roster := tmp_path / "class.xlsx")
    (times := tmp_path / "times.csv").write_text(TIMES)

    def saved(name, **answers):
        Work(tiny.assignment, **answers).save(tmp_path / name)
        return tmp_path / name

    def wait_for(words):
        expect(page.get_by_text(words).first).to_be_visible()

    you = Keyboard(page)
    with local_desk(Course.at(course), 0) as address:
        page.goto(address)
        you.look()
        you.follow("Drop in the roster")
        you.choose("roster", roster)
        you.press("See what changes")
        wait_for("4 would be added")
        you.look()
        you.press("Save the roster")

        you.follow("Settings")
        page.get_by_label("Time zone").select_option("Europe/Paris")
        you.press("Save the time zone")
        you.fill(re.compile("^sums$", re.I), "2020-01-15T23:59")
        you.fill(re.compile("later", re.I), "2020-02-15T23:59")
        you.press("Save the deadlines")
        you.fill("Penalty per day", "lots")
        you.fill("Minutes of grace", "5")
        you.press("Save the rules")
        expect(page.get_by_label("Penalty per day")).to_be_focused()
        expect(page.get_by_label("Minutes of grace")).to_have_value("5")
        you.look()
        you.fill("Penalty per day", "10")
        you.press("Save the rules")

        you.follow("Overview")
        you.follow("Drop in work")
        work = saved("ann.ipynb"), saved("bo.ipynb", total=WRONG_TOTAL)
        you.choose("Drop work here", *work, saved("sums (1).ipynb", why="Skew."), times)
        you.press("Grade them")
        wait_for("To mark (2)")
        you.follow("Overview")
        you.follow("Say whose")
        you.look()
        you.fill("The student of", "zoe z")
        you.press("Give")
        wait_for("To mark (3)")
        you.follow("Zoë Z")
        you.unfold("Set the hand-in time")
        you.fill("Handed in", "2020-01-15T20:00")
        you.press("Set the time")

        you.follow("Overview")
        you.follow("Mark answers")
        if not page.locator("#answer").count():
            you.go(page.locator("a[href*='/question?']").first)
        for _ in range(2):  # Ann's and Bo's answers are the same, and are marked together.
            page.locator("#answer:focus").wait_for()
            page.keyboard.press("a")
            with page.expect_response("**/question?*"):
                page.keyboard.press("Enter")
            page.locator("#place:not([aria-busy])").wait_for()
        wait_for("Every answer to this question is marked")
        you.follow("Export")
        with zipfile.ZipFile(you.download("Download all feedback")) as feedback:
            assert len(feedback.namelist()) == 3

        you.follow("Overview")
        you.follow("Drop in work")
        you.choose("Drop work here", saved("ann.ipynb", why=""), saved("bo.ipynb", why=""))
        you.press("Grade them")
        wait_for("2 marks wait for a hand-in time")
        you.press("Count it without times")
        you.follow("Overview")
        wait_for("Nothing waits for you")

        you.follow("Gradebook")
        you.unfold("Weights")
        you.fill(re.compile("^later", re.I), "")
        you.fill(re.compile("^sums$", re.I), "3")
        you.press("Save")
        wait_for("1 total would fall")
        you.look()
        you.press("Save the rules")
        totals = you.download("Download CSV").read_text("utf-8-sig").splitlines()

    percents = {row["student"]: float(row["percent"]) for row in csv.DictReader(totals)}
    # Bo has 8 of 10 less two late days in sums, which weighs 3, and 7 of 10 in the other.
    assert percents == {"ann": 92.5, "bo": 65.5, "cy": 0, "z7": 75}
    assert you.faults == []
