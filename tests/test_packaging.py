"""The package and a release, each in a clean environment away from the checkout."""

import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, run, slow

PINNED = ["--quiet", "--constraint", ROOT / "constraints.txt"]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment_with(folder, *requirements):
    call(sys.executable, "-m", "venv", "env", cwd=folder)
    call(folder / "env/bin/pip", "install", *PINNED, *requirements, cwd=folder)
    return folder / "env/bin"


@slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_runs_the_demo(tmp_path, way):
    package = f"git+file://{ROOT}"
    if way == "wheel":
        run("pip", "wheel", "--quiet", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    scripts = environment_with(tmp_path, package)
    assert "19 graded" in call(scripts / "autograder", "demo", "course", cwd=tmp_path)


@slow
def test_a_student_needs_only_the_zip(tmp_path, autograder, monkeypatch):
    autograder("init", tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    autograder("release")
    for archive in (tmp_path / "course/release").glob("*.zip"):
        home = tmp_path / archive.stem
        zipfile.ZipFile(archive).extractall(tmp_path)
        scripts = environment_with(home, "-r", "requirements.txt")
        execute = ["-m", "nbconvert", "--to", "markdown", "--execute", "--stdout"]
        page = call("env", f"PATH={scripts}", "python", *execute, f"{home.name}.ipynb", cwd=home)
        assert "are ready to hand in" in page
