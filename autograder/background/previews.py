"""Try out an edit to published checks, so that staff can see what publishing it would change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from autograder.course.settings import Course
from autograder.course.snapshot import Snapshot, draft_of_checks
from autograder.errors import CourseError
from autograder.gradebook.journal import GRADER
from autograder.grading.graders import outline_of
from autograder.records.facts import Records
from autograder.records.published import Outline

from .judging import judge_what_is_missing
from .queue import JobQueue, Key, Kind
from .workers import Worker, WorkerKilled


@dataclass
class Preview:
    draft: Snapshot | None  # there is none if the folder cannot even be read
    outline: Outline | None = None  # set once the draft has passed its own answers
    problem: str | None = None
    is_an_edit: bool = True  # If not, only the grader or its libraries have changed.

    @property
    def id(self) -> str:
        return self.draft.edition.id if self.draft else ""


class Previews:
    def __init__(self, course: Callable[[], Course], queue: JobQueue) -> None:
        self._course, self._queue = course, queue
        self._previews: dict[str, Preview] = {}

    def of(self, records: Records) -> Preview | None:
        """Return the preview of an assignment whose folder differs from what is published."""
        preview = self._previews.get(records.assignment)
        if preview and records.publication and preview.id != records.publication.edition.id:
            return preview
        return None

    def read_draft(self, records: Records) -> None:
        name = records.assignment
        if records.publication is None or name not in records.course.assignments:
            self._previews.pop(name, None)
            return
        try:
            new = Preview(draft_of_checks(records.course, name))
        except (CourseError, OSError) as error:
            new = Preview(None, problem=str(error))
        if new.draft and new.draft.edition.checks == records.publication.edition.checks:
            new.is_an_edit = False
        known = self._previews.get(name)
        if new.id == records.publication.edition.id:
            self._previews.pop(name, None)
        elif known is None or known.id != new.id or known.problem:
            self._previews[name] = new

    def queue_work(self, records: Records) -> None:
        """Queue what the preview still lacks: first the draft's own answers, and then the class."""
        name, preview = records.assignment, self.of(records)
        if preview is None or preview.draft is None or preview.problem:
            return
        if preview.outline is None:
            self._queue.add(Key(Kind.PREVIEW, name), partial(self._rehearse, name))
        elif not records.policy.preview_regrades:
            self.approve(records, preview.id, GRADER)
        else:
            facts = records.facts(records.students(), preview.draft.edition)
            for standing in records.apply_rules(facts.values()):
                if standing.to_judge:
                    key = Key(Kind.PREVIEW, name, standing.student)
                    self._queue.add(key, partial(self._try_on, name, standing.student))

    def approve(self, records: Records, id: str, who: str) -> bool:
        """Publish the draft that was previewed under this id, unless it has been edited since."""
        self.read_draft(records)
        preview = self.of(records)
        if not (preview and preview.draft and preview.outline and preview.id == id):
            self.queue_work(records)
            return False
        records.publish(preview.draft, preview.outline, who)
        return True

    def _rehearse(self, name: str, worker: Worker) -> None:
        preview = self._previews.get(name)
        if preview and preview.draft and not preview.problem:
            try:
                preview.outline = worker.run_with_grader(preview.draft, outline_of)
            except WorkerKilled:
                raise  # so that the queue tries again
            except CourseError as error:
                preview.problem = str(error)
            self.queue_work(Records(self._course(), name))

    def _try_on(self, name: str, student: str, worker: Worker) -> None:
        records = Records(self._course(), name)
        preview = self.of(records)
        if preview and preview.draft and preview.outline:
            judge_what_is_missing(worker, records, student, preview.draft, preview.draft.edition)
