"""Templates in other languages and forms, filled in from a standing of 5 out of 10."""

import csv
import io

import pytest

from autograder.errors import CourseError
from autograder.exports.exporting import WRITERS
from autograder.exports.gradefile import Export
from tests.rules.support import handed, standing

ENGLISH = "Identifier;Full name;Status;Grade;Maximum grade;Grade can be changed;Feedback comments"
GERMAN = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
    "Feedback als Kommentar"
)
FRENCH = "Identifiant;Nom complet;Statut;Note;Note maximale;La note peut être modifiée"


@pytest.fixture
def filled(tmp_path):
    def fill(lms, *lines, separator=";"):
        (tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
        ann = standing(handed(5, identity={"lms": "moodle", "id": "17", "name": "Ann Roe"}))
        file = WRITERS[lms](Export(lms, "sums", [ann], {}, tmp_path / "t.csv"))
        return list(csv.reader(io.StringIO(file.content.decode()), delimiter=separator))

    return fill


@pytest.mark.parametrize("header", [ENGLISH, GERMAN, FRENCH])
@pytest.mark.parametrize(
    ("maximum", "mark"), [("15", "7.50"), ("15.000", "7.50"), ("100,000", "50,00")]
)
def test_a_worksheet_has_any_number_of_decimals(filled, header, maximum, mark):
    assert filled("moodle", header, f"Participant 17;Ann Roe;-;;{maximum};Yes")[1][3] == mark


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (ENGLISH, "Participant 17;Ann Roe;Draft (not submitted) - Graded;;10.00;Yes"),
        (GERMAN, "Teilnehmer/in17;Ann Roe;Entwurf (nicht abgegeben);;10,00;Ja"),
        (GERMAN, "Teilnehmer/in17;Ann Roe;Zur Bewertung abgegeben;;10,00;Nein"),
        (GERMAN, "Teilnehmer/in17;Cy Else;Zur Bewertung abgegeben;;10,00;Ja"),
    ],
)
def test_a_draft_a_locked_grade_and_a_stranger_get_no_mark(filled, header, row):
    assert filled("moodle", header, row) == [header.split(";")[:-1]]


@pytest.mark.parametrize(
    ("display", "mark"), [("20 Puntuación", "10.00"), ("100 Porcentaje", "50.00"), ("20", "10.00")]
)
def test_blackboard_in_spanish(filled, display, mark):
    header = ["Nombre de usuario", f"sums [Puntos totales: {display}] |7"]
    sheet = filled("blackboard", ",".join(header), "ann,", separator=",")
    assert sheet == [header, ["ann", mark]]


@pytest.mark.parametrize("display", ["20 Porcentaje", "100 Escala Chilena", "7 1 to 7"])
def test_blackboard_is_filled_only_if_the_display_is_known(filled, display):
    with pytest.raises(CourseError, match=f"is shown as {display.partition(' ')[2]}"):
        filled("blackboard", f"Username,sums [Total Pts: {display}] |7", "ann,")
