"""The two ways in which grading does not end in a mark."""


class CourseError(Exception):
    """The command cannot run: the course, its set-up or an argument is at fault."""


class Held(Exception):
    """One submission cannot be marked. The message tells its student what to do."""
