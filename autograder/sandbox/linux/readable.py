"""Decide which files a student's code may read: Python, the system's libraries, and no secret."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]
SYSTEM = [
    *("/usr", "/lib", "/lib64", "/bin", "/sbin", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/dev/urandom", "/dev/random", "/dev/zero"),
    # These are on macOS. The rest of /System leads to the whole disk.
    *("/System/Library", "/System/Cryptexes/OS", "/Library/Fonts", "/etc/apache2/mime.types"),
    *("/var/db/timezone", "/var/db/dyld", "/var/select", "/opt/homebrew/Cellar", "/opt/local/lib"),
]


def library_path(course_folders: Iterable[Path]) -> list[str]:
    """Return the import path, less the course's folders and that of the starting script."""
    started_in = {Path.cwd(), Path(sys.argv[0]).resolve().parent}
    course = [folder.resolve() for folder in course_folders]
    pythons = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]

    def is_library(entry: Path) -> bool:
        if entry.name in ("site-packages", "dist-packages"):
            return True
        return entry not in started_in and all(
            any(entry.is_relative_to(python) and folder in python.parents for python in pythons)
            for folder in course
            if entry.is_relative_to(folder)
        )

    entries = [Path(entry).resolve() for entry in sys.path if entry]
    return [str(entry) for entry in entries if entry.exists() and is_library(entry)]


def secret_paths(libraries: Iterable[str], course_folders: Iterable[Path]) -> set[Path]:
    """Return the course's folders, and every copy of the answers installed beside Python."""
    course = list(course_folders)
    importable = [PACKAGE.parent, *map(Path, libraries)]
    # A checkout that is installed in place is a course too.
    course += [folder for folder in importable if os.access(folder / "nbgrader_config.py", os.F_OK)]
    answers = ("solutions", "solutions.py", "autograder/starter")
    found = course + [folder / name for folder in course + importable for name in answers]
    return {path.resolve() for path in found if os.access(path, os.F_OK)}


def readable_paths(libraries: Iterable[str], secrets: Iterable[Path]) -> list[str]:
    """List the paths that a child may read.

    Landlock can only allow, so a folder with a secret in it is allowed entry by entry.
    """
    # Other children's folders and unpacked archives come and go in the temporary folder.
    hidden = {*secrets, Path(tempfile.gettempdir()).resolve()}
    roots = {Path(root).resolve() for root in (*SYSTEM, sys.prefix, sys.base_prefix, *libraries)}
    roots.add(PACKAGE)
    allowed = {path for root in roots if root.exists() for path in _carve(root, hidden)}
    return sorted(str(path) for path in allowed if allowed.isdisjoint(path.parents))


def _carve(path: Path, hidden: set[Path]) -> Iterator[Path]:
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():  # a rule on a link would allow whatever it points to
            yield from _carve(entry, hidden)
