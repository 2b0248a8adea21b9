"""What a learner sees and touches: canvases, their play loop and their controls."""

from typing import TYPE_CHECKING

from sandlab.aliases import late_names

if TYPE_CHECKING:
    from sandlab.canvas.grid_view import GridView

__all__ = ["GridView"]

__getattr__ = late_names(__name__)
