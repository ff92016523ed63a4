"""This package helps an author to release an assignment, to audit it and to try it out."""
