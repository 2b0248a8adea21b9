"""The course: its tracks and tasks, the workspace, the checker and the notebook magics."""
