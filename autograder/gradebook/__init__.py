"""nbgrader's gradebook, and our own tables in it, which hold what people have entered."""
