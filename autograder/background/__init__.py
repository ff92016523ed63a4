"""This package does the work that goes on behind the pages of the desk and the service."""
