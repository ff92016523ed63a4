"""A student's first minutes with the one file of `patients`, in JupyterLab."""

import json

import pytest

from autograder.authoring.release import one_file
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.loading.source import load_assignment
from tests.support import ROOT, slow

pytestmark = slow
FOUND = "def cases_found(y_true, y_pred, rare_label): return "
PANEL = "jupyterapp.shell.currentWidget"


class Notebook:
    """The notebook that is open in the tab. Cells are named by their nbgrader ids."""

    def __init__(self, page, content):
        self.page = page
        cells = json.loads(content)["cells"]
        self.ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]

    def cell(self, id):
        # JupyterLab draws only the cells near the screen.
        index = self.ids.index(id)
        self.page.evaluate(f"{PANEL}.content.scrollToItem({index}, 'center')")
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def output(self, id):
        return self.cell(id).locator(".jp-OutputArea")

    def run(self, id, typing=None):
        self.cell(id).locator(".cm-content").click()
        if typing:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.type(typing)
        self.page.keyboard.press("Shift+Enter")

    def run_all(self):
        self.page.get_by_role("menuitem", name="Run", exact=True).click()
        self.page.get_by_text("Run All Cells", exact=True).click()


@pytest.fixture
def notebook(page, jupyter, tmp_path):
    content = one_file(load_assignment(Course.at(ROOT), "patients"))
    write_whole(tmp_path / "patients/patients.ipynb", content)
    page.goto(f"{jupyter(tmp_path / 'patients')}/lab/tree/patients.ipynb")
    kernel = f"window.{PANEL.replace('.', '?.')}?.sessionContext?.session?.kernel"
    page.wait_for_function(f"() => {kernel}?.status === 'idle'")
    return Notebook(page, content)


def test_a_student_plays_with_the_lab_then_solves_an_exercise(page, notebook, expect):
    first = page.locator('.jp-Cell[data-windowed-list-index="0"]')
    expect(first.locator(".jp-InputPlaceholder")).to_contain_text("Set-up: run this cell first")
    notebook.run_all()
    # An error in any cell would have stopped the run before this one.
    expect(notebook.output("progress")).to_contain_text("0 of 11 exercises")

    lab = notebook.output("lab_biopsies")
    picture = lab.locator("img.widget-image")
    expect(picture).to_be_visible()
    before = pixels(picture)
    source = picture.get_attribute("src")
    lab.get_by_role("slider").drag_to(lab.locator(".widget-label"))
    expect(lab.locator(".widget-readout")).to_have_text("1")
    expect(picture).not_to_have_attribute("src", source)
    assert pixels(picture) != before

    note = notebook.output("found_check")
    expect(note).to_contain_text("not answered yet")
    hints = ["Two things must be true", "is an array of True and False"]
    for number, hint in enumerate(hints, start=1):
        expect(note.get_by_text(f"Hint {number + 1} of 2")).to_be_hidden()
        assert hint not in note.inner_text()
        note.get_by_text(f"Hint {number} of 2").click()
        expect(note).to_contain_text(hint, use_inner_text=True)

    notebook.run("found", FOUND + "np.sum(y_pred == rare_label)")
    notebook.run("found_check")
    expect(note).to_contain_text("The result is 4, but it should be 2.")

    notebook.run("found", FOUND + "np.sum(y_true[y_pred == rare_label] == rare_label)")
    notebook.run("found_check")
    expect(note).to_contain_text("passes the examples here")
    notebook.run("progress")
    expect(notebook.output("progress")).to_contain_text("1 of 11 exercises")


def pixels(picture):
    """The picture's pixels, since a new address alone would not show that it has changed."""
    return picture.evaluate(
        """async image => {
            await image.decode();
            const canvas = document.createElement("canvas");
            canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
            return canvas.toDataURL();
        }"""
    )
