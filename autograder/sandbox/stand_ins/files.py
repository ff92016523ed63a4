"""Files in the child's folder can be shortened and moved under Landlock's first two versions."""

import errno
import os
import shutil
from pathlib import Path
from typing import Any

RENAME = os.rename


def install_truncate() -> None:
    vars(os)["truncate"] = _truncate


def install_moves() -> None:
    vars(os).update(rename=_move, replace=_move)


def _truncate(path: Any, length: int) -> None:
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:  # noqa: PTH123
        file.truncate(length)


def _move(src: Any, dst: Any, **folders: int | None) -> None:
    """Rename, or else copy and remove: the first version refuses any move to another folder."""
    try:
        RENAME(src, dst, **folders)
    except OSError as error:
        if error.errno != errno.EXDEV or any(folders.values()):
            raise
        source, target = Path(os.fsdecode(src)), Path(os.fsdecode(dst))
        if source.is_dir() and not source.is_symlink():
            if target.exists():
                target.rmdir()
            shutil.copytree(source, target, symlinks=True)
            shutil.rmtree(source)
        else:
            target.unlink(missing_ok=True)
            shutil.copyfile(source, target, follow_symlinks=False)
            source.unlink()
