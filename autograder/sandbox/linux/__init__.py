"""Confinement, which only Linux offers."""
