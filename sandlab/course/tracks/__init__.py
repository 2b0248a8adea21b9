"""One folder a track. docs/architecture.md says how to add a task or a track."""
