"""`autograder audit`: known answers, leaks, and mutants of the references."""
