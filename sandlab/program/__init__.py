"""Turning a learner's cells, or a file, into one loaded module."""
