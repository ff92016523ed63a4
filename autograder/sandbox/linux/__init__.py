"""This package confines a child, which only Linux makes possible."""
