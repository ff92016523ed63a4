"""This package shows by experiment that a result depends on held-out data."""
