"""A page reloads itself when grading ends, unless that would lose what its user is doing."""

from pathlib import Path

import pytest

import autograder.web
from tests.support import slow

SCRIPT = (Path(autograder.web.__file__).parent / "static/page.js").read_text()
PAGE = f"""<p role="status" data-status="/status">Grading.</p>
<label for="work">Drop work here</label> <input type="file" id="work"><script>{SCRIPT}</script>"""
DONE = "That is done. Reload the page to see it."


@pytest.fixture
def end_grading(page):
    """Open a page that waits for grading. The next one that loads says "Reloaded"."""
    status, pages = {"waiting": True, "ahead": 0, "text": "Grading."}, iter([PAGE])
    page.route("**/status", lambda route: route.fulfill(json=status))
    page.route(
        "**/class",
        lambda route: route.fulfill(
            content_type="text/html", body=next(pages, '<p role="status">Reloaded</p>')
        ),
    )
    page.goto("http://127.0.0.1/class")
    return lambda: status.update(waiting=False)


@slow
@pytest.mark.parametrize("opener", ["label", "input"])
def test_an_open_file_chooser_keeps_the_page(page, expect, end_grading, opener):
    with page.expect_file_chooser() as chooser:
        page.locator(opener).click()
    end_grading()
    expect(page.get_by_role("status")).not_to_have_text("Grading.")
    assert page.get_by_role("status").inner_text() == DONE
    chooser.value.set_files({"name": "a.ipynb", "mimeType": "text/plain", "buffer": b"{}"})
    assert page.locator("input").input_value().endswith("a.ipynb")


@slow
def test_a_chooser_that_was_cancelled_does_not(page, expect, end_grading):
    with page.expect_file_chooser():
        page.locator("input").click()
    page.locator("input").dispatch_event("cancel")
    end_grading()
    expect(page.get_by_role("status")).to_have_text("Reloaded")
