"""Finds students whose work is alike. It is evidence for a person, and changes no mark."""
