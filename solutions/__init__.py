"""Reference implementations, hidden cases and known answers. Never hand this to students."""
