"""The cells of a handout, and the names that a cell's code uses."""
