"""The manual's pages, so that tests can run the examples in them."""

import re

from tests.support import ROOT

PATHS = [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")]
PATHS += sorted(ROOT.glob("docs/**/*.md"))
PAGES = {path.relative_to(ROOT).as_posix(): path.read_text() for path in PATHS}
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return [code for kind, code in FENCE.findall(PAGES[page]) if kind == language]


def examples_under(heading, language="python"):
    """The examples in one section of the reference for authors."""
    page = PAGES["docs/write-exercises.md"]
    section = page.partition(f"## {heading}\n")[2].partition("\n\n##")[0]
    return [code for kind, code in FENCE.findall(section) if kind == language]


def example_files(assignment):
    """The examples whose first line names a file of this assignment, by that file's path."""
    named = re.compile(rf"# (\w+/{assignment}/\S+)\n(.*)", re.DOTALL)
    found = (named.match(code) for page in PAGES for code in blocks(page, "python"))
    return dict(match.groups() for match in found if match)
