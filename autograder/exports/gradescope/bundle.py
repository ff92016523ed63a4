"""Builds the zip that an instructor uploads to Gradescope."""

import json
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from autograder.course.contents import engine_files
from autograder.course.portable import portable_course
from autograder.course.settings import Course
from autograder.course.zips import zipped

from .results import UNFINISHED, held_results

DISTRIBUTION = "baselines-autograder"
ALSO_PINNED = ("scipy", "sqlalchemy", "nbconvert")
# Gradescope allows 768 MB, and ten minutes on half a core.
MEMORY_MB, SECONDS, DISK_MB = 300, 200, 128


def gradescope_zip(course: Course, assignment: str) -> bytes:
    limits = replace(
        course.limits,
        memory_mb=min(course.limits.memory_mb, MEMORY_MB),
        submission_seconds=min(course.limits.submission_seconds, SECONDS),
        disk_mb=min(course.limits.disk_mb, DISK_MB),
    )
    files = {f"course/{n}": c for n, c in portable_course(course, assignment, limits).items()}
    files |= {name: path.read_bytes() for name, path in engine_files().items()}
    for script in ("setup.sh", "run_autograder"):
        files[script] = Path(__file__).with_name(script).read_bytes()
    files["python-version"] = "{}.{}\n".format(*sys.version_info).encode()
    files["requirements.txt"] = _requirements(course, assignment).encode()
    files["unfinished.json"] = json.dumps(held_results(UNFINISHED)).encode()
    return zipped(files)


def _requirements(course: Course, assignment: str) -> str:
    """This machine's versions, so that Gradescope gives the marks that the audit saw."""
    lines = []
    for requirement in (*(metadata.requires(DISTRIBUTION) or []), *ALSO_PINNED):
        name = Requirement(requirement).name
        if "extra ==" not in requirement:
            try:
                lines.append(f"{name}=={metadata.version(name)}")
            except metadata.PackageNotFoundError:  # one for Linux, on another system
                lines.append(requirement)
    if own := course.handout_files(assignment).get("requirements.txt"):
        lines += own.read_text().splitlines()
    return "\n".join([*lines, ""])
