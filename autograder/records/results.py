"""Reads results/<assignment>/<student>.json, and the results of attempts that do not count."""

import json
import logging
from functools import lru_cache
from pathlib import Path

from autograder.course.files import signature
from autograder.result import Result

log = logging.getLogger("autograder")
MOST_REMEMBERED = 5000


def read_result(path: str) -> Result | None:
    """A damaged one counts as none, and is made again from the student's attempts."""
    try:
        return Result.from_json(json.loads(Path(path).read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError):
        log.warning("%s is damaged, and counts as not graded yet.", path)
        return None


def remembered_result(path: str) -> Result | None:
    """Read once while its file stays the same. Every caller shares it, so none may change it."""
    try:
        return _remembered(path, signature(path))
    except FileNotFoundError:
        return None


@lru_cache(maxsize=MOST_REMEMBERED)
def _remembered(path: str, _signature: object) -> Result | None:
    return read_result(path)
