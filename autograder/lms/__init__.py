"""Formats and protocols of learning management systems."""
