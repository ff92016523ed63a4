"""Runs a submission's code in a confined process. Knows nothing of marks."""
