
from autograder.course import use_engine
c = get_config()
use_engine(c)
c.CourseDirectory.course_id = "tiny"
c.Policy.timezone = "UTC"
c.Policy.deadlines = {"sums": "2026-12-15 23:59"}
c.Policy.late_penalty_per_day = 0.1
c.Release.own_numbers = True
c.Release.term = "2026-autumn"
