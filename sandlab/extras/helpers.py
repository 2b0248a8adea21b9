"""Methods that many rules want. A learner's own method of the same name comes first."""

import random
from typing import Any


def helpers_for(Direction: Any, ParticleFlavor: Any, LIFESPANS: dict[Any, int]) -> type:
    """A base class for one kit's Particle."""

    class ParticleHelpers:
        def become(self: Any, flavor: Any) -> None:
            """Change flavor, and take the lifespan that goes with it."""
            self.flavor = flavor
            self.lifespan = LIFESPANS.get(flavor, -1)

        def pour(self: Any, neighbors: Any) -> None:
            """What every liquid does: fall, or else run down a slope, or else spread out."""
            slope, side = random.choice(
                [(Direction.DOWN_LEFT, Direction.LEFT), (Direction.DOWN_RIGHT, Direction.RIGHT)]
            )
            if neighbors[Direction.DOWN].flavor == ParticleFlavor.EMPTY:
                self.fall(neighbors)
            elif neighbors[side].flavor == ParticleFlavor.EMPTY:
                is_slope = neighbors[slope].flavor == ParticleFlavor.EMPTY
                self.move_into(neighbors[slope if is_slope else side])

    return ParticleHelpers
