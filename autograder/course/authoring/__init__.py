"""From source/ to an assignment: reading it, releasing it, and making up answers to it."""
