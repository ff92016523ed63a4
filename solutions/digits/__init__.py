"""References, hidden cases and known answers for `digits`, one module per exercise."""
