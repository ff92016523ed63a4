"""References, hidden cases and known answers for the patients assignment, a module an exercise."""
