"""Makes the secret that seeds an assignment's sealed rows.

It lies among the assignment's solutions, so whatever carries those carries it too.
"""

import secrets
from contextlib import suppress

from autograder.exercises.challenge import SEALED_KEY

from .files import temporary_beside
from .settings import Course


def ensure_sealed_key(course: Course, assignment: str) -> None:
    """Make the key if the assignment has a challenge. A key that exists is never replaced."""
    folder = course.root / "solutions" / assignment
    key = folder / SEALED_KEY
    if key.exists() or not any(b".challenge(" in p.read_bytes() for p in folder.glob("*.py")):
        return
    temporary = temporary_beside(key)
    temporary.write_text(secrets.token_hex(32) + "\n")
    with suppress(FileExistsError):  # another process came first
        key.hardlink_to(temporary)
    temporary.unlink()
