"""Writing a learner's sand program out as an ordinary package, with their tests."""
