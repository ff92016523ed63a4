"""The marking sheet in a browser: what fits the window, and what the keys do."""

import json
from itertools import pairwise

import pytest

from autograder.desk.local import desk_app
from autograder.web.app import serving
from tests.support import ROOT, Work, cell, slow, standings, tiny_cells, write_notebook

SCHEME = "=== BEGIN MARK SCHEME ===\n- 1 point: One.\n- 2 points: Two.\n=== END MARK SCHEME ==="
IN_VIEW = [
    "#question",
    "#progress",
    "#answer",
    "#score",
    "#rubric",
    "#sheet-comment",
    ".btn[value=save]",
]


def lesson_questions():
    """Yield the prompt, the model answer and the points of each written question in the lessons."""
    for path in sorted(ROOT.glob("source/*/*.ipynb")):
        for above, own in pairwise(json.loads(path.read_bytes())["cells"]):
            settings = own["metadata"].get("nbgrader", {})
            if settings.get("grade") and settings.get("solution"):
                yield "".join(above["source"]), "".join(own["source"]), settings["points"]


@pytest.fixture
def sheets(request, page):
    """Call it once the class is graded. It returns the address of a sheet, less its cell."""
    page.set_viewport_size({"width": 1280, "height": 800})

    def start():
        server = serving(desk_app(request.getfixturevalue("background"), "t"), "127.0.0.1", 0)
        address = f"http://127.0.0.1:{server.__enter__()}"
        request.addfinalizer(lambda: server.__exit__(None, None, None))
        page.goto(f"{address}/?token=t")
        return f"{address}/assignments/sums/marking/question?notebook=sums&cell="

    return start


@slow
def test_the_lessons_questions_and_a_long_answer_fit_the_window(course, autograder, sheets, page):
    questions, source, handed = list(lesson_questions()), tiny_cells(), tiny_cells()
    assert len(questions) >= 6
    long = "A long answer goes on. " * 30 + "\n\n"
    for number, (prompt, model, points) in enumerate(questions):
        ask = cell(f"ask{number}", prompt, "markdown")
        source += [ask, cell(f"q{number}", model, "markdown", points, solution=True)]
        handed += [cell(f"q{number}", long * 12, "markdown", points, solution=True)]
    write_notebook(course / "source/sums/sums.ipynb", source)
    write_notebook(course / "submitted/ann/sums/sums.ipynb", handed)
    autograder("grade", "sums")
    address = sheets()
    for number in range(len(questions)):
        page.goto(f"{address}q{number}")
        assert page.evaluate("document.documentElement.scrollHeight") <= 800
        boxes = {part: page.locator(part).bounding_box() for part in IN_VIEW}
        for part, box in boxes.items():
            assert box["x"] >= 0 and box["x"] + box["width"] <= 1280, (number, part)
            assert box["y"] >= 0 and box["y"] + box["height"] <= 800, (number, part)
        last_item, pane = page.locator("#rubric label").last.bounding_box(), boxes["#rubric"]
        assert last_item["y"] + last_item["height"] <= pane["y"] + pane["height"], number
    page.keyboard.press("End")
    page.locator("#answer").evaluate(
        "pane => new Promise(done => pane.scrollTop ? done() : pane.onscroll = () => done())"
    )
    assert page.evaluate("scrollY") == 0


@slow
def test_keys_during_a_save_and_a_rubric_edit(course, tiny, autograder, sheets, page, expect):
    cells = [cell("ask", SCHEME, "markdown") if c["id"] == "ask" else c for c in tiny_cells()]
    write_notebook(course / "source/sums/sums.ipynb", cells)
    for student in ("ann", "bo"):
        Work(tiny.assignment, why=f"The answer of {student}.").submit(course, student)
    autograder("grade", "sums")
    page.goto(f"{sheets()}why&student=ann")
    page.keyboard.press("a")
    expect(page.locator("#score")).to_have_text("3 of 3")

    held = []
    page.route("**/question?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/question?*"):
        page.keyboard.press("Enter")
    page.keyboard.type("2cSo close, 1 more.")
    held[0].continue_()
    expect(page.locator("#answer")).to_contain_text("The answer of bo.")
    expect(page.locator("#sheet-comment")).to_have_value("So close, 1 more.")
    expect(page.locator("#score")).to_have_text("2 of 3")

    page.get_by_text("Change the rubric").click()
    page.get_by_label("Points of item 2").fill("1,5")
    page.get_by_role("button", name="Save and go on").click()
    expect(page.locator("#asked")).to_contain_text("1 mark would fall")
    page.get_by_role("button", name="Change the rubric").click()
    expect(page.locator("#answer")).to_contain_text("Every answer to this question is marked")
    marked = standings(course)
    assert [each.written for each in marked.values()] == [[2.5], [1.5]]
    assert list(marked["bo"].marks.comments.values()) == ["So close, 1 more."]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("2 marks changed")
    assert [each.written for each in standings(course).values()] == [[3], [2]]
