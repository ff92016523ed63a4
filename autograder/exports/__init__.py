"""The files that carry marks to an LMS, and the Gradescope autograder."""
