"""To Python's file functions, a fixed path such as /tmp/x.csv leads into the child's own folder.

A private mount would cover programs too, but containers refuse one, and marks must not depend on
the machine.
"""

import io
import os
import re
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from os import mkdir, stat
from stat import S_ISDIR
from types import ModuleType
from typing import Any

from numpy.lib import _datasource

NAMES_TMP = re.compile(r"(?<![\w.])/tmp\b")
PATH_IN_TMP = re.compile(r"/tmp(?:/+([^/]*).*)?", re.DOTALL)
FOLDER = ".tmp"
TAKE_ONE_PATH = "access chdir chmod listdir lstat mkdir open remove rmdir scandir stat truncate"
TAKE_ONE_PATH += " unlink utime readlink statvfs getxattr listxattr setxattr"
TAKE_TWO_PATHS = "link rename replace symlink"
PATH_KEYWORDS = ("file", "path", "src", "dst", "database")
# These hold the real functions, which Python's imports and this module go on using.
LEFT_ALONE = ("posix", "_io", "_sqlite3", __name__)


@cache
def install(scratch: str) -> None:
    folder = f"{scratch}/{FOLDER}"
    functions: dict[Callable[..., Any], int] = {io.open: 1, sqlite3.connect: 1}
    functions |= {getattr(os, name): 1 for name in TAKE_ONE_PATH.split() if hasattr(os, name)}
    functions |= {getattr(os, name): 2 for name in TAKE_TWO_PATHS.split()}
    stand_ins = {id(real): _redirected(real, paths, folder) for real, paths in functions.items()}
    # `shutil` looks a function up in these to learn which options it has.
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        able.update([stand_ins[id(real)] for real in able if id(real) in stand_ins])
    _put_in_place(stand_ins)


def _put_in_place(stand_ins: dict[int, Any]) -> None:
    """Replace the real functions, known by their ids, wherever a library has kept them."""
    modules = [module for name, module in sys.modules.copy().items() if name not in LEFT_ALONE]
    tables = [vars(module) for module in modules if isinstance(module, ModuleType)]
    with suppress(AttributeError):  # this table and the class below are private, so they may go
        tables.append(vars(_datasource)["_file_openers"]._file_openers)
    for table in tables:
        table.update({k: stand_ins[id(v)] for k, v in table.copy().items() if id(v) in stand_ins})
    for method in vars(getattr(tempfile, "_TemporaryFileCloser", object)).values():
        if defaults := getattr(method, "__defaults__", None):
            method.__defaults__ = tuple(stand_ins.get(id(value), value) for value in defaults)


def _redirected(real: Callable[..., Any], paths: int, folder: str) -> Callable[..., Any]:
    @wraps(real)
    def call(*arguments: Any, **keywords: Any) -> Any:
        moved = [_own_path(path, folder) for path in arguments[:paths]]
        keywords |= {k: _own_path(keywords[k], folder) for k in PATH_KEYWORDS if k in keywords}
        return real(*moved, *arguments[paths:], **keywords)

    # Unlike a function, this does not become a method when a class keeps it, and nor did `real`.
    return staticmethod(call)


def _own_path(path: Any, folder: str) -> Any:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    found = PATH_IN_TMP.fullmatch(text) if isinstance(text, str) else None
    if not found or (found[1] and _is_real_folder(f"/tmp/{found[1]}")):
        return path
    with suppress(FileExistsError):
        mkdir(folder)  # noqa: PTH102
    return folder + text.removeprefix("/tmp")


def _is_real_folder(path: str) -> bool:
    """The child's own folder is in such a one, and Python or the course may be."""
    try:
        return S_ISDIR(stat(path).st_mode)  # noqa: PTH116
    except OSError:
        return False
