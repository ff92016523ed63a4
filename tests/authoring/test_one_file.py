"""The one-file notebook: what `release` writes, and what its first cell does for a student."""

import json
import os
import random
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import nbgrader
import pytest

from autograder.authoring import set_up_script
from autograder.authoring.one_file import NeedsTheZip
from autograder.authoring.release import one_file, released_files
from autograder.authoring.secret_search import leaks
from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.loading.source import load_assignment
from tests.hand_written import make_hand_written_course
from tests.support import (
    cell,
    configure,
    make_tiny_course,
    released,
    run,
    slow,
    tiny_cells,
    tree,
    write_notebook,
)

SECRET = "return total(numbers) / len(numbers)"


def sums(course):
    return load_assignment(Course.at(course), "sums")


def first_cell(course):
    return nbformat.reads(one_file(sums(course)).decode(), as_version=4).cells[0].source


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def in_python(home, *cells, env=None):
    """Run the cells in a new Python, as after a restart."""
    done = subprocess.run(
        [sys.executable, "-"],
        input="\n".join(cells),
        cwd=home,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | (env or {}),
        capture_output=True,
        text=True,
    )
    assert not done.stderr
    return done.stdout


def test_release_writes_the_handout_under_one_collapsed_cell(course, autograder):
    configure(course, "c.Release.own_numbers = True")  # which gives a note to print
    said = autograder("release").out
    assert "release/sums.ipynb or release/sums.zip" in said and "Own numbers are on" in said
    content = (course / "release/sums.ipynb").read_bytes()
    nbformat.validate(notebook := json.loads(content))
    first, *rest = notebook["cells"]
    assert rest == json.loads((course / "release/sums/sums.ipynb").read_bytes())["cells"]
    assert first["metadata"]["jupyter"] == {"source_hidden": True}
    assert first["metadata"]["cellView"] == "form" and first["source"][0].startswith("# @title")
    assert content == one_file(sums(course))


def test_it_unpacks_the_zips_files_and_a_second_run_changes_nothing(course, home):
    (course / "source/sums/data").mkdir()
    (course / "source/sums/data/größe.csv").write_text("1,2")
    (home / "mine.py").write_text("name = 'mine'")
    code = first_cell(course)
    use = "import autograder, mine; print(open('data/größe.csv').read(), autograder.__file__)"
    said = in_python(home, code, code, use, "print([n for n in dir() if n[0] != '_'])")
    assert said.count("Unpacked") == said.count("already") == 1 and said.count("Ready.") == 2
    assert f"1,2 {home}/sums-files/autograder/__init__.py\n['autograder', 'mine']" in said
    folder = home / "sums-files"
    unpacked = {path.relative_to(folder).as_posix(): data for path, data in tree(folder).items()}
    assert unpacked == {n: c for n, c in released_files(sums(course)).items() if n != "sums.ipynb"}


def test_it_mends_what_is_lost_or_changed_and_loses_no_edit(course, home):
    for name in ("helper.py", "yours.py", "lost.csv"):
        (course / "source/sums" / name).write_text("given = 1")
    configure(course, "c.Autograde.exclude_overwriting = {'sums': ['yours.py']}")
    code, folder = first_cell(course), home / "sums-files"
    assert "You may edit yours.py" in in_python(home, code)
    (folder / "lost.csv").unlink()
    (folder / "helper.py").write_text("given = 2")
    (folder / "yours.py").write_text("given = 3")
    assert "Restored helper.py." in in_python(home, code)
    assert (folder / "lost.csv").read_text() == (folder / "helper.py").read_text() == "given = 1"
    assert (folder / "yours.py").read_text() == "given = 3"
    assert list(tree(folder / "replaced").values()) == [b"given = 2"]

    wipe = f"import shutil; shutil.rmtree({str(folder)!r})"
    assert in_python(home, code, wipe, code, "import helper; print(helper.given)").endswith("1\n")


def test_it_works_elsewhere_if_its_folder_cannot_be_made(course, home, tmp_path):
    (home / "sums-files").write_text("a file of the student's")
    code = first_cell(course)
    said = in_python(home, code, code, env={"TMPDIR": str(tmp_path)})
    assert said.count("so it is a temporary one") == 1 and said.count("Ready.") == 2
    assert list(tree(home).values()) == [b"a file of the student's"]


def test_only_what_is_missing_goes_to_pip_and_its_failure_is_explained(course, home):
    wanted = ["jupyterlab>=99", "numpy>=99  # too new", "absent>=1", "old; python_version<'3'"]
    (course / "source/sums/requirements.txt").write_text("\ufeff" + "\r\n".join(wanted))
    (home / "stand-in").mkdir()
    (home / "stand-in/pip.py").write_text("import sys; sys.exit(f'offline: {sys.argv[-2:]}')")
    said = in_python(home, first_cell(course), env={"PYTHONPATH": str(home / "stand-in")})
    assert "Installing absent>=1." in said and "offline: ['--no-input', 'absent>=1']" in said
    assert "this notebook asks for numpy>=99" in said
    assert "Ready" not in said and "jupyterlab" not in said


