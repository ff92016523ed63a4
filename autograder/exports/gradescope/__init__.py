"""Gradescope: the zip to upload, and what runs inside its container."""
