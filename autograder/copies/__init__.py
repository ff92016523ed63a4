"""The copies of a standing, and the one step that brings them all up to date."""
