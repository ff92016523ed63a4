"""The benchmark behind docs/know-the-limits.md. Run it with `make bench`."""
