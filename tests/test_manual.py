"""The manual's examples, read out of its pages. tests/authoring runs those that are exercises."""

import ast
import csv
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import requests
import typer

from autograder import cli
from autograder.course.protection import Protection
from autograder.course.release_settings import Release, ReleaseSettings
from autograder.course.settings import CONFIG, Course
from autograder.course.starter import make_course
from autograder.grading.times import read_time_table
from autograder.limits import Limits
from autograder.lti.settings import Settings
from autograder.records.policy import check_policy
from autograder.records.roster import Student, read_roster
from autograder.records.term_rules import PolicySettings
from autograder.rules.notices import Wait
from autograder.rules.policy import Policy
from tests.manual import FENCE, PAGES, blocks
from tests.support import ROOT, configure, run, slow

COURSE, LMS = "docs/run-a-course.md", "docs/send-marks-to-an-lms.md"
SECTIONS = {
    "Protection": Protection,
    "Policy": PolicySettings,
    "Release": ReleaseSettings,
    "Limits": Limits,
    "Service": Settings,
}
COMMAND = typer.main.get_command(cli.app)


def prose(page):
    return FENCE.sub("", PAGES[page])


def spans(text):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", text)]


def shell_commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(part, comments=True) for line in lines for part in line.split("&&")]


def table(page, heading):
    """The cells of each row, by the name in its first column."""
    lines = PAGES[page].partition(f"\n| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    assert lines, f"{page} has no table headed {heading}"
    rows = [line.strip("| ").split(" | ") for line in lines]
    return {row[0].strip("`"): row[1:] for row in rows}


def command_lines():
    for page in PAGES:
        yield from ((page, words, True) for words in shell_commands(page))
        for span in spans(prose(page)):
            if span.startswith("autograder "):
                yield page, shlex.split(re.sub(r"[\[\]]|\.\.\.", "", span)), False


@pytest.mark.parametrize(
    ("words", "is_whole"),
    [
        pytest.param(words[1:], is_whole, id=f"{page}: {' '.join(words)}")
        for page, words, is_whole in command_lines()
        if words[:1] == ["autograder"]
    ],
)
def test_a_command_line_parses(words, is_whole):
    name, *arguments = words
    try:
        COMMAND.commands[name].make_context(name, arguments)
    except Exception as error:
        # A sentence may name a command without its assignment, as in "run `autograder grade`".
        if is_whole or type(error).__name__ != "MissingParameter":
            raise


def test_the_reference_lists_every_command_and_every_option_of_grade():
    assert {line.split()[1] for line in table(COURSE, "Command")} == {*COMMAND.commands}
    options = {name for option in COMMAND.commands["grade"].params for name in option.opts}
    listed = {line.split()[0] for line in table(COURSE, "Option")}
    assert listed == {name for name in options if name.startswith("--")}


def test_the_manual_names_every_option_and_every_setting():
    text = "\n".join(text for page, text in PAGES.items() if page.startswith("docs/"))
    options = {
        name
        for command in COMMAND.commands.values()
        for option in command.params
        for name in option.opts
        if name.startswith("--")
    }
    assert options - set(re.findall(r"--[\w-]+", text)) == set()
    settings = {name for form in SECTIONS.values() for name in form.__annotations__}
    assert settings - set(re.findall(r"(?:\bc\.\w+\.|`(?!c\.))(\w+)", text)) == set()


def test_the_reference_gives_every_limit_with_its_default():
    rows = table("docs/run-code-safely.md", "Name")
    assert {name: float(row[0]) for name, row in rows.items()} == vars(Limits())


def test_the_reference_lists_every_reason_for_a_total_to_wait():
    assert table(COURSE, "Kind").keys() == {kind.value for kind in Wait}


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    make_course(folder := tmp_path_factory.mktemp("starter"))
    return folder


@pytest.fixture
def configured(starter):
    """The course that `init` makes, with more lines in its config, after all of them are read."""

    def read(*lines):
        (starter / CONFIG).write_text((ROOT / CONFIG).read_text())
        configure(starter, *lines)
        course = Course.at(starter)
        for name, form in SECTIONS.items():
            course.section(name, form)
        check_policy(course)
        Settings.of(course)
        Release.of(course, "digits")
        return course

    return read


def settings_examples():
    for page in PAGES:
        for code in blocks(page, "python") + spans(prose(page)):
            if re.search(r"^(c\.\w+\.\w+ = |use_engine\(c\)$)", code, re.MULTILINE):
                yield pytest.param(code, id=f"{page}: {code.splitlines()[0]}")


@pytest.mark.parametrize("code", list(settings_examples()))
def test_an_example_of_a_setting_is_accepted(configured, code):
    assert set(re.findall(r"^c\.(\w+)\.", code, re.MULTILINE)) <= SECTIONS.keys()
    configured(code)


def test_the_example_of_omit_names_exercises_that_exist(configured):
    course = configured(blocks("docs/hand-out-and-collect.md", "python")[0])
    omitted = set(Release.of(course, "digits").omitted)
    marked = (cell["metadata"].get("nbgrader", {}) for cell in course.cells("digits"))
    assert omitted and omitted <= {cell["grade_id"] for cell in marked if cell.get("solution")}


def test_every_setting_that_a_page_names_exists():
    named = re.findall(rf"\bc\.({'|'.join(SECTIONS)})\.(\w+)", "\n".join(PAGES.values()))
    assert named
    assert [pair for pair in named if pair[1] not in SECTIONS[pair[0]].__annotations__] == []


def test_the_table_of_policies_has_every_setting_with_examples_that_work(configured):
    rows = table(COURSE, "`c.Policy.`")
    assert rows.keys() == PolicySettings.__annotations__.keys()
    zone = f"c.Policy.timezone = {spans(rows['timezone'][0])[0]}"
    for name, (examples, default) in rows.items():
        assert spans(examples), name
        for example in spans(examples):
            configured(zone, f"c.Policy.{name} = {example}")
        if default.startswith("`"):
            assert ast.literal_eval(spans(default)[0]) == getattr(Policy(), name), name


def test_the_table_of_the_service_has_every_setting_with_its_default(configured):
    rows, defaults = table(LMS, "`c.Service.`"), Settings.of(configured())
    assert {name for names in rows for name in spans(f"`{names}`")} == vars(defaults).keys()
    for names, (default, _) in rows.items():
        if values := spans(default) or re.findall(r"^\d+$", default):
            assert values == [str(getattr(defaults, name)) for name in spans(f"`{names}`")]


def test_the_csv_examples_are_read(configured, tmp_path):
    roster, times = (block for page in PAGES for block in blocks(page, "csv"))
    (path := tmp_path / "example.csv").write_text(roster)
    assert read_roster(path) == {"s01": Student("s01", email="s01@example.edu", lms_user_id="4021")}
    path.write_text(times)
    rows = read_time_table(path, configured("c.Policy.timezone = 'UTC'"))
    assert [(row.names, row.time) for row in rows] == [(["s01"], "2027-01-16T09:30:00+00:00")]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]+`", "", prose(page)))
    for target in (target for target in targets if "://" not in target):
        file, _, anchor = target.partition("#")
        yield (os.path.normpath(Path(page).parent / file) if file else page), anchor


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert (ROOT / target).exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_every_page_that_the_code_names_exists():
    files = [path for name in ("autograder", "bench") for path in (ROOT / name).rglob("*.py")]
    named = {page for path in files for page in re.findall(r"docs/[\w/-]+\.md", path.read_text())}
    assert named and named <= PAGES.keys()


def test_the_readme_links_to_every_page():
    assert PAGES.keys() - {target for target, _ in links("README.md")} == {"README.md"}


def open_the_desk(words, folder):
    """Return the desk's first page. It takes a free port, as the usual one may be in use."""
    command = [Path(sys.executable).with_name(words[0]), *words[1:], "--port", "0"]
    environment = os.environ | {"COLUMNS": "200", "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as desk:
        try:
            address, browser = desk.stdout.readline().split()[1], requests.Session()
            browser.trust_env = False
            return browser.get(address, timeout=60).text
        finally:
            desk.terminate()


def follow(commands, home):
    """Run a tutorial's commands, and return the folder in which they end."""
    folder = home
    for words in commands:
        words = [word.replace("~", str(home)) for word in words]
        if words[0] == "cd":
            folder = folder / words[1]
        elif words[:2] == ["autograder", "desk"]:
            assert "Drop in the roster" in open_the_desk(words, folder)
        elif words[0] == "autograder":
            run(*words, cwd=folder)
        else:
            subprocess.run(words, cwd=folder, check=True)
    return folder


@slow
def test_the_first_term_leads_to_a_grade_file(tmp_path):
    page = "docs/tutorials/run-a-first-term.md"
    commands = shell_commands(page)
    # tests/test_packaging.py covers installing.
    folder = follow(commands[commands.index(["pip", "install", "."]) + 1 :], tmp_path)

    promised = [span for span in spans(prose(page)) if re.fullmatch(r"\w+/[\w./-]*", span)]
    assert len(promised) >= 3
    assert [path for path in promised if not (folder / path).exists()] == []
    (row,) = csv.DictReader((folder / promised[-1]).read_text().splitlines())
    assert (row["student"], row["status"], float(row["total"])) == ("s01", "graded", 0)


@slow
def test_the_first_assignment_is_released(tmp_path):
    page = "docs/tutorials/write-a-first-assignment.md"
    make_course(folder := tmp_path / "course")
    start, *others = shell_commands(page)
    follow([start], folder)
    (folder / "solutions/rain/wet.py").write_text(*blocks(page, "python"))
    follow(others, folder)
    assert "The share of days with any rain." in (folder / "release/rain.ipynb").read_text()
