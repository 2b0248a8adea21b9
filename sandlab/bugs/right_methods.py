"""Other right ways to write the sand rules. A good test passes on them all."""

import random

from sandlab import LETTER_TO_PARTICLE, Direction, Particle, ParticleFlavor, ParticleSimulator

Neighbors = dict[Direction, Particle]

FUELS = (ParticleFlavor.PLANT, ParticleFlavor.FLOWER)
SPROUTING = [Direction.UP, Direction.LEFT, Direction.RIGHT]


def is_empty(particle: Particle) -> bool:
    return particle.flavor == ParticleFlavor.EMPTY


def become(particle: Particle, flavor: ParticleFlavor) -> None:
    particle.flavor, particle.lifespan = flavor, Particle(flavor).lifespan


def take_turn(sim: ParticleSimulator, x: int, y: int) -> None:
    sim.particles[x][y].action(sim.get_neighbors(x, y))
    sim.particles[x][y].decrement_lifespan()


def flow_by_fractions(self: Particle, neighbors: Neighbors) -> None:
    roll = random.random()
    side = neighbors[Direction.LEFT if roll < 1 / 3 else Direction.RIGHT]
    if roll < 2 / 3 and is_empty(side):
        self.move_into(side)


def flow_by_randint(self: Particle, neighbors: Neighbors) -> None:
    roll = random.randint(1, 3)
    side = neighbors[Direction.RIGHT if roll == 1 else Direction.LEFT]
    if roll != 3 and is_empty(side):
        self.move_into(side)


def grow_by_fractions(self: Particle, neighbors: Neighbors) -> None:
    if random.random() < 0.3 and is_empty(sprout := neighbors[random.choice(SPROUTING)]):
        become(sprout, self.flavor)


def grow_by_choices(self: Particle, neighbors: Neighbors) -> None:
    [direction] = random.choices([None, *SPROUTING], weights=[7, 1, 1, 1])
    if direction and is_empty(neighbors[direction]):
        become(neighbors[direction], self.flavor)


def burn_by_fractions(self: Particle, neighbors: Neighbors) -> None:
    for neighbor in reversed(neighbors.values()):
        if neighbor.flavor in FUELS and random.random() >= 0.6:
            become(neighbor, ParticleFlavor.FIRE)


def tick_past_empty_cells(self: ParticleSimulator) -> None:
    for x, column in enumerate(self.particles):
        for y, particle in enumerate(column):
            if not is_empty(particle):
                take_turn(self, x, y)


def text_with_no_last_newline(self: ParticleSimulator) -> str:
    letters = {flavor: letter for letter, flavor in LETTER_TO_PARTICLE.items()}
    rows = reversed(list(zip(*self.particles, strict=True)))
    return "\n".join("".join(letters[particle.flavor] for particle in row) for row in rows)
