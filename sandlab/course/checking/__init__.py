"""The checker. `runner.check` starts a `worker` process, in which an `examiner` does the work."""
