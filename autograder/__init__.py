"""A fair, fast grading engine for nbgrader courses."""

__version__ = "0.3.0"
