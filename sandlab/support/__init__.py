"""Plumbing for all the rest: files, time limits, explaining errors and drawing boards."""
