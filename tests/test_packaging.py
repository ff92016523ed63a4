"""The package and a release, each in a clean environment away from the checkout."""

import io
import subprocess
import sys
import zipfile

import nbformat
import pytest

from autograder.authoring.release import release_zip
from autograder.course.settings import Course
from autograder.loading.source import load_assignment
from tests.support import ROOT, run, slow

pytestmark = [slow, pytest.mark.lengthy]
COURSE = Course.at(ROOT)
# Most of an install's time would go into compiling modules that are never imported.
INSTALL = ["install", "--quiet", "--no-compile", "--constraint", ROOT / "constraints.txt"]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment_with(folder, *requirements):
    call(sys.executable, "-m", "venv", "env", cwd=folder)
    call(folder / "env/bin/pip", *INSTALL, *requirements, cwd=folder)
    return folder / "env/bin"


def test_the_package_runs_the_demo_when_installed_from_a_wheel_or_from_git(tmp_path):
    load_assignment(COURSE, "factory")  # which makes this checkout's secret
    assert (ROOT / "solutions/factory/sealed.key").is_file()
    run("pip", "wheel", "--quiet", "--no-deps", ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as packed:
        assert not [name for name in packed.namelist() if name.endswith(".key")]
    scripts = environment_with(tmp_path, wheel)
    assert "9 graded" in call(scripts / "autograder", "demo", "from-wheel", cwd=tmp_path)

    call(scripts / "pip", "uninstall", "--yes", "baselines-autograder", cwd=tmp_path)
    assert not (scripts / "autograder").exists()
    call(scripts / "pip", *INSTALL, f"git+file://{ROOT}", cwd=tmp_path)
    assert "9 graded" in call(scripts / "autograder", "demo", "from-git", cwd=tmp_path)


@pytest.fixture(scope="module")
def common_environment(tmp_path_factory):
    """Install only what every lesson asks for."""
    files = [ROOT / "source" / name / "requirements.txt" for name in COURSE.assignments]
    common = set.intersection(*(set(file.read_text().splitlines()) for file in files))
    return environment_with(tmp_path_factory.mktemp("student"), *sorted(common))


@pytest.fixture
def scripts(common_environment):
    """Remove what a test installs, so that no lesson can lean on another's requirements."""

    def installed():
        return set(call(common_environment / "pip", "freeze", cwd=common_environment).splitlines())

    before = installed()
    yield common_environment
    if added := installed() - before:
        call(common_environment / "pip", "uninstall", "--yes", *added, cwd=common_environment)


@pytest.mark.parametrize("name", COURSE.assignments)
def test_a_student_needs_only_the_zip_and_run_all_on_it_is_calm(name, scripts, tmp_path):
    assignment, home = load_assignment(COURSE, name), tmp_path / name
    zipfile.ZipFile(io.BytesIO(release_zip(assignment))).extractall(tmp_path)
    call(scripts / "pip", *INSTALL, "-r", "requirements.txt", cwd=home)
    execute = ["-m", "nbconvert", "--to", "notebook", "--execute", "--stdout", f"{name}.ipynb"]
    notebook = nbformat.reads(call("env", f"PATH={scripts}", "python", *execute, cwd=home), 4)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    said = [output.get("data", {}).get("text/plain", "") for output in outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert sum("not answered yet" in text.lower() for text in said) > len(assignment.exercises)
    assert any(" exercises are " in text for text in said)
