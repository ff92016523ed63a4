"""Find the one cause of a wrong answer, once its marks are settled."""
