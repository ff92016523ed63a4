BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('52c4057abc094bada7b654023c4519c5','sums',NULL,'tiny');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('1eac047f182c42a0b18e6ba0a29cfd04','total','676ba8d7078a49eb964b09bdc0b8bf49','SolutionCell');
INSERT INTO "base_cell" VALUES('9ecc592afc474dffbf06ee3c10b1e63d','total_check','676ba8d7078a49eb964b09bdc0b8bf49','GradeCell');
INSERT INTO "base_cell" VALUES('516ffb07a6174036a97f1151de42158a','mean','676ba8d7078a49eb964b09bdc0b8bf49','SolutionCell');
INSERT INTO "base_cell" VALUES('ffde3fa6d90b457ba4b02db2c6c932f4','mean_check','676ba8d7078a49eb964b09bdc0b8bf49','GradeCell');
INSERT INTO "base_cell" VALUES('9168331ba9d74e7a86a966dffeb90033','typed','676ba8d7078a49eb964b09bdc0b8bf49','SolutionCell');
INSERT INTO "base_cell" VALUES('8dd2d8e929d94fe2bc3d5f9dd7b3f5d7','typed_check','676ba8d7078a49eb964b09bdc0b8bf49','GradeCell');
INSERT INTO "base_cell" VALUES('d9bafc2d2c8742a2a8964d9cba6bf567','why','676ba8d7078a49eb964b09bdc0b8bf49','GradeCell');
INSERT INTO "base_cell" VALUES('4185380f47ab485f92de294f7a88e922','why','676ba8d7078a49eb964b09bdc0b8bf49','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('7adcd93b06b14ec9b4ad675ab89ccc64','ebe60ebcc71243688d00578fc3545820','1eac047f182c42a0b18e6ba0a29cfd04',NULL,NULL);
INSERT INTO "comment" VALUES('6ed749fb176a4e78a1d8504fec608829','ebe60ebcc71243688d00578fc3545820','516ffb07a6174036a97f1151de42158a',NULL,NULL);
INSERT INTO "comment" VALUES('0cf1658831964606b8f8738368a48525','ebe60ebcc71243688d00578fc3545820','9168331ba9d74e7a86a966dffeb90033',NULL,NULL);
INSERT INTO "comment" VALUES('928c79ba49b745448d80bd03e47b705a','ebe60ebcc71243688d00578fc3545820','4185380f47ab485f92de294f7a88e922',NULL,'Well put.');
INSERT INTO "comment" VALUES('e3f6db440ad04645b34eeec544abd3e3','7d37dfe3b6074038a7527a0152745b38','1eac047f182c42a0b18e6ba0a29cfd04',NULL,NULL);
INSERT INTO "comment" VALUES('17038cc156244861a56eb3218ceab936','7d37dfe3b6074038a7527a0152745b38','516ffb07a6174036a97f1151de42158a',NULL,NULL);
INSERT INTO "comment" VALUES('f6f167eb6fe84fcdb618fe26e0ee850e','7d37dfe3b6074038a7527a0152745b38','9168331ba9d74e7a86a966dffeb90033',NULL,NULL);
INSERT INTO "comment" VALUES('02474af7dd5e470282f4318a0a176f4c','7d37dfe3b6074038a7527a0152745b38','4185380f47ab485f92de294f7a88e922',NULL,NULL);
INSERT INTO "comment" VALUES('11018d4d1b4e4f2fa22405b1bcbb800c','794aef0224334459aead7e048b809b48','1eac047f182c42a0b18e6ba0a29cfd04',NULL,NULL);
INSERT INTO "comment" VALUES('677d41464d654feca665b8abddbae258','794aef0224334459aead7e048b809b48','516ffb07a6174036a97f1151de42158a',NULL,NULL);
INSERT INTO "comment" VALUES('a36992fd51334258bc2140aaff2baee1','794aef0224334459aead7e048b809b48','9168331ba9d74e7a86a966dffeb90033',NULL,NULL);
INSERT INTO "comment" VALUES('165d1308b5bb4e1da957aff11e45c41d','794aef0224334459aead7e048b809b48','4185380f47ab485f92de294f7a88e922',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('tiny');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('2d34492546d44d38a2480af927f8416e','ebe60ebcc71243688d00578fc3545820','9ecc592afc474dffbf06ee3c10b1e63d',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('1b2d50bf9cd84514a192fc6f64a39fe7','ebe60ebcc71243688d00578fc3545820','ffde3fa6d90b457ba4b02db2c6c932f4',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('13a8c11dddc14204a93b12d93d425969','ebe60ebcc71243688d00578fc3545820','8dd2d8e929d94fe2bc3d5f9dd7b3f5d7',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e067357b2ee946fd8a0f1eea0322b99f','ebe60ebcc71243688d00578fc3545820','d9bafc2d2c8742a2a8964d9cba6bf567',NULL,2.5,NULL,0);
INSERT INTO "grade" VALUES('41b06898dbdd4303be7135f9d83fe954','7d37dfe3b6074038a7527a0152745b38','9ecc592afc474dffbf06ee3c10b1e63d',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('55d613887ba14cad857b699a464411f0','7d37dfe3b6074038a7527a0152745b38','ffde3fa6d90b457ba4b02db2c6c932f4',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('742c27ab014049d98c287032e785c136','7d37dfe3b6074038a7527a0152745b38','8dd2d8e929d94fe2bc3d5f9dd7b3f5d7',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('ae73ada0d94e4870a82fe7c7ba5adf4b','7d37dfe3b6074038a7527a0152745b38','d9bafc2d2c8742a2a8964d9cba6bf567',NULL,3.0,NULL,0);
INSERT INTO "grade" VALUES('08a2699dfa3041c0a132ae5cbfe50010','794aef0224334459aead7e048b809b48','9ecc592afc474dffbf06ee3c10b1e63d',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('76eafc02ab80463cbf4c410ea4bcb294','794aef0224334459aead7e048b809b48','ffde3fa6d90b457ba4b02db2c6c932f4',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('aee7a661b78c484d977250585df43f28','794aef0224334459aead7e048b809b48','8dd2d8e929d94fe2bc3d5f9dd7b3f5d7',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e0cc3e9c85e04542904987163a5953d6','794aef0224334459aead7e048b809b48','d9bafc2d2c8742a2a8964d9cba6bf567',NULL,NULL,NULL,1);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('9ecc592afc474dffbf06ee3c10b1e63d',2.0,'code');
INSERT INTO "grade_cells" VALUES('ffde3fa6d90b457ba4b02db2c6c932f4',3.0,'code');
INSERT INTO "grade_cells" VALUES('8dd2d8e929d94fe2bc3d5f9dd7b3f5d7',2.0,'code');
INSERT INTO "grade_cells" VALUES('d9bafc2d2c8742a2a8964d9cba6bf567',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('676ba8d7078a49eb964b09bdc0b8bf49','sums','52c4057abc094bada7b654023c4519c5','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('1eac047f182c42a0b18e6ba0a29cfd04');
INSERT INTO "solution_cells" VALUES('516ffb07a6174036a97f1151de42158a');
INSERT INTO "solution_cells" VALUES('9168331ba9d74e7a86a966dffeb90033');
INSERT INTO "solution_cells" VALUES('4185380f47ab485f92de294f7a88e922');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('47af308aa9c34d4fa9a32cd19ffcb491','intro','markdown',1,'# Sums
Add numbers up.','5c97d54e9f2a9426a809cb2246691e73','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('67b99c785f194952a3136271b92f8d9d','setup','code',1,'import numpy as np
data = np.array([1, 2, 3])
from sums_checks import check','21dc304fc440c0c96899b8121c250899','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('1ed2d1f8060b4841ac63cbd7b29efb51','about_total','markdown',1,'## 1. Totals
Write `total`.','acebf17ca3688d52b1fa778215c0bdd7','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('9033e46546a041d292452ab88d3ce0fd','total','code',0,'def total(numbers):
    # YOUR CODE HERE
    raise NotImplementedError()','ac0b91a3ba09ad743f19f74bfc56e183','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('92227246444045c7be21bc90eacf51ab','total_check','code',1,'check("total")
### BEGIN HIDDEN TESTS
from autograder.checks import choice, function, grade, number
from solutions import sums as key
grade(function("total", key.total, key.CASES, key.KNOWN))
### END HIDDEN TESTS','345996c1cc39dbf56419c3a8598bf956','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('4a5f421581f24a0cbb04818641a6e2d1','about_mean','markdown',1,'## 2. Means
Write `mean`.','d1cd677a00893dd5ad759a2f5a59f546','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('c9260b5b85e0415da0ef8837c88b781a','mean','code',0,'def mean(numbers):
    # YOUR CODE HERE
    raise NotImplementedError()','e2b54a228df7488226e368d3644fd317','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('0b2c469ea5154219ba30e3b668e3e3c4','mean_check','code',1,'# Checks mean
### BEGIN HIDDEN TESTS
from autograder.checks import choice, function, grade, number
from solutions import sums as key
grade(function("mean", key.mean, key.CASES))
### END HIDDEN TESTS','69f083dabd4e8fe9b5d9092e2f63d33a','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('44ad1c69ce74433994e9e4fedf9258e0','figure','code',1,'shown = data * 2
print(shown)','785f5346cfd3ae5ffce0a3881dba6264','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('b3a748a855c04cc9a6609bec630d264a','typed','code',0,'six = ...
larger = ...','4a4d1d8f98fc1e732b5a6dd3c5acf81b','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('00ce6ccd2bbd49f88b95d2c042013df3','typed_check','code',1,'# Checks typed
### BEGIN HIDDEN TESTS
from autograder.checks import choice, function, grade, number
from solutions import sums as key
grade(number("six", 6), choice("larger", "B", ["A", "B"]))
### END HIDDEN TESTS','b10222b6d048d63f986e6222cdbc92be','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('4c4c3622ab024bad9de20064d57f6523','ask','markdown',1,'When does a mean mislead?
=== BEGIN MARK SCHEME ===
Three points for naming the outlier''s pull.
=== END MARK SCHEME ===','7dc35d1a43818a131a388da3e439b0f5','676ba8d7078a49eb964b09bdc0b8bf49');
INSERT INTO "source_cell" VALUES('274b7934de5a4fcb9987067fa312dde9','why','markdown',0,'YOUR ANSWER HERE','cfe06a67cff536de89b3d484993c5913','676ba8d7078a49eb964b09bdc0b8bf49');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ann',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('bo',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('di',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('cy-0dcd151d80','cy',NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('5bc197dc4c544308bd394f3f254533cb','52c4057abc094bada7b654023c4519c5','ann','2026-01-15 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('14aff56cd3ad4ce4a49329fb50a768d0','52c4057abc094bada7b654023c4519c5','bo','2026-01-17 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('f01dc0c5c9134fff8315af8021f8ac8b','52c4057abc094bada7b654023c4519c5','cy-0dcd151d80','2026-12-26 10:30:26.859863',NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('ebe60ebcc71243688d00578fc3545820','5bc197dc4c544308bd394f3f254533cb','676ba8d7078a49eb964b09bdc0b8bf49',0,NULL);
INSERT INTO "submitted_notebook" VALUES('7d37dfe3b6074038a7527a0152745b38','14aff56cd3ad4ce4a49329fb50a768d0','676ba8d7078a49eb964b09bdc0b8bf49',0,NULL);
INSERT INTO "submitted_notebook" VALUES('794aef0224334459aead7e048b809b48','f01dc0c5c9134fff8315af8021f8ac8b','676ba8d7078a49eb964b09bdc0b8bf49',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
PRAGMA user_version = 0;
