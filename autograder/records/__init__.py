"""All that is stored about students: attempts, marks, the roster and the policy."""
