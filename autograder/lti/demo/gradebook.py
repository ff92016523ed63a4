"""The stand-in's gradebook and roster follow Canvas's or Moodle's rules."""

import random
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from flask import Flask, request

from autograder.lti.protocol.column import CANVAS_SUBMISSION

Place = tuple[str, str]  # a column, and a user
PAGE = 50
PASSING_ERRORS = [
    ("403 Forbidden (Rate Limit Exceeded)", 403),
    ("Rate Limit Exceeded", 429),
    ("<!DOCTYPE html><title>Down for maintenance</title>", 404),
    ("Internal Server Error", 500),
    ("Bad Gateway", 502),
    ("Service Unavailable", 503),
    ("Unknown token", 401),
    ("Gateway Timeout", 504),  # the request is carried out, and only the reply is lost
]


class Gradebook:
    def __init__(self, app: Flask, url: str, quirks: str) -> None:
        self.url, self.quirks = url, quirks
        self.columns: dict[str, dict[str, Any]] = {}
        self.grades: dict[Place, float | None] = {}
        self.comments: dict[Place, list[str]] = defaultdict(list)
        self.submissions: dict[Place, list[str]] = defaultdict(list)  # their times, in Canvas
        self.excused: set[Place] = set()
        self.dues: dict[Place | str, str] = {}  # for one user, or for a whole column
        self.members: dict[str, list[str]] = defaultdict(list)  # by course
        self.late_policy = 0.0  # the share that Canvas takes off for each day begun
        self.most_attempts: int | None = None
        self.tokens: list[str] = []
        self.posts: list[dict[str, Any]] = []
        self.answer: tuple[str, int] | None = None  # given to every request, as in an outage
        self.failing_share, self.chance = 0.0, random.Random(0)
        self._results: dict[Place, dict[str, Any]] = {}  # what a tool is told of the grades
        self._overridden: set[Place] = set()
        self._stamps: dict[Place, float] = {}
        services: list[tuple[str, list[str], Callable[..., Any]]] = [
            ("/columns", ["GET", "POST"], self.list_or_add_column),
            ("/columns/<id>", ["GET"], self.column),
            ("/columns/<id>/scores", ["POST"], self.score),
            ("/columns/<id>/results", ["GET"], self.results),
            ("/courses/<id>/members", ["GET"], self.roster),
        ]
        for path, methods, view in services:
            app.add_url_rule(path, view.__name__, self._as_service(view), methods=methods)

    def add_link(self, assignment: str | None, maximum: float = 100, course: str = "1") -> str:
        id = str(len(self.columns) + 1)
        custom = {"assignment": assignment} if assignment else {}
        column = {"id": f"{self.url}/columns/{id}?type_id=1", "label": assignment or "Notebook"}
        self.columns[id] = column | {"scoreMaximum": maximum, "custom": custom, "course": course}
        return id

    def due_for(self, link: str, user: str) -> str | None:
        return self.dues.get((link, user)) or self.dues.get(link)

    def type_mark(self, link: str, user: str, mark: float | None) -> None:
        """Enter a mark as a teacher does in the LMS's own gradebook. None excuses the student."""
        place = link, user
        if mark is not None or place in self._results:  # An excusal alone makes no result.
            self._report(place, mark, self.columns[link]["scoreMaximum"])
        self.grades[place] = mark
        if mark is None:
            self.excused.add(place)
        if self.quirks == "moodle":
            self._overridden.add(place)

    def list_or_add_column(self) -> Any:
        if request.method == "GET":
            return list(self.columns.values())
        if self.quirks == "canvas":  # a link with no column is a module item
            return "", 412
        column = self.columns[self.add_link(None)]
        column.update(request.get_json(force=True))
        return column, 201

    def column(self, id: str) -> Any:
        """Only the whole class's due date is here, and never a student's own."""
        column = {name: self.columns[id][name] for name in ("id", "label", "scoreMaximum")}
        if self.quirks == "canvas" and id in self.dues:
            column["endDateTime"] = self.dues[id]
        return column

    def score(self, id: str) -> Any:
        canvas, posted = self.quirks == "canvas", request.get_json(force=True)
        is_score = request.mimetype == "application/vnd.ims.lis.v1.score+json"
        if not is_score or "type_id" not in request.args:
            return "Not found", 404
        place, given = (id, posted["userId"]), posted.get("scoreGiven")
        if place[1].startswith("instructor") or not (given is None or posted.get("scoreMaximum")):
            return "Not a student, or no maximum", 422 if canvas else 400
        stamp = datetime.fromisoformat(posted["timestamp"]).timestamp()
        last = self._stamps.get(place, 0)
        is_stale = stamp < last if canvas else int(stamp) <= int(last)
        if is_stale:
            return "That timestamp is not newer", 400 if canvas else 409
        if canvas and posted.get(CANVAS_SUBMISSION, {}).get("new_submission", True):
            if len(self.submissions[place]) == self.most_attempts:
                return "The maximum number of allowed attempts has been reached", 422
            time = posted.get("submission", {}).get("submittedAt") or posted["timestamp"]
            self.submissions[place].append(time)
        self._stamps[place] = stamp
        self.posts.append(posted)
        if not canvas:  # Moodle keeps only the last post's comment.
            self.comments[place] = []
        if posted.get("comment"):
            self.comments[place].append(posted["comment"])
        if place not in self._overridden:
            self._grade(place, posted)
        return {"resultUrl": f"{self.url}/results"} if canvas else ""

    def results(self, id: str) -> Any:
        wanted, results = request.args.get("user_id"), list(self._results.items())
        return self._page(
            [result for (link, user), result in results if link == id and wanted in (None, user)]
        )

    def roster(self, id: str) -> Any:
        members, headers = self._page([self.person(user) for user in self.members[id]])
        return {"members": members}, headers

    def person(self, user: str) -> dict[str, Any]:
        role = "Instructor" if user.startswith("instructor") else "Learner"
        return {"user_id": user, "name": user, "roles": [role], "lis_person_sourcedid": f"S-{user}"}

    def _grade(self, place: Place, posted: dict[str, Any]) -> None:
        canvas, given = self.quirks == "canvas", posted.get("scoreGiven")
        self.excused.discard(place)
        if given is None or (not canvas and posted["gradingProgress"] != "FullyGraded"):
            self.grades[place] = None
            self._report(place, None, 1)
            return
        share, top = given / posted["scoreMaximum"], self.columns[place[0]]["scoreMaximum"]
        mark = top * (share if canvas else min(share, 1))
        if canvas:  # It echoes the tool's numbers, whatever becomes of the column's points.
            self._report(place, given, posted["scoreMaximum"])
        else:
            self._report(place, mark, top)
        if (due := self.due_for(*place)) and (times := self.submissions.get(place)):
            late = datetime.fromisoformat(times[-1]) - datetime.fromisoformat(due)
            mark = max(mark - top * self.late_policy * max(ceil(late / timedelta(days=1)), 0), 0)
        self.grades[place] = mark

    def _report(self, place: Place, score: float | None, maximum: float) -> None:
        self._results[place] = {"userId": place[1], "resultMaximum": maximum}
        if score is not None:
            self._results[place]["resultScore"] = score

    def _page(self, items: list[Any]) -> tuple[list[Any], dict[str, str]]:
        start = request.args.get("From", 0, int)
        following = {"Link": f'<{self.url}{request.path}?From={start + PAGE}>; rel="next"'}
        return items[start : start + PAGE], following if items[start + PAGE :] else {}

    def _as_service(self, view: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(**arguments: Any) -> Any:
            if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
                return "Unknown token", 401
            if self.chance.random() >= self.failing_share:
                return self.answer or view(**arguments)
            text, status = self.chance.choice(PASSING_ERRORS)
            if status == 504:
                view(**arguments)
            return text, status

        return guarded
