"""Which files a student's code may read: Python, the system's libraries, and no secret."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
SYSTEM = [
    *("/usr", "/lib", "/lib64", "/bin", "/sbin", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/dev/urandom", "/dev/random", "/dev/zero"),
]


def library_path(course_folders: Iterable[Path]) -> list[str]:
    """This interpreter's import path, less the folder of whichever script or course started it."""
    started_in = {Path.cwd(), Path(sys.argv[0]).resolve().parent, *course_folders}
    entries = [Path(entry).resolve() for entry in sys.path if entry]
    return [str(entry) for entry in entries if entry not in started_in and entry.exists()]


def readable_paths(libraries: Iterable[str], secrets: Iterable[Path]) -> list[str]:
    """Landlock can only allow, so a folder with a secret in it is allowed entry by entry."""
    importable = [PACKAGE.parent, *map(Path, libraries)]
    hidden = {secret.resolve() for secret in secrets}
    for folder in importable:
        hidden |= {folder / "solutions", folder / "autograder" / "starter"}
        if (folder / "nbgrader_config.py").exists():
            hidden.add(folder)  # a checkout that is installed in place
    hidden = {path for path in hidden if path.exists()}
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
