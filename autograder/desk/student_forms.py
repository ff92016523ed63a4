"""The forms of the staff's page for one student."""

from wtforms import BooleanField, HiddenField, SelectField

from autograder.course.fingerprint import digest_of
from autograder.rules.standing import Standing
from autograder.web.forms import Form, Lines, Moment, Text


class MarkForm(Form):
    score = Text("Mark", render_kw={"inputmode": "decimal", "autocomplete": "off"})
    why = Text("Reason, for the history")
    comment = Lines("Comment, which the student sees")
    with_comment = BooleanField("and its comment")


class ReplyForm(Form):
    reply = Lines("Your reply")


class TimeForm(Form):
    attempt = SelectField("Attempt", coerce=int)
    time = Moment("Handed in")
    why = Text("Reason", description="Optional. The student does not see it.")
    zone = HiddenField()


def digest_of_marks(standing: Standing | None) -> str:
    """Digest the work and marks shown, so that a save notices someone else's change."""
    if standing is None or standing.attempt is None:
        return ""
    shown = standing.attempt.digest, standing.marks.scores, standing.marks.comments
    return digest_of(repr(shown))[:16]


def digest_of_attempts(standing: Standing | None) -> str:
    """Digest all the work shown, so that a decision notices an attempt that came meanwhile."""
    return digest_of(repr([each.digest for each in standing.attempts] if standing else []))[:16]
