"""The instructor's pages. The LTI service and `autograder desk` serve the same ones."""
