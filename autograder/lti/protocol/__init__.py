"""The LTI 1.3 protocol: keys, logins and launches."""
