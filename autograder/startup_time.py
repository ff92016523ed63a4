"""Keeps a process from importing what it will never use, which would cost it seconds."""

import atexit
import gc
import os
import sys
from types import SimpleNamespace
from typing import Any


def start_quickly() -> None:
    # nbformat imports jsonschema, which takes a second to load this optional grammar of IRIs.
    # Notebooks do not need it, and None in sys.modules makes its import fail at once.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # nbgrader would import its four Jupyter server extensions, and all of its apps with them.
    for name in ("assignment_list", "course_list", "validate_assignment", "formgrader"):
        unused: Any = SimpleNamespace(load_jupyter_server_extension=None)
        sys.modules.setdefault(f"nbgrader.server_extensions.{name}", unused)
    unused = SimpleNamespace(unpack_archive=None, unpack_tarfile=None, unpack_zipfile=None)
    sys.modules.setdefault("setuptools.archive_util", unused)  # only for its `zip_collect`
    # Our arrays are small, and the other cores belong to the other jobs.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Imports make many objects and almost no garbage, so the collector runs less, and not at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
