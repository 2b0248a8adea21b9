"""The suspects' bugs. Spoilers: the hunt is more fun if you have not read this."""

import random

from sandlab import Direction, Particle, ParticleFlavor, ParticleSimulator
from sandlab.bugs.right_methods import FUELS, SPROUTING, Neighbors, become, is_empty, take_turn

finished_action = Particle.action
finished_decrement_lifespan = Particle.decrement_lifespan


def copy_into(self: Particle, other: Particle) -> None:
    other.flavor, other.lifespan = self.flavor, self.lifespan


def move_and_renew(self: Particle, other: Particle) -> None:
    become(other, self.flavor)
    become(self, ParticleFlavor.EMPTY)


def action_of_barriers_too(self: Particle, neighbors: Neighbors) -> None:
    if self.flavor == ParticleFlavor.BARRIER:
        self.fall(neighbors)
    finished_action(self, neighbors)


def fall_into_sand(self: Particle, neighbors: Neighbors) -> None:
    below = neighbors[Direction.DOWN]
    if is_empty(below) or below.flavor == self.flavor == ParticleFlavor.SAND:
        self.move_into(below)


def tick_from_the_top(self: ParticleSimulator) -> None:
    for x in range(self.width):
        for y in reversed(range(self.height)):
            take_turn(self, x, y)


def tick_lowest_only(self: ParticleSimulator) -> None:
    for x, column in enumerate(self.particles):
        was_empty = [is_empty(particle) for particle in column]
        for y in range(self.height):
            if y == 0 or was_empty[y - 1] or not is_empty(column[y - 1]):
                take_turn(self, x, y)


def tick_through_barriers(self: ParticleSimulator) -> None:
    for x, column in enumerate(self.particles):
        for y, particle in enumerate(column):
            is_on_a_barrier = y > 0 and column[y - 1].flavor == ParticleFlavor.BARRIER
            if particle.flavor == ParticleFlavor.SAND and is_on_a_barrier:
                become(column[y - 1], ParticleFlavor.EMPTY)
            take_turn(self, x, y)


def tick_a_square(self: ParticleSimulator) -> None:
    for x in range(min(self.width, self.height)):
        for y in range(self.height):
            take_turn(self, x, y)


def no_floor(self: ParticleSimulator, x: int, y: int) -> bool:
    return 0 <= x < self.width and y < self.height


def age_slowly(self: Particle) -> None:
    if self.lifespan == 0:
        become(self, ParticleFlavor.EMPTY)
    elif self.lifespan > 0:
        self.lifespan -= 1


def age_quickly(self: Particle) -> None:
    finished_decrement_lifespan(self)
    if self.lifespan == 1:
        become(self, ParticleFlavor.EMPTY)


def age_all_but_flowers(self: Particle) -> None:
    if self.flavor != ParticleFlavor.FLOWER:
        finished_decrement_lifespan(self)


def flow_with_two_rolls(self: Particle, neighbors: Neighbors) -> None:
    for direction in (Direction.LEFT, Direction.RIGHT):
        if random.randrange(3) == 0:
            if is_empty(neighbors[direction]):
                self.move_into(neighbors[direction])
            return


def burn_half_the_time(self: Particle, neighbors: Neighbors) -> None:
    for neighbor in neighbors.values():
        if neighbor.flavor in FUELS and random.randrange(10) <= 4:
            become(neighbor, ParticleFlavor.FIRE)


def burn_only_plants(self: Particle, neighbors: Neighbors) -> None:
    for neighbor in neighbors.values():
        if neighbor.flavor == ParticleFlavor.PLANT and random.randrange(10) < 4:
            become(neighbor, ParticleFlavor.FIRE)


def burn_with_one_roll(self: Particle, neighbors: Neighbors) -> None:
    fuel = [neighbor for neighbor in neighbors.values() if neighbor.flavor in FUELS]
    if fuel and random.randrange(10) < 4:
        for neighbor in fuel:
            become(neighbor, ParticleFlavor.FIRE)


def grow_up_too_often(self: Particle, neighbors: Neighbors) -> None:
    roll = random.randrange(10)
    if roll < 4 and is_empty(sprout := neighbors[[Direction.UP, *SPROUTING][roll]]):
        become(sprout, self.flavor)
