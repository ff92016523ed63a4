"""`Column` reads and writes a link's column in the LMS's gradebook, and reads the roster."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode, urlsplit

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.names_roles import NamesRolesProvisioningService

from autograder.lms_state.links import Link, Unseen
from autograder.lms_state.lms_marks import LmsMark, MarkInLms

from .claims import due_date
from .tool import AGS, Connector, Tool

SCORE, RESULTS, COLUMNS = (f"{AGS}scope/{s}" for s in ("score", "result.readonly", "lineitem"))
COLUMNS_TO_READ = f"{COLUMNS}.readonly"
RESULT_LIST = "application/vnd.ims.lis.v2.resultcontainer+json"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
NO_COLUMN = (
    "This link has no column in the LMS's gradebook. In Canvas, that happens to a link that was "
    "added as a module item: make an assignment of the type External Tool instead, pick the same "
    "notebook, and have students open that once. Their work is kept, and its marks follow."
)


def can_be_read(link: Link) -> bool:
    return RESULTS in link.endpoint.get("scope", [])


def is_canvas(link: Link) -> bool:
    """Tell whether the link is in Canvas. One from the first release is known only by its host."""
    host = urlsplit(link.course.issuer).hostname or ""
    return link.family == "canvas" or host.endswith(".instructure.com")


def site_name(link: Link) -> str:
    """Return what students call the LMS."""
    if is_canvas(link):
        return "Canvas"
    return "Moodle" if link.family == "moodle" else "your course site"


def unseen_at(link: Link) -> Unseen | None:
    """Say what a score might overwrite unnoticed. In Canvas, any score ends an excusal."""
    if not can_be_read(link):
        return "marks"
    return "excusals" if is_canvas(link) else None


class Column:
    def __init__(self, tool: Tool, link: Link) -> None:
        platform = tool.platform(link.course.issuer, link.course.client_id)
        if platform is None:
            raise LtiException("Its platform is no longer in the service's settings.")
        self.platform, self.connector, self._link = platform, Connector(tool, platform), link
        self._endpoint = link.endpoint
        self.url: str | None = self._endpoint.get("lineitem")
        wanted = [SCORE, RESULTS, COLUMNS, COLUMNS_TO_READ]
        self._scopes = [scope for scope in wanted if scope in self._endpoint.get("scope", [])]
        endpoint: Any = self._endpoint | {"scope": self._scopes}
        self._service = AssignmentsGradesService(self.connector, endpoint)

    def find(self, maximum: float | None = None) -> None:
        """Look for the column if the launch named none. With a `maximum`, make a missing one."""
        if self.url:
            return
        if not self._endpoint.get("lineitems"):
            raise LtiException("The LMS gave no gradebook column. Let the tool send grades.")
        if maximum is None:
            column = self._service.find_lineitem_by_resource_link_id(self._link.resource)
        else:
            new = LineItem().set_label(self._link.title).set_score_maximum(maximum)
            new.set_tag(self._link.assignment or "").set_resource_link_id(self._link.resource)
            column = self._service.find_or_create_lineitem(new, find_by="resource_link_id")
        self.url = column.get_id() if column else None

    def maximum_and_due(self) -> tuple[float, str] | None:
        """Read the column's points and the class's due date, or return None if we may not."""
        if not (self.url and self._service.can_read_lineitem()):
            return None
        column = self._service.get_lineitem(self.url)
        maximum = column.get_score_maximum()
        return None if maximum is None else (float(maximum), due_date(column.get_end_date_time()))

    def mark_of(self, user: str) -> MarkInLms:
        return self.marks(user).get(user, MarkInLms())

    def marks(self, user: str | None = None) -> dict[str, MarkInLms]:
        """Return the marks that the LMS holds for one user or for all, by its id of each user."""
        if not self.url:
            return {}
        parts = urlsplit(self.url)
        query = parts.query
        if user:
            query = f"{query}&{urlencode({'user_id': user})}".removeprefix("&")
        url = parts._replace(path=f"{parts.path.rstrip('/')}/results", query=query).geturl()
        pages: Any = self.connector.get_paginated_data(self._scopes, url, accept=RESULT_LIST)
        return {
            str(result["userId"]): MarkInLms(float(score), float(result.get("resultMaximum") or 1))
            for page in pages
            for result in page["body"] or []
            if (score := dict(result).get("resultScore")) is not None
        }

    def post(self, mark: LmsMark, stamp: float, comment: str | None, is_new_work: bool) -> None:
        if mark.score is None or mark.maximum is None:
            raise ValueError("A post without a score would erase the one that is in the LMS.")
        when = {"submittedAt": mark.dated} if mark.dated else {}
        grade = (
            Grade()
            .set_user_id(mark.sub)
            .set_score_given(mark.score)
            .set_score_maximum(mark.maximum)
            .set_timestamp(datetime.fromtimestamp(stamp, UTC).isoformat(timespec="milliseconds"))
            .set_activity_progress("Completed")
            .set_grading_progress("FullyGraded")  # Moodle clears the grade on PendingManual
            # Unless it is told otherwise, Canvas counts every score as another attempt.
            .set_extra_claims(
                {"submission": when, CANVAS_SUBMISSION: {"new_submission": is_new_work}}
            )
        )
        if comment:
            grade.set_comment(comment)
        self._service.put_grade(grade, LineItem().set_id(str(self.url)))

    def members(self) -> Iterator[Any]:
        if url := self._link.roster:
            roster = NamesRolesProvisioningService(self.connector, {"context_memberships_url": url})
            yield from roster.get_members()
