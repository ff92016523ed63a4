"""Nonces and invitations are secrets that work once, and only for a while."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import delete, insert, select

from autograder.course.fingerprint import digest_of
from autograder.errors import Refused

from .database import Database
from .tables import INVITATIONS, NONCES

LOGIN_SECONDS = 600
INVITATION_DAYS = 7


class Nonces:
    """A nonce ties a launch to the login that began it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, nonce: str) -> None:
        now = time.time()
        with self._database.transaction() as connection:
            connection.execute(delete(NONCES).where(NONCES.c.made < now - LOGIN_SECONDS))
            connection.execute(insert(NONCES).values(value=nonce, made=now))

    def use(self, nonce: str) -> bool:
        """Tell whether the nonce is known and fresh. A second call gives False."""
        is_fresh = NONCES.c.made >= time.time() - LOGIN_SECONDS
        return self._database.change(delete(NONCES).where(NONCES.c.value == nonce, is_fresh)) > 0


class Invitations:
    """An invitation lets one LMS register itself. Only a digest of its secret is stored."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self) -> str:
        """Make an invitation, and return its secret."""
        secret = secrets.token_urlsafe(18)
        self._add(secret, time.time())
        return secret

    @contextmanager
    def use(self, secret: str) -> Iterator[None]:
        """Use up the invitation, or refuse it. If the block raises, it is made good again."""
        is_this = INVITATIONS.c.digest == digest_of(secret)
        with self._database.transaction() as connection:
            made = connection.scalar(select(INVITATIONS.c.made).where(is_this))
            if made is None or made <= time.time() - INVITATION_DAYS * 86400:
                raise Refused(
                    "This invitation has been used, or has expired. "
                    "`autograder serve --invite` prints a new one."
                )
            connection.execute(delete(INVITATIONS).where(is_this))
        try:
            yield
        except Exception:
            self._add(secret, made)
            raise

    def _add(self, secret: str, made: float) -> None:
        self._database.change(insert(INVITATIONS).values(digest=digest_of(secret), made=made))
