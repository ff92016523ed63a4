"""Imports an assignment's helper beside its data files, as a student's notebook does."""

import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType


class _InItsFolder(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        with chdir(Path(self.path).parent):
            super().exec_module(module)


@contextmanager
def helpers_run_in(folder: str) -> Iterator[None]:
    """Make this entry of `sys.path` the working folder while one of its modules is imported."""
    sys.path_importer_cache[folder] = FileFinder(folder, (_InItsFolder, [".py"]))
    try:
        yield
    finally:
        sys.path_importer_cache.pop(folder, None)
