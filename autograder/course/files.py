"""Writing a course's files safely, whatever other threads and processes do meanwhile."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

TEMPORARY = ".draft-"


def write_whole(path: Path, content: bytes | str) -> None:
    """Write a file. A run that is killed leaves the old one or the new one, and never half."""
    with through_a_temporary(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def write_if_different(path: Path, content: bytes | str) -> None:
    content = content.encode() if isinstance(content, str) else content
    with suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    write_whole(path, content)


@contextmanager
def through_a_temporary(path: Path) -> Iterator[Path]:
    """Yield a file to write, which then takes the place of `path` in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_beside(path)
    try:
        yield temporary
        temporary.replace(path)
    except Exception:
        temporary.unlink(missing_ok=True)
        raise


def temporary_beside(path: Path) -> Path:
    return path.with_name(f"{TEMPORARY}{uuid.uuid4().hex}")


def signature(path: Path | str) -> tuple[int, ...]:
    """Return a value that changes when the file does, by which its content can be remembered."""
    status = os.stat(path)  # noqa: PTH116, since making a Path costs more than the call
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def names_in(folder: Path | str) -> list[str]:
    """List a folder's visible entries, quickly enough to do so for each of many students."""
    try:
        names = os.listdir(folder)  # noqa: PTH208, since making Paths costs more than the call
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [name for name in names if not name.startswith(".")]
