"""The exercises of `digits`, one to a module."""
