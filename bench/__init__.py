"""The benchmark behind docs/performance.md. Run it with `make bench`."""
