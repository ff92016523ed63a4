"""Runs every part of the benchmark, or those named: `make bench ONLY="digits growth"`."""

import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from autograder.grading.local import all_cores

from .copying import similar
from .desk import desk_pages
from .grading import Row, growth, own_numbers, side_by_side
from .idle import idle
from .overhead import profile
from .regrades import after_an_edit, cold_start, one_more_attempt, the_writer
from .rush import rush

PARTS: dict[str, Callable[[Path], Iterator[Row]]] = {
    "digits": lambda scratch: side_by_side(scratch, "digits"),
    "cold": cold_start,
    "edits": lambda scratch: chain(after_an_edit(scratch), one_more_attempt(scratch)),
    "profile": lambda scratch: profile(scratch, "digits"),
    "own": lambda scratch: own_numbers(scratch, "digits"),
    "growth": lambda scratch: chain(
        growth(scratch, "digits"),
        desk_pages(scratch / "growth", "digits"),
        the_writer(scratch / "growth", "digits"),
    ),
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
        for what, figure, target in PARTS[part](Path(folder)):
            print(f"  {what:48}{figure:>10}   {target}", flush=True)
