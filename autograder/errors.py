"""The ways in which a command or a request does not end in a mark."""

NEEDS_WSL = (
    "This command runs notebooks, which needs Linux or macOS. On Windows, run it in WSL. "
    "`export` and `report` work without it."
)
FOR_STAFF = "For the instructor:"


class CourseError(Exception):
    """The command cannot run: the course, its set-up or an argument is at fault."""


class NotConfined(CourseError):
    """This machine cannot confine students' code, so none was run."""


class Held(Exception):
    """One submission cannot be marked. The message tells its student what to do.

    A remedy that only staff can apply comes last, after `FOR_STAFF`. Students' pages leave it out.
    """


class Refused(Exception):
    """A request that will not be met. The message is for whoever made it."""

    def __init__(self, message: str, status: int = 403) -> None:
        super().__init__(message)
        self.status = status