@pytest.mark.parametrize("uv", [None, "/bin/uv"])
def test_without_pip_it_installs_with_uv_or_names_the_cause(monkeypatch, capsys, uv):
    commands = []

    def fake_run(command, **_):
        commands.append(command)
        return subprocess.CompletedProcess(command, "uv" not in command[0], "", "No module pip")

    monkeypatch.setitem(sys.modules, "pip", None)
    monkeypatch.delenv("UV", raising=False)
    monkeypatch.setattr(shutil, "which", lambda _: uv)
    monkeypatch.setattr(subprocess, "run", fake_run)
    monkeypatch.setattr(set_up_script, "is_missing", lambda _: not commands)

    assert set_up_script.install_missing(["absent>=1"]) == bool(uv)

    said = capsys.readouterr().out
    assert "connection" not in said
    if uv:
        assert commands == [[uv, "pip", "install", "--python", sys.executable, "absent>=1"]]
    else:
        assert not commands and "has no pip" in said and '"absent>=1"' in said


def test_past_the_size_release_says_to_use_the_zip_and_removes_the_old_file(course):
    assert course / "release/sums.ipynb" in released(course).to_hand_out
    (course / "source/sums/big.bin").write_bytes(random.Random(0).randbytes(2 * 1024 * 1024))
    again = released(course)
    assert again.to_hand_out == [course / "release/sums.zip"]
    assert again.notes[0].startswith("Use the zip.") and "the limit is 2 MB" in again.notes[0]
    assert not (course / "release/sums.ipynb").exists()
    assert "sums/big.bin" in zipfile.ZipFile(course / "release/sums.zip").namelist()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("more.ipynb", None, "it has 2 notebooks"),
        ("a plot.png", "", "its text shows the file a plot.png"),
        ("requirements.txt", "-r more.txt", "`-r more.txt` in its requirements.txt"),
    ],
)
def test_some_assignments_need_the_zip(course, name, content, reason):
    make_tiny_course(course, cells=[cell("see", "![](./a%20plot.png)", "markdown"), *tiny_cells()])
    if content is None:
        write_notebook(course / "source/sums" / name, tiny_cells())
    else:
        (course / "source/sums" / name).write_text(content)
    with pytest.raises(NeedsTheZip, match=reason):
        one_file(sums(course))


def test_a_plain_notebook_with_no_other_file_needs_no_first_cell(course):
    make_hand_written_course(
        course, cells=[tiny_cells()[3], cell("test", "assert total", points=1)]
    )
    assert one_file(sums(course)) == released_files(sums(course))["sums.ipynb"]


def test_secrets_are_found_inside_the_packed_files(course):
    (course / "source/sums/notes.txt").write_text(SECRET)
    (course / "source/sums/old.zip").write_bytes(zipped({"key.py": SECRET.encode() + b" " * 99}))
    content = one_file(sums(course))
    assert SECRET.encode() not in content
    assert sorted(leaks({SECRET: "reference"}, {"sums.ipynb": content})) == [
        f"{name} holds a line of a reference: {SECRET}" for name in ("notes.txt", "old.zip/key.py")
    ]


def test_release_says_when_an_assignment_has_no_own_numbers(course):
    assert released(course).notes == []
    configure(course, "c.Release.own_numbers = True")
    assert "Own numbers are on, but sums has none" in released(course).notes[0]


@slow
def test_nbgraders_sample_runs_alone_and_its_commands_pass_the_file_by(course, home, autograder):
    sample = Path(nbgrader.__file__).parent / "docs/source/user_guide/source/ps1/problem2.ipynb"
    (course / "source/essay").mkdir()
    shutil.copy(sample, course / "source/essay")
    (course / "source/essay/words.txt").write_text("given")
    configure(course, f"c.Exchange.root = '{home}'")
    autograder("release")
    content = (course / "release/essay.ipynb").read_bytes()
    nbformat.validate(notebook := json.loads(content))
    code = "".join(notebook["cells"][0]["source"])
    assert in_python(home, code, "print(open('words.txt').read())").endswith("given\n")

    run("nbgrader", "generate_assignment", "sums", "--force", cwd=course)
    run("nbgrader", "release_assignment", "sums", cwd=course)
    assert {path.name for path in (home / "tiny/outbound").iterdir()} == {"sums"}
    (course / "submitted/ann/sums").mkdir(parents=True)
    shutil.copy(course / "release/sums.ipynb", course / "submitted/ann/sums")
    run("nbgrader", "autograde", "sums", cwd=course)
    assert "_assignment" not in (course / "autograded/ann/sums/sums.ipynb").read_text()
