"""Runs the hidden cells: compares, diagnoses and scores. Never runs a student's code itself."""
