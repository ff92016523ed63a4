"""service/state.db: links, seats, uploads and the scores owed to the LMS.

Its SQL keeps to what SQLite 3.24 knows, since some servers have nothing newer.
"""

import hashlib
import re
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from autograder.errors import CourseError, Refused

FORMAT = 2
DOUBLE_CLICK = 60  # seconds within which the same file again is the same upload
LOGIN_SECONDS = 600
INVITATION_DAYS = 7
WITHOUT_STATE = (
    "Marks and graded attempts are kept without it, but uploads that were waiting are lost, a "
    "score reaches the LMS only after its student's next launch, and an LMS that joined by an "
    "invitation must be added to c.Service.platforms."
)
FIRST_SCHEMA = """
CREATE TABLE nonce (value TEXT PRIMARY KEY, made REAL NOT NULL);
-- One place in an LMS course from which an assignment is launched.
CREATE TABLE link (
    id INTEGER PRIMARY KEY, issuer TEXT, client_id TEXT, deployment TEXT, context TEXT,
    resource TEXT, title TEXT, assignment TEXT, endpoint TEXT,
    UNIQUE (issuer, client_id, deployment, context, resource));
CREATE TABLE student (id TEXT PRIMARY KEY, key TEXT UNIQUE, sub TEXT, name TEXT);
-- A student at a link, and the delivery of their score: none, due, delivered or refused.
CREATE TABLE seat (
    link INTEGER REFERENCES link, student TEXT REFERENCES student,
    score REAL, maximum REAL, comment TEXT, submitted_at TEXT, version INTEGER DEFAULT 0,
    delivery TEXT DEFAULT 'none', problem TEXT, tries INTEGER DEFAULT 0, next_try REAL DEFAULT 0,
    last_stamp REAL DEFAULT 0,
    PRIMARY KEY (link, student));
CREATE INDEX seat_due ON seat (delivery, next_try);
-- status: waiting, graded or held
CREATE TABLE upload (
    id INTEGER PRIMARY KEY, student TEXT REFERENCES student, assignment TEXT, time REAL,
    name TEXT, status TEXT DEFAULT 'waiting', score REAL, reason TEXT, result TEXT);
CREATE INDEX upload_of ON upload (student, assignment);
CREATE INDEX upload_status ON upload (status);
CREATE TABLE content (upload INTEGER PRIMARY KEY REFERENCES upload, bytes BLOB);
"""
TO_FORMAT_2 = """
-- The assignment that the LMS last named, which an instructor may have overruled.
ALTER TABLE link ADD named TEXT;
UPDATE link SET named = assignment;
ALTER TABLE link ADD family TEXT;  -- such as canvas or moodle
ALTER TABLE link ADD course_title TEXT;
ALTER TABLE link ADD roster TEXT;  -- its address
ALTER TABLE student ADD email TEXT;
ALTER TABLE student ADD sis_id TEXT;
ALTER TABLE student ADD canvas_id TEXT;
-- A delivery may now also be `asks`, where the LMS holds someone else's mark, and then `left`.
ALTER TABLE seat ADD due TEXT;  -- in the LMS: '' for none, and NULL if it is unknown
ALTER TABLE seat ADD dated TEXT;  -- the time that the LMS is to give the submission
ALTER TABLE seat ADD recorded TEXT;  -- the last such time that reached it
ALTER TABLE seat ADD sent TEXT DEFAULT '[null]';  -- each share of ours that it may now hold
ALTER TABLE seat ADD held TEXT;  -- its score and maximum, when they were last read
ALTER TABLE seat ADD posted INTEGER;  -- the version that was last posted
ALTER TABLE seat ADD insisted INTEGER;  -- the version that may replace someone else's mark
ALTER TABLE seat ADD failing_since REAL;
UPDATE seat SET dated = submitted_at;
UPDATE seat SET recorded = submitted_at, sent = '[' || (score / maximum) || ']'
    WHERE delivery = 'delivered' AND maximum > 0;
CREATE TABLE platform (settings TEXT);  -- one that came by an invitation
CREATE TABLE invitation (digest TEXT PRIMARY KEY, made REAL NOT NULL);
"""
# Held by a limit or by a fault of ours, so that another try may help. Format 1 has no `settled`.
HELD_FOR_NOW = """status = 'held' AND NOT coalesce(
    json_extract(result, '$.settled'), json_extract(result, '$.fingerprint') IS NOT NULL)"""
Row = sqlite3.Row


