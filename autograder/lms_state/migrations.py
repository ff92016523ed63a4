"""These steps bring state.db from any earlier format to today's. A new file takes them all.

Never edit a step that has been released. Add another, and describe its outcome in tables.py.
"""

from sqlalchemy import Connection

TO_FORMAT_1 = """
CREATE TABLE nonce (value TEXT PRIMARY KEY, made REAL NOT NULL);
CREATE TABLE link (
    id INTEGER PRIMARY KEY, issuer TEXT, client_id TEXT, deployment TEXT, context TEXT,
    resource TEXT, title TEXT, assignment TEXT, endpoint TEXT,
    UNIQUE (issuer, client_id, deployment, context, resource));
CREATE TABLE student (id TEXT PRIMARY KEY, key TEXT UNIQUE, sub TEXT, name TEXT);
CREATE TABLE seat (
    link INTEGER REFERENCES link, student TEXT REFERENCES student,
    score REAL, maximum REAL, comment TEXT, submitted_at TEXT, version INTEGER DEFAULT 0,
    delivery TEXT DEFAULT 'none', problem TEXT, tries INTEGER DEFAULT 0, next_try REAL DEFAULT 0,
    last_stamp REAL DEFAULT 0,
    PRIMARY KEY (link, student));
CREATE INDEX seat_due ON seat (delivery, next_try);
CREATE TABLE upload (
    id INTEGER PRIMARY KEY, student TEXT REFERENCES student, assignment TEXT, time REAL,
    name TEXT, status TEXT DEFAULT 'waiting', score REAL, reason TEXT, result TEXT);
CREATE INDEX upload_of ON upload (student, assignment);
CREATE INDEX upload_status ON upload (status);
CREATE TABLE content (upload INTEGER PRIMARY KEY REFERENCES upload, bytes BLOB);
"""
TO_FORMAT_2 = """
ALTER TABLE link ADD named TEXT;
UPDATE link SET named = assignment;
ALTER TABLE link ADD family TEXT;
ALTER TABLE link ADD course_title TEXT;
ALTER TABLE link ADD roster TEXT;
ALTER TABLE student ADD email TEXT;
ALTER TABLE student ADD sis_id TEXT;
ALTER TABLE student ADD canvas_id TEXT;
ALTER TABLE seat ADD due TEXT;
ALTER TABLE seat ADD dated TEXT;
ALTER TABLE seat ADD recorded TEXT;
ALTER TABLE seat ADD sent TEXT DEFAULT '[null]';
ALTER TABLE seat ADD held TEXT;
ALTER TABLE seat ADD posted INTEGER;
ALTER TABLE seat ADD insisted INTEGER;
ALTER TABLE seat ADD failing_since REAL;
UPDATE seat SET dated = submitted_at;
UPDATE seat SET recorded = submitted_at, sent = '[' || (score / maximum) || ']'
    WHERE delivery = 'delivered' AND maximum > 0;
CREATE TABLE platform (settings TEXT);
CREATE TABLE invitation (digest TEXT PRIMARY KEY, made REAL NOT NULL);
"""
TO_FORMAT_3 = """
ALTER TABLE link ADD column_maximum REAL;
ALTER TABLE link ADD column_due TEXT;
ALTER TABLE link ADD most_attempts INTEGER;
ALTER TABLE link ADD may_overwrite TEXT;
ALTER TABLE seat ADD scale REAL;
ALTER TABLE seat ADD recorded_upload TEXT;
ALTER TABLE seat ADD commented TEXT;
UPDATE seat SET recorded_upload = submitted_at WHERE delivery = 'delivered' OR recorded = dated;
UPDATE seat SET commented = comment WHERE delivery = 'delivered';
"""
STEPS = [TO_FORMAT_1, TO_FORMAT_2, TO_FORMAT_3]
FORMAT = len(STEPS)


def stored_format(connection: Connection) -> int:
    return connection.exec_driver_sql("PRAGMA user_version").scalar_one()


def migrate(connection: Connection) -> None:
    """Take the steps that the file lacks. The caller holds the write lock."""
    for number in range(stored_format(connection), FORMAT):
        for statement in STEPS[number].strip().removesuffix(";").split(";"):
            connection.exec_driver_sql(statement)
        connection.exec_driver_sql(f"PRAGMA user_version = {number + 1}")
