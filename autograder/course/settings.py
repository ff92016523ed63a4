"""A course folder and its nbgrader_config.py, read without importing nbgrader."""

import difflib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_type_hints

from traitlets.config import Config, PyFileConfigLoader

from autograder.errors import CourseError
from autograder.limits import Limits
from autograder.notebook.cell_fields import cells_in
from autograder.validation import checker_of

CONFIG = "nbgrader_config.py"
LAYOUT = "{nbgrader_step}/{student_id}/{assignment_id}"
IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]  # nbgrader's default
STEPS = ("source", "release", "submitted", "autograded", "feedback")
SLOW_CELLS = 5  # a submission has time for this many cells that take all of nbgrader's timeout
KIT = Path(__file__).resolve().parents[1] / "student"


@dataclass(frozen=True, eq=False)
class Course:
    root: Path
    config: Config
    other_secrets: tuple[Path, ...] = ()  # the live course's, if this is a copy of it

    @classmethod
    def at(cls, folder: Path) -> Self:
        folder = folder.resolve()
        config = load_config(folder)
        course = cls((folder / config.CourseDirectory.get("root", ".")).resolve(), config)
        if not course.folder("source").is_dir():
            raise CourseError(
                f"{course.root} is not a course: it has no source folder. "
                "Change to your course's folder, or make one with `autograder init DIR`."
            )
        if course._setting("directory_structure", LAYOUT) != LAYOUT:
            raise CourseError(f"CourseDirectory.directory_structure must be {LAYOUT}.")
        return course

    def folder(self, step: str) -> Path:
        return self.root / self._setting(f"{step}_directory", step)

    @cached_property
    def db_url(self) -> str:
        return self._setting("db_url", "") or f"sqlite:///{self.root / 'gradebook.db'}"

    @cached_property
    def db_file(self) -> Path | None:
        """The gradebook's file. There is none where a database server keeps it."""
        scheme, _, path = self.db_url.partition(":///")
        return self.root / path if scheme == "sqlite" else None

    @property
    def id(self) -> str:
        return self._setting("course_id", "")

    @property
    def ignored(self) -> list[str]:
        return list(self._setting("ignore", IGNORED))

    @property
    def secrets(self) -> list[Path]:
        """Everything of the course's, even where its settings put a folder elsewhere."""
        paths = [self.folder(step).resolve() for step in STEPS]
        if self.db_file:
            paths.append(self.db_file)
        outside = [path for path in paths if not path.is_relative_to(self.root)]
        return [self.root, *outside, *self.other_secrets]

    @cached_property
    def limits(self) -> Limits:
        """Read `c.Limits`. A longer timeout of nbgrader's holds where they set no time."""
        given = self.section("Limits", Limits)
        limits = Limits(**given)
        sections = (self.config.get(name, {}) for name in ("Execute", "ExecutePreprocessor"))
        timeout = next((section["timeout"] for section in sections if "timeout" in section), 1)
        if "exercise_seconds" in given or not isinstance(timeout, int | float | None):
            return limits
        if timeout is None or timeout <= 0:  # nbgrader then sets no limit on a cell
            return replace(limits, exercise_seconds=limits.submission_seconds)
        longer = {
            "exercise_seconds": max(timeout, limits.exercise_seconds),
            "submission_seconds": max(SLOW_CELLS * timeout, limits.submission_seconds),
        }
        return replace(limits, **(longer | given))

    def section(self, name: str, form: type) -> dict[str, Any]:
        """Return the settings `c.<name>`, checked against the annotations of the class `form`.

        Each annotation ends in words for the user, as in `Annotated[int, "a whole number"]`.
        A setting of None is left out, so that its default holds.
        """
        return checked_settings(self.config.get(name, {}), form, f"c.{name}")

    @property
    def assignments(self) -> list[str]:
        folders = sorted(self.folder("source").iterdir())
        return [f.name for f in folders if not f.name.startswith(".") and any(f.glob("*.ipynb"))]

    @property
    def assignments_in_use(self) -> list[str]:
        """Those in source/, and those that were published, whatever has become of their source."""
        published = self.folder("published").glob("*/[0-9]*.json")
        return sorted({*self.assignments, *(path.parent.name for path in published)})

    def require_in_use(self, assignment: str) -> None:
        if assignment not in self.assignments_in_use:
            raise self._no_such(assignment)

    def notebooks(self, assignment: str) -> list[Path]:
        if assignment not in self.assignments:
            raise self._no_such(assignment)
        notebooks = (self.folder("source") / assignment).glob("*.ipynb")
        return sorted(path for path in notebooks if not path.name.startswith("."))

    def cells(self, assignment: str) -> list[dict[str, Any]]:
        """Read the source's cells quickly. A damaged notebook is left for loading to report."""
        return [cell for path in self.notebooks(assignment) for cell in cells_in(path.read_bytes())]

    def handout_files(self, assignment: str) -> dict[str, Path]:
        """Return what is handed out beside the notebooks, as nbgrader chooses it."""
        folder = self.folder("source") / assignment
        ignored = [*self.ignored, "*.ipynb"]
        return {
            path.relative_to(folder).as_posix(): path
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and not any(
                fnmatch(p, glob) for p in path.relative_to(folder).parts for glob in ignored
            )
        }

    def _no_such(self, assignment: str) -> CourseError:
        hint = did_you_mean(assignment, self.assignments)
        return CourseError(f"There is no assignment {assignment!r}.{hint}")

    def _setting(self, name: str, default: Any) -> Any:
        value = self.config.CourseDirectory.get(name, default)
        return value.get_value(default) if hasattr(value, "get_value") else value


def load_config(folder: Path) -> Config:
    if not (folder / CONFIG).is_file():
        return Config()
    try:
        # A command's own output may be JSON or a grade file.
        with _beside(folder), redirect_stdout(sys.stderr):
            return PyFileConfigLoader(CONFIG, str(folder)).load_config()
    except Exception as error:
        raise CourseError(f"{CONFIG} fails with {type(error).__name__}: {error}") from None


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Let a config import a module that lies beside it, as it may under nbgrader."""
    sys.path.append(str(folder))
    try:
        yield
    finally:
        with suppress(ValueError):
            last = max(place for place, path in enumerate(sys.path) if path == str(folder))
            del sys.path[last]


def checked_settings(given: dict[str, Any], form: type, place: str) -> dict[str, Any]:
    """Check any dict of settings as `Course.section` does. Errors call the dict `place`."""
    settings = {key: value for key, value in given.items() if value is not None}
    kinds = get_type_hints(form, include_extras=True)
    for key, value in settings.items():
        if key not in kinds:
            raise CourseError(f"{place}.{key} is not a setting.{did_you_mean(key, list(kinds))}")
        try:
            checker_of(kinds[key]).validate_python(value, strict=True)
        except ValueError:
            wanted = kinds[key].__metadata__[-1]
            raise CourseError(f"{place}.{key} must be {wanted}, not {value!r}.") from None
    return settings


def did_you_mean(word: str, known: list[str]) -> str:
    if close := difflib.get_close_matches(word, known, n=1):
        return f" Did you mean {close[0]}?"
    return f" Choose from: {', '.join(known)}." if known else ""
