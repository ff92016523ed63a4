"""As `autograder.cli.main` does, leave out a grammar that takes seconds to import."""

import sys

sys.modules.setdefault("rfc3987_syntax", None)
