"""How a model did in a challenge, and the drawing of it.

Self-checks and reports both need it, so it ships to students and uses only the standard library.
"""

from .record import Bar, Ladder, Score

__all__ = ["Bar", "Ladder", "Score"]
