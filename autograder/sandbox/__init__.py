"""This package runs a submission's code in a confined process. It knows nothing of marks."""
