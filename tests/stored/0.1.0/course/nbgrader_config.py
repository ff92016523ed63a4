
from autograder.course import use_engine
c = get_config()
use_engine(c)
c.CourseDirectory.course_id = "tiny"
c.Policy.deadlines = {"sums": "2026-01-15 23:59 UTC"}
c.Policy.late_penalty_per_day = 0.1
c.Policy.extensions = {"sums": {"cy-0dcd151d80": "2099-01-01 00:00 UTC"}}
