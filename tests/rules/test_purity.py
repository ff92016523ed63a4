"""An import contract keeps files from the rules. It cannot see a clock or a built-in."""

import re

from tests.support import ROOT

IMPURE = re.compile(r"\.(now|utcnow|today)\(|\bopen\(|\.astimezone\(\)")


def test_the_rules_ask_no_clock_and_open_no_file():
    sources = {path.name: path.read_text() for path in ROOT.glob("autograder/rules/*.py")}
    assert "standing.py" in sources
    assert [name for name, text in sources.items() if IMPURE.search(text)] == []
