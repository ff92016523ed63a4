"""This package judges top-level cells, by the variables that they leave."""
