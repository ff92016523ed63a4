"""Each lesson's one file, alone in an empty folder, with the libraries that Colab ships."""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from PIL import Image

from autograder.authoring.release import one_file
from autograder.course.settings import Course
from autograder.loading.synthetic import model_of
from autograder.notebook.handout import Role
from tests.support import ROOT, slow

pytestmark = [slow, pytest.mark.lengthy]
WIDGET = "application/vnd.jupyter.widget-view+json"
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def colabs_python():
    """Python 3.13 if this machine has it, and otherwise the one that runs the tests."""
    found = [shutil.which("python3.13"), *Path.home().glob(".pyenv/versions/3.13*/bin/python")]
    works = (
        p for p in found if p and not subprocess.run([p, "-V"], capture_output=True).returncode
    )
    return next(works, sys.executable)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    home = tmp_path_factory.mktemp("colab")
    subprocess.run([colabs_python(), "-m", "venv", home], check=True, env=CLEAN)
    pins = Path(__file__).with_name("colab-requirements.txt")
    install = [home / "bin/pip", "install", "--quiet", "--no-compile", "-r", pins]
    subprocess.run(install, check=True, env=CLEAN)
    (home / "kernels/python3").mkdir(parents=True)
    command = [str(home / "bin/python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "Colab's versions", "language": "python"}
    (home / "kernels/python3/kernel.json").write_text(json.dumps(spec))
    return home


def run_all(colab, notebook, folder):
    """What each output says. An error in any cell fails the test."""
    folder.mkdir()
    specs = KernelSpecManager(kernel_dirs=[str(colab / "kernels")])
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
    client = NotebookClient(notebook, kernel, timeout=300, resources={"metadata": {"path": folder}})
    client.execute(env=CLEAN, cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    for picture in filter(None, (output.get("data", {}).get("image/png") for output in outputs)):
        # A dark theme would show through a clear background, and hide the black labels.
        drawn = Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGBA")
        assert drawn.getchannel("A").getextrema() == (255, 255)
    return [output.get("text") or output.data.get("text/plain", "") for output in outputs]


@pytest.mark.parametrize("name", Course.at(ROOT).assignments)
def test_it_runs_blank_and_solved_and_the_saved_file_earns_full_marks(
    colab, name, request, tmp_path
):
    grader = request.getfixturevalue(name)
    content = one_file(grader.assignment).decode()
    pip = [colab / "bin/pip", "uninstall", "--quiet", "--yes", "z3-solver"]
    subprocess.run(pip, check=True, env=CLEAN, capture_output=True)

    blank = nbformat.reads(content, as_version=4)
    said = run_all(colab, blank, tmp_path / "blank")
    set_up = "".join(output.text for output in blank.cells[0].outputs)
    has_proofs = (ROOT / "source" / name / f"{name}_proofs.py").exists()
    assert set_up.count("Installing") == set_up.count("Installing z3-solver>=") == has_proofs
    assert "Ready." in set_up and "You have" not in set_up
    assert any(text.startswith("○ 0 of") for text in said)
    assert not [text for text in said if text.startswith("✗")]
    shown = [output.get("data", {}) for cell in blank.cells for output in cell.get("outputs", [])]
    assert sum(WIDGET in data for data in shown) == 2 * (name == "patients")
    result = grader.grade("blank", {f"{name}.ipynb": nbformat.writes(blank).encode()}).result
    assert (result.score, result.repairs) == (0, [])

    solved = nbformat.reads(content, as_version=4)
    for cell, slot in zip(solved.cells[1:], grader.assignment.handouts[0].slots, strict=True):
        if slot.role in (Role.ANSWER, Role.WRITTEN):
            cell.source = model_of(slot)
    said = run_all(colab, solved, tmp_path / "solved")
    assert not [text for text in said if text.startswith(("✗", "○")) or "Installing" in text]
    assert any(text.startswith(("✓", "●")) and " exercises are " in text for text in said)
    result = grader.grade("solved", {f"{name}.ipynb": nbformat.writes(solved).encode()}).result
    assert (result.score, result.repairs, result.flags) == (grader.assignment.max_score, [], [])
