"""Recording a run of a learner's code, so that they can watch it line by line."""

from sandlab.checker.replay.failing_run import with_replay

__all__ = ["with_replay"]
