"""One assignment as a course of its own, for publishing, and for grading on another machine."""

from dataclasses import asdict
from typing import Any

from traitlets.config.loader import LazyConfigValue

from autograder.limits import Limits

from .contents import assignment_files
from .release_settings import Release
from .settings import CONFIG, Course

# Settings that shape the handout or the marks. The course's own config may not run elsewhere.
CARRIED = ["ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "IncludeHeaderFooter"]
CARRIED += ["InstantiateTests", "LockCells"]


def portable_course(
    course: Course, assignment: str, limits: Limits | None = None
) -> dict[str, bytes]:
    sections = {name: dict(course.config.get(name, {})) for name in CARRIED}
    sections["Limits"] = asdict(limits or course.limits)
    sections["CourseDirectory"] = {"ignore": course.ignored}
    release = Release.of(course, assignment)
    sections["Release"] = {"own_numbers": release.term is not None, "term": release.term}
    sections["Release"]["omit"] = {assignment: list(release.omitted)}
    excluded = course.config.get("Autograde", {}).get("exclude_overwriting", {})
    if editable := excluded.get(assignment):
        sections["Autograde"] = {"exclude_overwriting": {assignment: editable}}
    lines = [
        _line(f"c.{section}.{name}", value)
        for section, settings in sections.items()
        for name, value in settings.items()
    ]
    files = {name: path.read_bytes() for name, path in assignment_files(course, assignment).items()}
    return files | {CONFIG: "".join(["c = get_config()\n", *lines]).encode()}


def _line(setting: str, value: Any) -> str:
    if isinstance(value, LazyConfigValue):  # a config has called `update` or `extend` on a default
        return "".join(f"{setting}.{call}({given!r})\n" for call, given in value.to_dict().items())
    return f"{setting} = {value!r}\n"