class State:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "state.db"
        advice = f"Restore it from a backup, or delete it. {WITHOUT_STATE}"
        if self._path.exists() and not self._path.stat().st_size:
            raise CourseError(f"{self._path} is empty. {advice}")
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            raise CourseError(f"{self._path} cannot be used: {error}. {advice}") from None

    def _open(self) -> None:
        with closing(sqlite3.connect(self._path)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise CourseError(f"{self._path} was written by a newer autograder. Upgrade it.")
            if steps := "".join([FIRST_SCHEMA, TO_FORMAT_2][version:]):
                database.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as database:
            database.row_factory = Row
            database.execute("PRAGMA synchronous = FULL")
            yield database

    def rows(self, sql: str, *values: Any) -> list[Row]:
        with self._connect() as database:
            return database.execute(sql, values).fetchall()

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def add_nonce(self, nonce: str) -> None:
        self.rows("DELETE FROM nonce WHERE made < ?", time.time() - LOGIN_SECONDS)
        self.rows("INSERT INTO nonce VALUES (?, ?)", nonce, time.time())

    def use_nonce(self, nonce: str) -> bool:
        """Whether the nonce is known and fresh. It is deleted, so a second call gives False."""
        sql = "DELETE FROM nonce WHERE value = ? AND made >= ?"
        with self._connect() as database:
            return bool(database.execute(sql, (nonce, time.time() - LOGIN_SECONDS)).rowcount)

    def invite(self) -> str:
        secret = secrets.token_urlsafe(18)
        self.rows("INSERT INTO invitation VALUES (?, ?)", _digest(secret), time.time())
        return secret

    @contextmanager
    def invitation(self, secret: str) -> Iterator[None]:
        """Use up the invitation, or refuse it. If the block raises, it is made good again."""
        good = "FROM invitation WHERE digest = ? AND made > ?"
        values = _digest(secret), time.time() - INVITATION_DAYS * 86400
        with self._connect() as database:
            found = database.execute(f"SELECT * {good}", values).fetchall()
            if not (found and database.execute(f"DELETE {good}", values).rowcount):
                raise Refused(
                    "This invitation has been used, or has expired. "
                    "`autograder serve --invite` prints a new one."
                )
        try:
            yield
        except Exception:
            self.rows("INSERT INTO invitation VALUES (?, ?)", *found[0])
            raise

    def enter_link(
        self, place: tuple[str, ...], title: str, endpoint: str | None, **details: str | None
    ) -> Row:
        key = "issuer, client_id, deployment, context, resource"
        self._put(
            "link",
            dict(zip(key.split(", "), place, strict=True)),
            title=title,
            endpoint=endpoint,
            **details,
        )
        return self.rows(f"SELECT * FROM link WHERE ({key}) = (?, ?, ?, ?, ?)", *place)[0]

    def tie(self, link: int, assignment: str) -> None:
        """Set the link's assignment. If that is a change, drop the scores of the old one."""
        with self._connect() as database:
            database.execute("BEGIN IMMEDIATE")
            sql = "UPDATE link SET assignment = ?1 WHERE id = ?2 AND assignment IS NOT ?1"
            if database.execute(sql, (assignment, link)).rowcount:
                database.execute(
                    """UPDATE seat SET score = NULL, delivery = 'none', problem = NULL,
                    version = version + 1 WHERE link = ?""",
                    (link,),
                )
            database.execute("COMMIT")

    def take_seat(self, link: Row, sub: str, name: str | None, **details: str | None) -> str:
        """The student's id in the gradebook. A person in two LMS courses is two students."""
        whose = [link[column] for column in ("issuer", "client_id", "deployment", "context")]
        key = _digest(repr([*whose, sub]))
        readable = "-".join(re.findall(r"[^\W_]+", (name or "").lower()))[:30] or "student"
        new = "INSERT OR IGNORE INTO student (id, key, sub, name) VALUES (?, ?, ?, '')"
        self.rows(new, f"{readable}-{key[:10]}", key, sub)
        self._put("student", {"key": key}, name=name or None, **details)
        ((student,),) = self.rows("SELECT id FROM student WHERE key = ?", key)
        self.rows("INSERT OR IGNORE INTO seat (link, student) VALUES (?, ?)", link["id"], student)
        return student

    def _put(self, table: str, key: dict[str, str], **details: str | None) -> None:
        """A detail that is None keeps its last value, since not every launch gives all."""
        values = key | details
        changes = ", ".join(f"{name} = coalesce(excluded.{name}, {name})" for name in details)
        self.rows(
            f"""INSERT INTO {table} ({", ".join(values)}) VALUES ({", ".join("?" * len(values))})
            ON CONFLICT ({", ".join(key)}) DO UPDATE SET {changes}""",
            *values.values(),
        )

    def update_seat(self, seat: Row, if_unchanged: bool = False, **values: Any) -> None:
        """With `if_unchanged`, only while the seat still has the score that it had."""
        self.rows(
            f"""UPDATE seat SET {", ".join(f"{name} = ?" for name in values)}
            WHERE link = ? AND student = ? AND (version = ? OR NOT ?)""",
            *(*values.values(), seat["link"], seat["student"], seat["version"], if_unchanged),
        )

    def uploads(self, student: str, assignment: str) -> list[Row]:
        columns = (
            "id, time, name, status, score, reason, json_extract(result, '$.attempt') AS attempt"
        )
        sql = f"SELECT {columns} FROM upload WHERE student = ? AND assignment = ? ORDER BY id"
        return self.rows(sql, student, assignment)

    def add_upload(
        self, student: str, assignment: str, name: str, content: bytes, most: int | None, rate: int
    ) -> int:
        """On disk when this returns. The limits are checked in the same transaction."""
        now = time.time()
        with self._connect() as database:
            database.execute("BEGIN IMMEDIATE")
            last = database.execute(
                """SELECT id, time > ? AND bytes = ? FROM upload JOIN content ON upload = id
                WHERE student = ? AND assignment = ? ORDER BY id DESC LIMIT 1""",
                (now - DOUBLE_CLICK, content, student, assignment),
            ).fetchone()
            if last and last[1]:
                return last[0]
            used, recent = database.execute(
                """SELECT total(assignment = ? AND status != 'held'), total(time > ?)
                FROM upload WHERE student = ?""",
                (assignment, now - 60, student),
            ).fetchone()
            if most is not None and used >= most:
                raise Refused(f"You have used all {most} of your attempts.")
            if recent >= rate:
                raise Refused("That is too many uploads in a minute. Wait, and send it again.", 429)
            sql = "INSERT INTO upload (student, assignment, time, name) VALUES (?, ?, ?, ?)"
            id = database.execute(sql, (student, assignment, now, name)).lastrowid or 0
            database.execute("INSERT INTO content VALUES (?, ?)", (id, content))
            database.execute("COMMIT")
        return id


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
