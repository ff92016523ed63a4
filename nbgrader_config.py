"""The course's settings, for both `nbgrader` and `autograder`."""

from autograder.course import use_engine

c = get_config()  # type: ignore[name-defined]  # noqa: F821

use_engine(c)
c.CourseDirectory.course_id = "baselines"

# Limits on a submission, such as:
# c.Limits.exercise_seconds = 20
