"""service/state.db holds what the LTI service knows of each LMS, and the marks owed to it."""
