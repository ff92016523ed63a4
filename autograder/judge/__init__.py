"""This package grades one submission. It runs the notebooks in the sandbox and scores them."""
