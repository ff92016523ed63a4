"""From each LMS's download to its grade file. All names here are synthetic."""

import codecs
import csv
import zipfile

import pytest

from autograder.course.zips import zipped
from tests.support import WRONG_TOTAL, Work, configure, mark_by_hand, write_notebook

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7709),Sums lab (7710),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,14.00,(read only)
"Quill, Ada",4021,S1,aquill,A,5.00,,90
"Quill, Ada",4022,S2,aquill2,A,,3.00,80
"Held, Hal",4023,S3,hal,A,,9.00,70
"Away, Al",4024,S4,al,A,,8.00,60
"Gone, Gil",4025,S5,gil,A,,,
"Student, Test",4999,,9f8e,A,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 17","Ada O'Quill",a@example.edu,Submitted,,14.00,Yes,-,-,Keep this
"Participant 18","Ada O'Quill",b@example.edu,Submitted,3.00,14.00,Yes,-,"Monday, 2 March 2026",
"Participant 19","Hal Held",h@example.edu,Submitted,9.00,14.00,Yes,-,-,
"""
BLACKBOARD = """\
"Last Name"\t"Username"\t"Total [Total Pts: up to 14 Score] |1"\t"Lab [Total Pts: 14 Score] |55102"
"Quill"\t"a_quill"\t""\t""
"Quill"\t"a_quill2"\t""\t""
"Held"\t"hal"\t""\t"9"
"Pat"\t"pat_previewuser"\t""\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:14 Weight:5>,\
End-of-Line Indicator
#S1,#aquill,Quill,Ada,,#
#S2,#bo,Núñez,Bo,,#
#S3,#hal,Held,Hal,9,#
"""


@pytest.fixture
def round_trip(course, tiny, autograder, build_once):
    """Grades a right, a partly right and an unreadable notebook under these names, and exports."""
    configure(course, "c.Policy.written_answers = False", "c.Policy.timezone = 'UTC'")

    def grade(*names):
        work = [Work(tiny.assignment).content, Work(tiny.assignment, total=WRONG_TOTAL).content]
        files = dict(zip(names, [*work, b"%PDF", *work], strict=False))
        (course / "download.zip").write_bytes(zipped(files))
        autograder("grade", "sums", "download.zip", "--jobs", 1, "--without-times", expect=1)

    def go(lms, names, template, *options, expect=0):
        build_once(course, grade, *names)
        if template:
            content = template if isinstance(template, bytes) else template.encode()
            (course / "template.csv").write_bytes(content)
            options += ("--template", "template.csv")
        printed = autograder("export", "sums", "--to", lms, *options, expect=expect)
        files = [path.read_bytes() for path in course.glob(f"exports/sums-{lms}.*")]
        return files[0] if files else None, printed.out + printed.err

    return go


LATE_COSTS = "c.Policy.late_penalty_per_day = 0.1", "c.Policy.deadlines = {'sums': '2027-01-15'}"
CANVAS_NAMES = [
    "quillada_4021_81_s.ipynb",
    "quillada_LATE_4022_82_s.ipynb",
    "heldhal_4023_83_s.pdf",
]
MOODLE_NAMES = [
    f"{who}_assignsubmission_file/s.ipynb"
    for who in ("Ada OQuill_17", "Ada OQuill_18", "Hal Held_19")
]


def test_canvas(round_trip, course):
    configure(course, *LATE_COSTS, "c.Policy.late_penalty_by = 'autograder'")
    file, said = round_trip("canvas", [*CANVAS_NAMES, "newnia_4099_84_s.ipynb"], CANVAS)
    assert file.decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums lab (7710)",
        "    Points Possible,,,,,14.00",
        '"Quill, Ada",4021,S1,aquill,A,14.00',
        '"Quill, Ada",4022,S2,aquill2,A,9.00',
    ]
    for line in (
        "heldhal_4023: Held",
        "Left out Away, Al; Gone, Gil: not submitted",
        "newnia_4099: not in the template",
    ):
        assert line in said
    assert "is a PDF" in (course / "exports/sums-feedback/heldhal_4023.html").read_text()


def test_canvas_with_semicolons_decimal_commas_and_an_excused_student(round_trip):
    template = CANVAS.replace(",", ";").replace(".00", ",00").replace("A;;3,00", "A;;EX")
    file, said = round_trip("canvas", CANVAS_NAMES, template.encode("utf-8-sig"))
    assert file.startswith(codecs.BOM_UTF8)
    assert file.decode().splitlines()[2:] == ['"Quill; Ada";4021;S1;aquill;A;14,00']
    assert "excused" in said


def test_without_a_template_the_points_are_asked_once(round_trip, autograder):
    file, said = round_trip("canvas", CANVAS_NAMES, None, expect=2)
    assert file is None and "--out-of" in said
    export = "export", "sums", "--output", "-", "--to"
    for options in (["--out-of", 70], []):
        assert autograder(*export, "canvas", *options).out.splitlines()[1:] == [
            "    Points Possible,,,70.00",
            "quillada_4021,4021,,70.00",
            "quillada_4022,4022,,50.00",
        ]
    for other in (["brightspace"], ["canvas", "--column", "Resit"], ["csv", "--out-of", 70]):
        assert "--out-of" in autograder(*export, *other, expect=2).err
    assert "quillada_4022,10.00" in autograder(*export, "brightspace", "--out-of", 14).out
    assert "above zero" in autograder(*export, "canvas", "--out-of", "nan", expect=2).err


def test_unmarked_written_answers_keep_a_student_out(round_trip, course):
    configure(course, "c.Policy.written_answers = True")
    round_trip("canvas", CANVAS_NAMES, CANVAS, expect=1)
    mark_by_hand(course, "quillada_4021", 1)
    file, said = round_trip("canvas", CANVAS_NAMES, CANVAS, expect=1)
    assert file.decode().splitlines()[2:] == ['"Quill, Ada",4021,S1,aquill,A,11.20']
    assert "quillada_4022: 1 written answer is still unmarked" in said


def test_moodle(round_trip, course):
    file, _ = round_trip("moodle", MOODLE_NAMES, MOODLE.encode("utf-8-sig"))
    header, *rows = file.decode("utf-8-sig").splitlines()
    assert header.endswith("Last modified (grade)")
    assert rows == [
        "Participant 17,Ada O'Quill,a@example.edu,Submitted,14.00,14.00,Yes,-,-",
        "Participant 18,Ada O'Quill,b@example.edu,Submitted,10.00,14.00,Yes,-,"
        '"Monday, 2 March 2026"',
    ]
    assert zipfile.ZipFile(course / "exports/sums-moodle-feedback.zip").namelist() == [
        f"{who}_assignsubmission_file/feedback.html"
        for who in ("Ada O Quill_17", "Ada O Quill_18", "Hal Held_19")
    ]


def test_moodle_in_another_language(round_trip):
    template = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
    template += "Teilnehmer/in17;Ada O'Quill;Abgegeben;;100,00;-\n"
    template += "Teilnehmer/in18;Ada O'Quill;Abgegeben;;100,00;-\n"
    file, _ = round_trip("moodle", MOODLE_NAMES, template)
    assert [line.split(";")[3] for line in file.decode().splitlines()[1:]] == ["100,00", "71,43"]


def test_moodle_never_gives_a_mark_to_another_persons_row(round_trip, course):
    file, said = round_trip(
        "moodle", MOODLE_NAMES, MOODLE.replace('17","Ada O\'Quill', '17","Cy Else')
    )
    assert b"Participant 17" not in file and "another name under this id" in said
    assert len(zipfile.ZipFile(course / "exports/sums-moodle-feedback.zip").namelist()) == 2


def test_blackboard(round_trip):
    names = [
        f"Lab_{who}_attempt_2026-03-04-21-15-09_s.ipynb" for who in ("a_quill", "a_quill2", "hal")
    ]
    file, said = round_trip("blackboard", names, BLACKBOARD.encode("utf-16"))
    assert file.startswith(codecs.BOM_UTF16) and "previewuser" not in said
    assert file.decode("utf-16").splitlines() == [
        '"Username"\t"Lab [Total Pts: 14 Score] |55102"',
        '"a_quill"\t"14.00"',
        '"a_quill2"\t"10.00"',
    ]


def brightspace_names(*people):
    return [f"{who} - Mar 4, 2026 915 PM/s.ipynb" for who in people]


def test_brightspace(round_trip):
    names = brightspace_names("1-9 - Ada Quill", "2-9 - Bo Núñez", "3-9 - Hal Held")
    file, _ = round_trip("brightspace", names, BRIGHTSPACE)
    assert file.decode().splitlines() == [
        "OrgDefinedId,Username,Sums Points Grade <Numeric MaxPoints:14 Weight:5>,"
        "End-of-Line Indicator",
        "#S1,#aquill,14.00,#",
        "#S2,#bo,10.00,#",
    ]


def test_brightspace_namesakes_wait_for_the_roster(round_trip, course):
    names = brightspace_names("1-9 - Ada Quill", "2-9 - Ada Quill", "3-9 - Hal Held")
    template = BRIGHTSPACE.replace("Núñez,Bo", "Quill,Ada")
    file, said = round_trip("brightspace", names, template)
    (line,) = (line for line in said.splitlines() if "cannot be told from another" in line)
    assert len(file.splitlines()) == 1 and line.startswith("Left out Ada Quill_1; Ada Quill_2: ")
    (course / "roster.csv").write_text("id,lms_user_id\nbo,1\naquill,2\n")
    file, _ = round_trip("brightspace", names, template)
    assert file.decode().splitlines()[1:] == ["#S2,#bo,14.00,#", "#S1,#aquill,10.00,#"]


@pytest.mark.parametrize(
    ("lms", "template", "cause"),
    [
        ("moodle", None, "Add --template"),
        ("blackboard", CANVAS, "no header row with a `Username` column"),
        ("moodle", CANVAS, "not a grading worksheet"),
        ("moodle", MOODLE.replace("14.00", "Pass|Fail"), "no maximum grade"),
        (
            "canvas",
            CANVAS.replace("Sums lab", "Lab"),
            "--column which of these takes the marks: Quiz",
        ),
        ("canvas", CANVAS.replace("14.00", "0.00"), "out of 0 points"),
    ],
)
def test_a_template_that_will_not_do_says_why(round_trip, lms, template, cause):
    file, said = round_trip(lms, CANVAS_NAMES, template, expect=2)
    assert file is None and cause in said


def test_templates_that_a_spreadsheet_has_saved_again(round_trip):
    file, said = round_trip("canvas", CANVAS_NAMES, CANVAS.replace("4021", "4021.0"))
    assert b"aquill,A,14.00" in file and "in the column Sums lab (7710)" in said
    resaved = MOODLE.replace(",", ";").replace(".00", ",00").replace("Monday;", "Monday,")
    assert (
        b"Submitted;10,00;14,00" in round_trip("moodle", MOODLE_NAMES, resaved.replace('"', ""))[0]
    )


def test_brightspaces_number_is_never_taken_for_a_student_number(round_trip, course):
    (course / "roster.csv").write_text("id,lms_user_id\naquill,5123\n")
    names = brightspace_names("5123-9 - Ada Quill", "2-9 - Cy Else", "3-9 - Hal Held")
    file, _ = round_trip("brightspace", names, BRIGHTSPACE.replace("#S2", "#5123"))
    assert file.decode().splitlines()[1:] == ["#S1,#aquill,14.00,#"]


def test_another_assignments_column_is_never_taken(round_trip, course):
    template = CANVAS.replace("Sums lab", "Lab 10")
    assert round_trip("canvas", CANVAS_NAMES, template, "--column", "Lab 1", expect=2)[0] is None
    write_notebook(course / "source/lab/lab.ipynb", [])
    assert round_trip("blackboard", CANVAS_NAMES, BLACKBOARD, expect=2)[0] is None


BLACKBOARD_NAMES_FOR_DOUBT = [
    f"Lab_{who}_attempt_2026-03-04-21-15-09_s.{kind}"
    for who, kind in [("ann", "ipynb"), ("bo", "ipynb"), ("hal", "pdf")]
]


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        ("sums [Total Pts: 100 Percentage]", '"ann","100.00"'),
        ("sums [Total Pts: 14 Percentage]", "is shown as Percentage"),
        ("sums [Total Pts: 14 Letter]", "is shown as Letter"),
        ("Lab 1 [Total Pts: 14 Letter]", "Say with --column"),
    ],
)
def test_blackboards_marks_never_go_to_the_column_that_is_left(round_trip, ours, expected):
    template = f"Username,{ours} |1,Attendance [Total Pts: 100 Score] |2\nann,,\nbo,,\n"
    is_written = expected.startswith('"')
    file, printed = round_trip(
        "blackboard", BLACKBOARD_NAMES_FOR_DOUBT, template, expect=0 if is_written else 2
    )
    assert expected in (file.decode() if is_written else " ".join(printed.split()))
    assert b"Attendance" not in (file or b"")


def test_who_charges_for_lateness_is_asked_once(round_trip, course, autograder):
    configure(course, *LATE_COSTS, "c.Policy.attempt = 'best'")
    file, printed = round_trip("canvas", CANVAS_NAMES, CANVAS, expect=2)
    assert file is None and "--late-penalty-by" in printed
    graded = autograder("grade", "sums", "download.zip", expect=1)
    assert "only each student's latest attempt" in " ".join(graded.err.split())

    export = "export", "sums", "--to", "canvas", "--template", "template.csv", "--output", "-"
    assert "aquill2,A,9.00" in autograder(*export, "--late-penalty-by", "autograder").out
    assert "aquill2,A,9.00" in autograder(*export).out
    assert "aquill2,A,10.00" in autograder(*export, "--late-penalty-by", "lms").out
    assert "aquill2,A,10.00" in autograder(*export).out
    configure(course, "c.Policy.late_penalty_by = 'autograder'")
    assert "aquill2,A,10.00" in autograder(*export).out


def test_no_upload_is_advised_when_nobody_is_ready(round_trip, course):
    configure(course, "c.Policy.written_answers = True")
    _, printed = round_trip("canvas", CANVAS_NAMES, CANVAS, expect=1)
    assert "nothing to upload" in printed and "Import" not in printed


def test_moodles_due_dates_and_drafts_decide_the_marks(course, tiny, autograder):
    configure(course, *LATE_COSTS, "c.Policy.written_answers = False", "c.Policy.timezone = 'UTC'")
    work = Work(tiny.assignment).content
    (course / "all.zip").write_bytes(zipped(dict.fromkeys(MOODLE_NAMES, work)))
    day = '"Sunday, 17 January 2027, 9:00 AM"'
    sheet = f"""\
