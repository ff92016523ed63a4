"""The two ways in which grading does not end in a mark."""

NEEDS_WSL = (
    "This command runs notebooks, which needs Linux or macOS. On Windows, run it in WSL. "
    "`export` and `report` work without it."
)


class CourseError(Exception):
    """The command cannot run: the course, its set-up or an argument is at fault."""


class Held(Exception):
    """One submission cannot be marked. The message tells its student what to do."""
