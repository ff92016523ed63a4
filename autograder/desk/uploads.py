"""Helps a route that hands uploaded files to code which the command line uses too."""

import logging
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from werkzeug.datastructures import FileStorage

from autograder.errors import CourseError
from autograder.web.forms import Invalid


def saved(field: str, files: Iterable[FileStorage], scratch: Path) -> list[Path]:
    """Save the files under their own names, in a new folder of `scratch`."""
    folder, paths = Path(tempfile.mkdtemp(dir=scratch)), []
    for file in (file for file in files if file.filename):
        name = re.sub(r"[/\\\0]", "_", str(file.filename)).lstrip(".")
        path = folder / (name.encode()[-240:].decode(errors="ignore") or "file")
        if path.exists():
            raise Invalid(field, f"Two of the files are named {name}. Zip their folders instead.")
        file.save(path)
        paths.append(path)
    return paths


@contextmanager
def heard(field: str) -> Iterator[list[str]]:
    """Gather what the command line would print. A refusal becomes the field's message.

    A filter does not hear `autograder.waits`, whose waits are over by the time a page is shown.
    """
    said, thread, log = list[str](), threading.get_ident(), logging.getLogger("autograder")

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append(record.getMessage())
        return True

    log.addFilter(note)
    try:
        yield said
    except CourseError as error:
        raise Invalid(field, str(error)) from None
    finally:
        log.removeFilter(note)