Identifier,Status,Due date,Grade,Maximum grade,Last modified (submission),Last modified (grade)
Participant 17,Submitted for grading,{day},,7,{day},-
Participant 18,Submitted for grading,"Friday, 15 January 2027, 9:00 AM",,7,{day},-
Participant 19,Draft (not submitted),{day},,7,{day},-
"""
    (course / "sheet.csv").write_text(sheet)
    export = "export", "sums", "--to", "moodle", "--template", "sheet.csv", "--output", "-"

    def marks(*options, expect):
        printed = autograder(*export, *options, expect=expect)
        return [row["Grade"] for row in csv.DictReader(printed.out.splitlines())]

    def grade(*options):
        results = autograder("grade", "sums", "--times", "sheet.csv", "--json", *options).results
        return [result["total"] for result in results.values()]

    assert grade("all.zip", "--dry-run") == grade("all.zip") == [7, 5.6, None]
    assert marks(expect=2) == []
    assert marks("--late-penalty-by", "autograder", expect=1) == ["7.00", "5.60"]
    autograder(*export[:-2], expect=1)
    assert len(zipfile.ZipFile(course / "exports/sums-moodle-feedback.zip").namelist()) == 2

    sheet = sheet.replace("Friday, 15", "Saturday, 16").replace("Draft (not", "Submitted (")
    (course / "sheet.csv").write_text(sheet)
    assert marks(expect=1) == ["7.00"]
    assert grade() == [7, 6.3, 7]
