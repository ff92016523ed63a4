"""As `autograder.cli.main` does, leave out the imports that take seconds and are never used."""

from autograder.startup_time import start_quickly

start_quickly()
