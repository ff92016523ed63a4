"""These are the tables of state.db in today's format. migrations.py creates them.

Each part of the state has a dataclass that says what the columns of its table mean.
"""

from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

SCHEMA = MetaData()
JSON_OR_NULL = JSON(none_as_null=True)

LINKS = Table(
    "link",
    SCHEMA,
    Column("id", Integer, primary_key=True),
    Column("issuer", Text),
    Column("client_id", Text),
    Column("deployment", Text),
    Column("context", Text),
    Column("resource", Text),
    Column("title", Text),
    Column("assignment", Text),
    Column("endpoint", JSON_OR_NULL),
    Column("named", Text),
    Column("family", Text),
    Column("course_title", Text),
    Column("roster", Text),
    Column("column_maximum", Float),
    Column("column_due", Text),
    Column("most_attempts", Integer),
    Column("may_overwrite", JSON_OR_NULL),
)
STUDENTS = Table(
    "student",
    SCHEMA,
    Column("id", Text, primary_key=True),
    Column("key", Text),
    Column("sub", Text),
    Column("name", Text),
    Column("email", Text),
    Column("sis_id", Text),
    Column("canvas_id", Text),
)
LMS_MARKS = Table(
    "seat",
    SCHEMA,
    Column("link", Integer, ForeignKey("link.id"), primary_key=True),
    Column("student", Text, ForeignKey("student.id"), primary_key=True),
    Column("score", Float),
    Column("maximum", Float),
    Column("comment", Text),
    Column("submitted_at", Text),
    Column("version", Integer),
    Column("delivery", Text),
    Column("problem", Text),
    Column("tries", Integer),
    Column("next_try", Float),
    Column("last_stamp", Float),
    Column("due", Text),
    Column("dated", Text),
    Column("recorded", Text),
    Column("sent", JSON_OR_NULL),
    Column("held", JSON_OR_NULL),
    Column("posted", Integer),
    Column("insisted", Integer),
    Column("failing_since", Float),
    Column("scale", Float),
    Column("recorded_upload", Text),
    Column("commented", Text),
)
# These values leave a mark with nothing to send. The new version outdates a post that is under way.
NO_SCORE = {
    "score": None,
    "delivery": "none",
    "problem": None,
    "failing_since": None,
    "version": LMS_MARKS.c.version + 1,
}
UPLOADS = Table(
    "upload",
    SCHEMA,
    Column("id", Integer, primary_key=True),
    Column("student", Text, ForeignKey("student.id")),
    Column("assignment", Text),
    Column("time", Float),
    Column("name", Text),
    Column("status", Text),
    Column("score", Float),
    Column("reason", Text),
    Column("result", JSON_OR_NULL),
)
CONTENTS = Table(
    "content",
    SCHEMA,
    Column("upload", Integer, ForeignKey("upload.id"), primary_key=True),
    Column("bytes", LargeBinary),
)
PLATFORMS = Table("platform", SCHEMA, Column("settings", JSON_OR_NULL))
NONCES = Table("nonce", SCHEMA, Column("value", Text, primary_key=True), Column("made", Float))
INVITATIONS = Table(
    "invitation", SCHEMA, Column("digest", Text, primary_key=True), Column("made", Float)
)
