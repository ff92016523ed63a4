"""This package says what an exercise is, and defines each kind of part that it can have."""
