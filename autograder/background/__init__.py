"""The work that goes on behind the pages of the desk and of the LTI service."""
