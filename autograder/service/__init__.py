"""The web pages: students upload inside the LMS, and their marks go back to it."""
