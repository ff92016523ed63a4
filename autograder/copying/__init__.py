"""Find students whose work is alike. The result is evidence for a person, and changes no mark."""
