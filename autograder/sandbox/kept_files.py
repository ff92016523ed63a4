"""Put a child's files back after a run on other data, since a later cell may read them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def files_put_back(folder: Path) -> Iterator[None]:
    """Undo what is written or removed meanwhile. A link is kept as the place that it leads to."""
    before = _paths(folder)
    contents = {path: _content(path) for path in before}
    try:
        yield
    finally:
        for path in sorted(_paths(folder) - before, reverse=True):
            with suppress(OSError):
                if path.is_dir() and not path.is_symlink():
                    path.rmdir()
                else:
                    path.unlink()
        for path, content in contents.items():
            if content is not None and _content(path) != content:
                with suppress(OSError):
                    _write(path, content)


def _write(path: Path, content: bytes | Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path) or path.is_symlink():
        path.unlink(missing_ok=True)
    if isinstance(content, Path):
        path.symlink_to(content)
    else:
        path.write_bytes(content)


def _content(path: Path) -> bytes | Path | None:
    with suppress(OSError):
        if path.is_symlink():
            return path.readlink()
        if path.is_file():
            return path.read_bytes()
    return None


def _paths(folder: Path) -> set[Path]:
    walk = os.walk(folder)
    return {Path(parent, name) for parent, folders, files in walk for name in folders + files}
