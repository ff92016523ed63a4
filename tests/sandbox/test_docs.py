from autograder.limits import Limits
from tests.support import ROOT


def test_the_docs_give_every_limit_with_its_default():
    page = (ROOT / "docs/protection.md").read_text()
    for name, default in vars(Limits()).items():
        assert f"| `{name}` | {default} |" in page
