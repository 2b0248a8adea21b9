"""What a replay is made of, and how it is shown. `sandlab.checker.replay` records one."""
