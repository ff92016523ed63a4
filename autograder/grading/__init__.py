"""Grading a class: what was handed in, what needs grading, and where that runs."""
