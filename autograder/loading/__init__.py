"""Reads a source notebook as an assignment, and makes up answers to it."""
