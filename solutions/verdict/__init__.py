"""References, hidden cases and known answers for `verdict`, one module per exercise."""
