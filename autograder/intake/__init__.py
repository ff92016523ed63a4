"""Turns files and archives into a clean submission, with a list of repairs."""
