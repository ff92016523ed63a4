"""The desk is the set of pages at which staff see a class and mark it."""
