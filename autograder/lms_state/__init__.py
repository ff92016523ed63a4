"""service/state.db holds what the LTI service knows of each LMS, and the marks owed to it.

No other package touches that file. Start from `LmsState` in state.py.
"""
