"""The course's settings, for both `nbgrader` and `autograder`."""

from autograder.course import use_engine

c = get_config()  # type: ignore[name-defined]  # noqa: F821

use_engine(c)
c.CourseDirectory.course_id = "baselines"

# What is handed out, such as:
# c.Release.own_numbers = True  # each student works from figures of their own
# c.Release.term = "2027-spring"
# c.Release.omit = {"digits": ["derivation", "constant_rule"]}

# Deadlines and attempts, such as:
# c.Policy.timezone = "America/Los_Angeles"
# c.Policy.deadlines = {"digits": "2027-01-15 23:59"}
# c.Policy.extensions = {"digits": {"s01": "2027-01-18 23:59"}}
# c.Policy.late_penalty_per_day = 0.1
# c.Policy.max_late_penalty = 0.5
# c.Policy.grace_minutes = 10
# c.Policy.slip_days = 3  # for the whole term
# c.Policy.attempt = "latest"  # or "latest-on-time", or "best"
# c.Policy.max_attempts = 3  # uploads to the LTI service
# c.Policy.written_answers = True  # False for a fully automatic course

# Limits on a submission, such as:
# c.Limits.exercise_seconds = 20
