"""Runs every part of the benchmark, or those named: `make bench ONLY="digits growth"`."""

import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.grading.local import all_cores

from .authoring import authoring
from .copying import similar
from .grading import Row, side_by_side, unlisted_mistakes
from .growth import growth
from .idle import idle
from .rush import rush

PARTS: dict[str, Callable[[Path], Iterator[Row]]] = {
    "digits": lambda scratch: side_by_side(scratch, "digits"),
    "unlisted": lambda scratch: unlisted_mistakes(scratch, "digits"),
    "penguins": lambda scratch: side_by_side(scratch, "penguins"),
    "authoring": authoring,
    "growth": lambda scratch: growth(scratch, "digits"),
    "rush": lambda scratch: rush(scratch, "digits"),
    "idle": idle,
    "similar": lambda scratch: similar(scratch, "digits"),
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"There is no part {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
print(f"{all_cores()} cores, {platform.machine()}, Python {platform.python_version()}")
for part in sys.argv[1:] or PARTS:
    print(f"\n{part}", flush=True)
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        for what, figure in PARTS[part](Path(folder)):
            print(f"  {what:56}{figure:>10}", flush=True)
