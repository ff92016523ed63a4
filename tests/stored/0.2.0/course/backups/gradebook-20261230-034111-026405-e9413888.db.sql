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
INSERT INTO "assignment" VALUES('b8dbb24e27684ce6ba2ff964da34b95b','sums',NULL,'tiny');
CREATE TABLE autograder_entry (
	id INTEGER NOT NULL, 
	time TEXT, 
	who TEXT, 
	why TEXT, 
	assignment VARCHAR(128), 
	student VARCHAR(128), 
	kind VARCHAR(128), 
	notebook VARCHAR(128), 
	cell VARCHAR(128), 
	"before" JSON, 
	"after" JSON, 
	ticks JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "autograder_entry" VALUES(1,'2026-12-30T03:40:58+00:00','the command line','Attempt 1 was graded.','sums','ann','graded','','',NULL,7,NULL);
INSERT INTO "autograder_entry" VALUES(2,'2026-12-30T03:40:58+00:00','the command line','Attempt 1 was graded.','sums','bo','graded','','',NULL,5,NULL);
INSERT INTO "autograder_entry" VALUES(3,'2026-12-30T03:40:58+00:00','the command line','Attempt 1 was graded.','sums','cy','graded','','',NULL,7,NULL);
INSERT INTO "autograder_entry" VALUES(4,'2026-12-30T03:40:58+00:00','the command line','Attempt 1 was graded.','sums','di','graded','','',NULL,7,NULL);
INSERT INTO "autograder_entry" VALUES(5,'2026-12-30T03:40:58+00:00','the command line','Attempt 1 was graded.','sums','ed','graded','','',NULL,7,NULL);
INSERT INTO "autograder_entry" VALUES(6,'2026-12-30T03:40:58+00:00','the command line','Attempt 1 was graded.','sums','fay','graded','','',NULL,7,NULL);
INSERT INTO "autograder_entry" VALUES(7,'2026-12-30T03:40:58+00:00','the grader','2 day(s) late, by the deadline from nbgrader_config.py.','sums','bo','late penalty','','',0,0.2,NULL);
INSERT INTO "autograder_entry" VALUES(8,'2026-12-30T03:40:58+00:00','the grader','3 day(s) late, by the deadline from nbgrader_config.py.','sums','cy','late penalty','','',0,0.3,NULL);
INSERT INTO "autograder_entry" VALUES(9,'2026-12-30T03:41:00+00:00','the command line','Attempt 1 was graded.','sums','hal_4022','graded','','',NULL,7,NULL);
INSERT INTO "autograder_entry" VALUES(10,'2026-12-30T03:41:00+00:00','the grader','1 day(s) late, by the deadline from nbgrader_config.py.','sums','hal_4022','late penalty','','',0,0.1,NULL);
INSERT INTO "autograder_entry" VALUES(11,'2026-12-30T03:41:00+00:00','formgrader','Entered outside the desk. The time is when it was noticed.','sums','cy','extra credit','sums','why',NULL,0.5,NULL);
INSERT INTO "autograder_entry" VALUES(12,'2026-12-30T03:41:00+00:00','first marker','Marked with names hidden.','sums','cy','manual mark','sums','why',NULL,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(13,'2026-12-30T03:41:00+00:00','first marker','Marked with names hidden.','sums','hal_4022','manual mark','sums','why',NULL,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(14,'2026-12-30T03:41:00+00:00','first marker','Marked with names hidden.','sums','ed','manual mark','sums','why',NULL,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(15,'2026-12-30T03:41:00+00:00','first marker','Marked with names hidden.','sums','bo','manual mark','sums','why',NULL,1,'{"group": "", "got": [1]}');
INSERT INTO "autograder_entry" VALUES(16,'2026-12-30T03:41:00+00:00','first marker','Marked with names hidden.','sums','ann','manual mark','sums','why',NULL,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(17,'2026-12-30T03:41:00+00:00','first marker','Marked with names hidden.','sums','ann','comment','sums','why',NULL,'"Well put."',NULL);
INSERT INTO "autograder_entry" VALUES(18,'2026-12-30T03:41:01+00:00','first marker','Marked with names hidden.','sums','fay','manual mark','sums','why',NULL,1,'{"group": "", "got": [1]}');
INSERT INTO "autograder_entry" VALUES(19,'2026-12-30T03:41:01+00:00','first marker','Marked with names hidden.','sums','di','manual mark','sums','why',NULL,1,'{"group": "", "got": [1]}');
INSERT INTO "autograder_entry" VALUES(20,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','ann','manual mark','sums','why',3,2.5,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(21,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','bo','manual mark','sums','why',1,0.5,'{"group": "", "got": [1]}');
INSERT INTO "autograder_entry" VALUES(22,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','cy','manual mark','sums','why',3,2.5,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(23,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','di','manual mark','sums','why',1,0.5,'{"group": "", "got": [1]}');
INSERT INTO "autograder_entry" VALUES(24,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','ed','manual mark','sums','why',3,2.5,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(25,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','fay','manual mark','sums','why',1,0.5,'{"group": "", "got": [1]}');
INSERT INTO "autograder_entry" VALUES(26,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Names an outlier.” went from 1 to 0.5 points.','sums','hal_4022','manual mark','sums','why',3,2.5,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(27,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Says which way it pulls.” went from 2 to 2.5 points.','sums','ann','manual mark','sums','why',2.5,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(28,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Says which way it pulls.” went from 2 to 2.5 points.','sums','cy','manual mark','sums','why',2.5,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(29,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Says which way it pulls.” went from 2 to 2.5 points.','sums','ed','manual mark','sums','why',2.5,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(30,'2026-12-30T03:41:01+00:00','first marker','The rubric item “Says which way it pulls.” went from 2 to 2.5 points.','sums','hal_4022','manual mark','sums','why',2.5,3,'{"group": "", "got": [1, 2]}');
INSERT INTO "autograder_entry" VALUES(31,'2026-12-30T03:41:01+00:00','first marker','Was ill.','sums','cy','extension','','',NULL,'"2026-12-20T23:59:59.999999+00:00"',NULL);
INSERT INTO "autograder_entry" VALUES(32,'2026-12-30T03:41:01+00:00','first marker','Floor division is a small slip.','sums','ed','manual mark','sums','mean_check',NULL,2,NULL);
INSERT INTO "autograder_entry" VALUES(33,'2026-12-30T03:41:04+00:00','the command line','Attempt 2 counts now, in place of attempt 1.','sums','di','attempt that counts','','',1,2,NULL);
INSERT INTO "autograder_entry" VALUES(34,'2026-12-30T03:41:04+00:00','the command line','The assignment''s checks or limits were changed.','sums','ed','automatic mark','sums','mean_check',3,0,NULL);
INSERT INTO "autograder_entry" VALUES(35,'2026-12-30T03:41:04+00:00','the grader','0 day(s) late, by the deadline from the desk, by first marker.','sums','cy','late penalty','','',0.3,0,NULL);
INSERT INTO "autograder_entry" VALUES(36,'2026-12-30T03:41:06+00:00','instructor','Joined the course late.','sums','ivy-026a823ee1','extension','','',NULL,'"2099-01-01T23:59:59.999999+00:00"',NULL);
INSERT INTO "autograder_entry" VALUES(37,'2026-12-30T03:41:06+00:00','instructor','Joined the course late.','sums','jo-a8de2b06e9','extension','','',NULL,'"2099-01-01T23:59:59.999999+00:00"',NULL);
INSERT INTO "autograder_entry" VALUES(38,'2026-12-30T03:41:06+00:00','the grader','Attempt 1 was graded.','sums','ivy-026a823ee1','graded','','',NULL,5,NULL);
INSERT INTO "autograder_entry" VALUES(39,'2026-12-30T03:41:06+00:00','ivy-026a823ee1','Only the first number is missing.','sums','ivy-026a823ee1','regrade request','sums','total_check',NULL,NULL,NULL);
INSERT INTO "autograder_entry" VALUES(40,'2026-12-30T03:41:06+00:00','instructor','Close.','sums','ivy-026a823ee1','manual mark','sums','total_check',NULL,1,NULL);
INSERT INTO "autograder_entry" VALUES(41,'2026-12-30T03:41:07+00:00','instructor','Has both points.','sums','ivy-026a823ee1','manual mark','sums','why',NULL,3,NULL);
INSERT INTO "autograder_entry" VALUES(42,'2026-12-30T03:41:07+00:00','instructor','Half is fair.','sums','ivy-026a823ee1','reply to a request','sums','total_check',39,NULL,NULL);
CREATE TABLE autograder_format (
	version INTEGER
);
INSERT INTO "autograder_format" VALUES(1);
CREATE TABLE autograder_rubric_item (
	id INTEGER NOT NULL, 
	assignment VARCHAR(128), 
	"group" VARCHAR(128), 
	notebook VARCHAR(128), 
	cell VARCHAR(128), 
	points FLOAT, 
	words TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "autograder_rubric_item" VALUES(1,'sums','','sums','why',0.5,'Names a far value.');
INSERT INTO "autograder_rubric_item" VALUES(2,'sums','','sums','why',2.5,'Says which way it pulls.');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('c0864ea0846c4399a8ab5c8e86ddd7ee','student_key','f01b2f0fd9ad4337b662cdaba6891dc6','SolutionCell');
INSERT INTO "base_cell" VALUES('99639475c6a042a280eda75afe8a388f','total','f01b2f0fd9ad4337b662cdaba6891dc6','SolutionCell');
INSERT INTO "base_cell" VALUES('c3424326650a4524a8688f1230f6f313','total_check','f01b2f0fd9ad4337b662cdaba6891dc6','GradeCell');
INSERT INTO "base_cell" VALUES('0e690eb2af7c433ea73f7af77cc586a0','mean','f01b2f0fd9ad4337b662cdaba6891dc6','SolutionCell');
INSERT INTO "base_cell" VALUES('2b3ea65ecd294ba499cd9bf4d11d90b0','mean_check','f01b2f0fd9ad4337b662cdaba6891dc6','GradeCell');
INSERT INTO "base_cell" VALUES('7aa18667c945401d976b98804f6c5d90','apples','f01b2f0fd9ad4337b662cdaba6891dc6','SolutionCell');
INSERT INTO "base_cell" VALUES('768092931ff649a5a3a7a5c66a5b303a','apples_check','f01b2f0fd9ad4337b662cdaba6891dc6','GradeCell');
INSERT INTO "base_cell" VALUES('7adeb841c1634b19a96daed81f412830','why','f01b2f0fd9ad4337b662cdaba6891dc6','GradeCell');
INSERT INTO "base_cell" VALUES('84034c91a4444674be300283a967aaa6','why','f01b2f0fd9ad4337b662cdaba6891dc6','SolutionCell');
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
INSERT INTO "comment" VALUES('4f02b3b8a76f4259a3ca7887e91ae98d','735b33e071e747d4b337ad9922be277e','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('0163166083e94f6abfb56e21255b5c7f','735b33e071e747d4b337ad9922be277e','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('e6d9b441cbe94266b527226e5cf09d1e','735b33e071e747d4b337ad9922be277e','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('9cfc61ce58e840e7ac5e4006b576b9b8','735b33e071e747d4b337ad9922be277e','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('7b2541360ee2486e988ebb8331be2c5c','735b33e071e747d4b337ad9922be277e','84034c91a4444674be300283a967aaa6',NULL,'Well put.');
INSERT INTO "comment" VALUES('9797fb98de19412289a9f576566de75b','dedd4055f7a24bf1bbc06f9612d7dab3','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('bf3b52893a1941958a6878ed4f703645','dedd4055f7a24bf1bbc06f9612d7dab3','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('819b5ad9294d4724b9c9be7d5acc7a35','dedd4055f7a24bf1bbc06f9612d7dab3','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('f265ba711a7d41cdbea7700089076f58','dedd4055f7a24bf1bbc06f9612d7dab3','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('76eafc4fa33a4ebaa682cc017cefd452','dedd4055f7a24bf1bbc06f9612d7dab3','84034c91a4444674be300283a967aaa6',NULL,NULL);
INSERT INTO "comment" VALUES('60650fd88d154ab885f5128d3fc6964e','66187d67e5254ba8bf28a22123b23481','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('50f7ea4f5b344f5d90109afb277c37b9','66187d67e5254ba8bf28a22123b23481','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('c898f441121f47afab13e762d498cf28','66187d67e5254ba8bf28a22123b23481','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('9a4f41b246ae4ebb989d58d4df97678e','66187d67e5254ba8bf28a22123b23481','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('0bb983ce98234aaa9fe29a125bf99c52','66187d67e5254ba8bf28a22123b23481','84034c91a4444674be300283a967aaa6',NULL,NULL);
INSERT INTO "comment" VALUES('08c06dad97ef43bb8ec6e46bc9711ba7','f66848e3048e4367ab02b4c82633bdbb','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('858e1ed323ee42cda2a7d317cad90dde','f66848e3048e4367ab02b4c82633bdbb','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('de31a8aad9f44b87ad30ba08eb444c6a','f66848e3048e4367ab02b4c82633bdbb','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('3f6e51fb4e524f98b61579873b71d375','f66848e3048e4367ab02b4c82633bdbb','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('93a8f6c9035344e99e12a928d360c145','f66848e3048e4367ab02b4c82633bdbb','84034c91a4444674be300283a967aaa6',NULL,NULL);
INSERT INTO "comment" VALUES('f250e3bc3dbf4349bf71359059941c86','deec9092c30d4ed895e8f3de5acaa493','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('492e23af0909428d80e5794b1cbda0b5','deec9092c30d4ed895e8f3de5acaa493','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('edfd60308f2246cba0ecef23c77d95e1','deec9092c30d4ed895e8f3de5acaa493','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('24af4352b4364e3e8974f2fd3ace571f','deec9092c30d4ed895e8f3de5acaa493','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('e7c47a33d3804b928fa3b0f088e01722','deec9092c30d4ed895e8f3de5acaa493','84034c91a4444674be300283a967aaa6',NULL,NULL);
INSERT INTO "comment" VALUES('ed8c2473810b4bfcb15aa360b07371be','862a6f27b5fa4b49b10d90a1cc4c1bf3','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('bd74f5b663df48008ab4521ad98734c0','862a6f27b5fa4b49b10d90a1cc4c1bf3','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('9c88cd075ac04229a406e0b97da91416','862a6f27b5fa4b49b10d90a1cc4c1bf3','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('599c5652dffb4d6fa4970920f37ab644','862a6f27b5fa4b49b10d90a1cc4c1bf3','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('f6198c1606b44f8cb215875a51a66d4d','862a6f27b5fa4b49b10d90a1cc4c1bf3','84034c91a4444674be300283a967aaa6',NULL,NULL);
INSERT INTO "comment" VALUES('97c9b91248da4449a18ebff5be5da31b','d6414b72180a4979b34c7dfcc687fc3a','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('6adbb981c09244c1a431407aa9afcdcd','d6414b72180a4979b34c7dfcc687fc3a','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('7040320ae6b147728da7e9eac6c290ae','d6414b72180a4979b34c7dfcc687fc3a','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('b78f321af1e9482a8ff4bd2ce91f8988','d6414b72180a4979b34c7dfcc687fc3a','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('c5ba26140d5a4a3ea8c243e561ca9303','d6414b72180a4979b34c7dfcc687fc3a','84034c91a4444674be300283a967aaa6',NULL,NULL);
INSERT INTO "comment" VALUES('5369afcfc45142858a87bca7041a5ed1','6c14a2b4a92d4cffb12a3fd547519b96','c0864ea0846c4399a8ab5c8e86ddd7ee',NULL,NULL);
INSERT INTO "comment" VALUES('b5146fe496bc4c0f915a75d888105db9','6c14a2b4a92d4cffb12a3fd547519b96','99639475c6a042a280eda75afe8a388f',NULL,NULL);
INSERT INTO "comment" VALUES('a376a5f9718f4f8da316b68a3d68b69a','6c14a2b4a92d4cffb12a3fd547519b96','0e690eb2af7c433ea73f7af77cc586a0',NULL,NULL);
INSERT INTO "comment" VALUES('3729c38ae89d422799a4b15bc0c0c672','6c14a2b4a92d4cffb12a3fd547519b96','7aa18667c945401d976b98804f6c5d90',NULL,NULL);
INSERT INTO "comment" VALUES('40843aa59dfc4cc5b2f8dc42c45e7143','6c14a2b4a92d4cffb12a3fd547519b96','84034c91a4444674be300283a967aaa6',NULL,NULL);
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
INSERT INTO "grade" VALUES('d97192ad3c61459eabe435694dab8c88','735b33e071e747d4b337ad9922be277e','c3424326650a4524a8688f1230f6f313',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a91b9600f8a74e8681e0727fb4325e00','735b33e071e747d4b337ad9922be277e','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('640eb77be58743d4846939ee7c4d7640','735b33e071e747d4b337ad9922be277e','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('01d4568aeb124a9daee9fc1c5a182722','735b33e071e747d4b337ad9922be277e','7adeb841c1634b19a96daed81f412830',NULL,3.0,NULL,0);
INSERT INTO "grade" VALUES('83c728c14b0e4f0a889cecbb7d16b41b','dedd4055f7a24bf1bbc06f9612d7dab3','c3424326650a4524a8688f1230f6f313',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('b0130ba84ba74bdca36bff1fd2f6b63b','dedd4055f7a24bf1bbc06f9612d7dab3','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('8d33634f409c46d587c55fb838331858','dedd4055f7a24bf1bbc06f9612d7dab3','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('4f21ee3c5d224393b55364217e686ade','dedd4055f7a24bf1bbc06f9612d7dab3','7adeb841c1634b19a96daed81f412830',NULL,0.5,NULL,0);
INSERT INTO "grade" VALUES('1e8882fd26174c27974c4c272e64a6c7','66187d67e5254ba8bf28a22123b23481','c3424326650a4524a8688f1230f6f313',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('d81c1e4b9182448c870628ce9641f4fb','66187d67e5254ba8bf28a22123b23481','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('88041b31e18046e09036a6092c757657','66187d67e5254ba8bf28a22123b23481','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('fb3922eff6544ceeafedca05730aa872','66187d67e5254ba8bf28a22123b23481','7adeb841c1634b19a96daed81f412830',NULL,3.0,0.5,0);
INSERT INTO "grade" VALUES('225db655711c4aa99846548dc910829a','f66848e3048e4367ab02b4c82633bdbb','c3424326650a4524a8688f1230f6f313',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('ef23b8bf10874c909115b36a19e8502a','f66848e3048e4367ab02b4c82633bdbb','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('c99eb468e330483197a3820de6433db8','f66848e3048e4367ab02b4c82633bdbb','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('2a402635396d4a7c9afc7ae71db60d75','f66848e3048e4367ab02b4c82633bdbb','7adeb841c1634b19a96daed81f412830',NULL,0.5,NULL,1);
INSERT INTO "grade" VALUES('462622f3a8174e609c1b9d8efdc3ae97','deec9092c30d4ed895e8f3de5acaa493','c3424326650a4524a8688f1230f6f313',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('f8d971a2d9914149831819ab1eddbb68','deec9092c30d4ed895e8f3de5acaa493','2b3ea65ecd294ba499cd9bf4d11d90b0',0.0,2.0,NULL,1);
INSERT INTO "grade" VALUES('39129757b90947f2a22a0aace6aa5e5f','deec9092c30d4ed895e8f3de5acaa493','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('dca33745eb0a4d578c6bb7e5f7fc7d9e','deec9092c30d4ed895e8f3de5acaa493','7adeb841c1634b19a96daed81f412830',NULL,3.0,NULL,0);
INSERT INTO "grade" VALUES('ab518e035c414c92b1a0e17536cedfbb','862a6f27b5fa4b49b10d90a1cc4c1bf3','c3424326650a4524a8688f1230f6f313',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('24be4e999dbb408c9370815467e9704c','862a6f27b5fa4b49b10d90a1cc4c1bf3','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('431394ffa2444847b173223fdcdbd843','862a6f27b5fa4b49b10d90a1cc4c1bf3','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a02395fae02e4cba86f9674d04f4cfd0','862a6f27b5fa4b49b10d90a1cc4c1bf3','7adeb841c1634b19a96daed81f412830',NULL,0.5,NULL,0);
INSERT INTO "grade" VALUES('ca83265e03ab4dce8dfae1b9b61fa29e','d6414b72180a4979b34c7dfcc687fc3a','c3424326650a4524a8688f1230f6f313',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('da854ac0f6eb46c3bf244fec6670cb1d','d6414b72180a4979b34c7dfcc687fc3a','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a372c19722264817aa7b37b049f98def','d6414b72180a4979b34c7dfcc687fc3a','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('f60b9d3f998b466e85107cabb046c6aa','d6414b72180a4979b34c7dfcc687fc3a','7adeb841c1634b19a96daed81f412830',NULL,3.0,NULL,0);
INSERT INTO "grade" VALUES('c85c78ceffc44645827c7112c9cf7695','6c14a2b4a92d4cffb12a3fd547519b96','c3424326650a4524a8688f1230f6f313',0.0,1.0,NULL,0);
INSERT INTO "grade" VALUES('df2086dafb4945cfbd4525b57ccd5160','6c14a2b4a92d4cffb12a3fd547519b96','2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a5b1be5474844a3491507c5c508461d8','6c14a2b4a92d4cffb12a3fd547519b96','768092931ff649a5a3a7a5c66a5b303a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('25bbb56de35e4e079562b7915ee40922','6c14a2b4a92d4cffb12a3fd547519b96','7adeb841c1634b19a96daed81f412830',NULL,3.0,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('c3424326650a4524a8688f1230f6f313',2.0,'code');
INSERT INTO "grade_cells" VALUES('2b3ea65ecd294ba499cd9bf4d11d90b0',3.0,'code');
INSERT INTO "grade_cells" VALUES('768092931ff649a5a3a7a5c66a5b303a',2.0,'code');
INSERT INTO "grade_cells" VALUES('7adeb841c1634b19a96daed81f412830',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('f01b2f0fd9ad4337b662cdaba6891dc6','sums','b8dbb24e27684ce6ba2ff964da34b95b','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('c0864ea0846c4399a8ab5c8e86ddd7ee');
INSERT INTO "solution_cells" VALUES('99639475c6a042a280eda75afe8a388f');
INSERT INTO "solution_cells" VALUES('0e690eb2af7c433ea73f7af77cc586a0');
INSERT INTO "solution_cells" VALUES('7aa18667c945401d976b98804f6c5d90');
INSERT INTO "solution_cells" VALUES('84034c91a4444674be300283a967aaa6');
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
INSERT INTO "source_cell" VALUES('71ee0c75039d4770954d0aeea14799b8','intro','markdown',1,'# Sums

Add numbers up.','32da751326b589f735f599c5c9e9aed0','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('574d0ef6ae86408a9ccc2b35070946dd','setup','code',1,'from sums_checks import check','9eb4317d13934384417cf54668be611f','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('3746739a939142fe9e97610a49c882bf','about_student_key','markdown',1,'**Your own numbers**

Some questions here have figures, or an order of options, that are yours alone. They come from your **key**. Put your student id or your email between the quotes below, unless it is there already, and run both cells. Each such question then appears when you run its cell.

Keep the same key until you hand in, because another key gives other numbers.','061242b6bb1f257e92a8d97e46d845ff','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('eb7b6a6c4c2b448685f7539e51a95f58','student_key','code',0,'STUDENT = "..."','9aa08825ae35d35f6a827d0944c393be','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('66f7f0ef9feb41dba2eb6835402186b0','student_key_term','code',1,'from autograder.student.draws import confirm_key

NUMBERS_TERM = "2026-autumn"
confirm_key()','14ab62332dd00acd74edc6c92db00cc2','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('f4aff32accbf45e8a15f249245570027','about_total','markdown',1,'## Totals

Write `total`.','e4fbe8b0fdcedc6dda2734e7e4a5ae9a','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('56e00fb33dcc492aaf446c9a9e5ca032','total','code',0,'def total(numbers):
    """The sum of the numbers."""
    # YOUR CODE HERE
    raise NotImplementedError()','677887db207ad44500f1e44b51419470','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('8129c16c705c434885156c7bbb6198ac','total_check','code',1,'check("total")
### BEGIN HIDDEN TESTS
# `autograder sync` writes this cell and the answer cell from total.py.
from autograder.checks import grade
from solutions.sums import total as key

grade(key, exercise="total")
### END HIDDEN TESTS','17ebb214e0220f63e0d7b42247498f22','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('ffb75bd383994041805711d3eb928747','about_mean','markdown',1,'## Means

Write `mean`.','450849a9a407179eb3c9903cddeb2719','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('5113f3e9c9b74600bc1e9d468a9a9b1d','mean','code',0,'def mean(numbers):
    """The mean of the numbers."""
    # YOUR CODE HERE
    raise NotImplementedError()','e612e6e300b4fc4648f49340dd7dc66d','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('c15a3e27312648c0adbaa899f56d2d73','mean_check','code',1,'check("mean")
### BEGIN HIDDEN TESTS
# `autograder sync` writes this cell and the answer cell from mean.py.
from autograder.checks import grade
from solutions.sums import mean as key

grade(key, exercise="mean")
### END HIDDEN TESTS','d178cce7d1452cddc81206170e74f4b5','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('a624aa4e0b394305bdc7ab56071b7730','about_apples','markdown',1,'## Apples','1a6285f5c40c7bb88de56f1fb00bdc8e','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('e3605adbaf74476185c38338c7e27bd7','about_apples_own','code',1,'# @title Run this cell to see your own question
# Answer the question as it is printed below this cell.
import sums_numbers
from autograder.student.draws import show_question

show_question([
    "One basket holds {{baskets.red}} red apples, and another {{baskets.green}} green ones. How many are there `in_all`?",
], sums_numbers)','6a63fd11edc5dd7f17e1c6441ae05da4','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('147e1a5fb77d430c975297359865795e','apples','code',0,'in_all = ...','fd90a4e377d2fffecb06c5a86b0fd2dd','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('03ab19c0eb0b4a02b58cbcc3b7ccea04','apples_check','code',1,'check("apples")
### BEGIN HIDDEN TESTS
# `autograder sync` writes this cell and the answer cell from apples.py.
from autograder.checks import grade
from solutions.sums import apples as key

grade(key, exercise="apples")
### END HIDDEN TESTS','35b4d9d19058f9da90b39ec4f43be0ab','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('dfec626e86a245caab4cbcc24cabe616','ask','markdown',1,'## Outliers

When does a mean mislead?
=== BEGIN MARK SCHEME ===
- 1 point: names an outlier.
- 2 points: says which way it pulls.
=== END MARK SCHEME ===','318a7d3c6d6d098c1abfae9468a7e242','f01b2f0fd9ad4337b662cdaba6891dc6');
INSERT INTO "source_cell" VALUES('7d884ce324814e0baaf4d31fa38bab17','why','markdown',0,'YOUR ANSWER HERE','cfe06a67cff536de89b3d484993c5913','f01b2f0fd9ad4337b662cdaba6891dc6');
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
INSERT INTO "student" VALUES('cy',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('di',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('ed',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('fay',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('gus',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('hal_4022','hal',NULL,NULL,NULL);
INSERT INTO "student" VALUES('ivy-026a823ee1','ivy',NULL,NULL,NULL);
INSERT INTO "student" VALUES('jo-a8de2b06e9','jo',NULL,NULL,NULL);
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
INSERT INTO "submitted_assignment" VALUES('4a0d6e83785244aab27c5967ee80cd8c','b8dbb24e27684ce6ba2ff964da34b95b','ann','2026-12-15 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('7b093687a577411b9d1162e47344bd4d','b8dbb24e27684ce6ba2ff964da34b95b','bo','2026-12-17 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('1dd6c8e209284a70bb73497cad06cde6','b8dbb24e27684ce6ba2ff964da34b95b','cy','2026-12-18 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('a23f32e9cd4e4bfc999842b9aed8bbf5','b8dbb24e27684ce6ba2ff964da34b95b','di','2026-12-14 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('9c603dcf1f7f4a58a4f59cdb6bc7e7bd','b8dbb24e27684ce6ba2ff964da34b95b','ed','2026-12-14 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('3ee55f43a2964617b8f7a9a0c9851875','b8dbb24e27684ce6ba2ff964da34b95b','fay',NULL,NULL);
INSERT INTO "submitted_assignment" VALUES('a11ca942d6004ce8b83a491890fc59a1','b8dbb24e27684ce6ba2ff964da34b95b','hal_4022',NULL,NULL);
INSERT INTO "submitted_assignment" VALUES('215cf3b7500c4d28bbeaf65cd3e2601f','b8dbb24e27684ce6ba2ff964da34b95b','ivy-026a823ee1','2026-12-30 03:41:06.410083',NULL);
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
INSERT INTO "submitted_notebook" VALUES('735b33e071e747d4b337ad9922be277e','4a0d6e83785244aab27c5967ee80cd8c','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('dedd4055f7a24bf1bbc06f9612d7dab3','7b093687a577411b9d1162e47344bd4d','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('66187d67e5254ba8bf28a22123b23481','1dd6c8e209284a70bb73497cad06cde6','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('f66848e3048e4367ab02b4c82633bdbb','a23f32e9cd4e4bfc999842b9aed8bbf5','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('deec9092c30d4ed895e8f3de5acaa493','9c603dcf1f7f4a58a4f59cdb6bc7e7bd','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('862a6f27b5fa4b49b10d90a1cc4c1bf3','3ee55f43a2964617b8f7a9a0c9851875','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('d6414b72180a4979b34c7dfcc687fc3a','a11ca942d6004ce8b83a491890fc59a1','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('6c14a2b4a92d4cffb12a3fd547519b96','215cf3b7500c4d28bbeaf65cd3e2601f','f01b2f0fd9ad4337b662cdaba6891dc6',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
CREATE INDEX autograder_entry_of ON autograder_entry (assignment, kind, student, notebook, cell);
COMMIT;
