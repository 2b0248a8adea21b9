"""Bug hunt's world: the finished sand simulator, in right styles and with hidden bugs."""

from sandlab.bugs.worlds import RIGHT_WORLDS, SUSPECTS, World, suspect

__all__ = ["RIGHT_WORLDS", "SUSPECTS", "World", "suspect"]
