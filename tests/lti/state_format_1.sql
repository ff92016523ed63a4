-- A synthetic service/state.db in format 1. Never edit it: add a file for each new format.
BEGIN TRANSACTION;
CREATE TABLE content (upload INTEGER PRIMARY KEY REFERENCES upload, bytes BLOB);
INSERT INTO "content" VALUES(1,X'7B7D');
CREATE TABLE link (
    id INTEGER PRIMARY KEY, issuer TEXT, client_id TEXT, deployment TEXT, context TEXT,
    resource TEXT, title TEXT, assignment TEXT, endpoint TEXT,
    UNIQUE (issuer, client_id, deployment, context, resource));
INSERT INTO "link" VALUES(1,'https://lms.example','tool','1','course','week-1','Sums','sums','{"lineitem": "https://lms.example/items/1"}');
CREATE TABLE nonce (value TEXT PRIMARY KEY, made REAL NOT NULL);
CREATE TABLE seat (
    link INTEGER REFERENCES link, student TEXT REFERENCES student,
    score REAL, maximum REAL, comment TEXT, submitted_at TEXT, version INTEGER DEFAULT 0,
    delivery TEXT DEFAULT 'none', problem TEXT, tries INTEGER DEFAULT 0, next_try REAL DEFAULT 0,
    last_stamp REAL DEFAULT 0,
    PRIMARY KEY (link, student));
INSERT INTO "seat" VALUES(1,'ann-ebd023fffb',7.0,10.0,'7 of 10.',NULL,1,'due',NULL,0,0.0,0.0);
CREATE TABLE student (id TEXT PRIMARY KEY, key TEXT UNIQUE, sub TEXT, name TEXT);
INSERT INTO "student" VALUES('ann-ebd023fffb','ebd023fffb5b4e2b7fe0a9132e334f08c2dc9c0f37c68aa26e45e024e8199320','user-1','Ann');
CREATE TABLE upload (
    id INTEGER PRIMARY KEY, student TEXT REFERENCES student, assignment TEXT, time REAL,
    name TEXT, status TEXT DEFAULT 'waiting', score REAL, reason TEXT, result TEXT);
INSERT INTO "upload" VALUES(1,'ann-ebd023fffb','sums',1800000000.0,'sums.ipynb','waiting',NULL,NULL,NULL);
CREATE INDEX seat_due ON seat (delivery, next_try);
CREATE INDEX upload_of ON upload (student, assignment);
CREATE INDEX upload_status ON upload (status);
COMMIT;
PRAGMA user_version = 1;
