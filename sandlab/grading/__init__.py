"""Grading a class with the notebook's own checker."""
