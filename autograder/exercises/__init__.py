"""What an exercise is, and each kind of part that it can have."""
