"""This package speaks LTI 1.3: keys, logins, launches, scores and rosters."""
