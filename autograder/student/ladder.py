"""Shows a challenge's ladder in a self-check."""

from autograder.ladder import Bar, Ladder, Score
from autograder.ladder.drawing import as_html, as_text

__all__ = ["Bar", "Ladder", "Score", "ladder_figure"]


def ladder_figure(ladder: Ladder) -> tuple[str, str]:
    """Return the `figure` of a `Note`. A verdict needs none, as pages draw its `ladder`."""
    return as_html(ladder), as_text(ladder)
