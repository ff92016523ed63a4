"""Grades one submission: runs its notebooks in the sandbox, and scores the answers."""
