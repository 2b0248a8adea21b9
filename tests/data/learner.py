"""A right answer to the sand track in one file, in a style unlike the model's."""

import random
from enum import Enum


class Direction(Enum):
    LEFT = 1
    RIGHT = 2
    UP = 3
    DOWN = 4


class ParticleFlavor(Enum):
    EMPTY = 0
    SAND = 1
    BARRIER = 2
    WATER = 3
    PLANT = 4
    FIRE = 5
    FOUNTAIN = 6
    FLOWER = 7


class Particle:
    PLANT_LIFESPAN = 150
    FLOWER_LIFESPAN = 75
    FIRE_LIFESPAN = 10
    LIFESPANS = {
        ParticleFlavor.PLANT: PLANT_LIFESPAN,
        ParticleFlavor.FLOWER: FLOWER_LIFESPAN,
        ParticleFlavor.FIRE: FIRE_LIFESPAN,
    }

    def __init__(self, flavor):
        self.flavor = flavor
        self.lifespan = Particle.LIFESPANS.get(flavor, -1)

    def color(self):
        t = max(0, min(1, self.lifespan / self.LIFESPANS.get(self.flavor, 1)))
        match self.flavor:
            case ParticleFlavor.FLOWER:
                return (round(120 + 135 * t), round(70 + 71 * t), round(80 + 81 * t))
            case ParticleFlavor.PLANT:
                return (0, round(120 + 135 * t), 0)
            case ParticleFlavor.FIRE:
                return (round(255 * t), 0, 0)
            case ParticleFlavor.SAND:
                return (255, 255, 0)
            case ParticleFlavor.BARRIER:
                return (128, 128, 128)
            case ParticleFlavor.WATER:
                return (0, 0, 255)
            case ParticleFlavor.FOUNTAIN:
                return (0, 255, 255)
        return (0, 0, 0)

    def move_into(self, other):
        other.flavor, other.lifespan = self.flavor, self.lifespan
        self.flavor, self.lifespan = ParticleFlavor.EMPTY, -1

    def fall(self, neighbors):
        if neighbors[Direction.DOWN].flavor == ParticleFlavor.EMPTY:
            self.move_into(neighbors[Direction.DOWN])

    def flow(self, neighbors):
        way = random.randint(0, 2)
        if way == 0:
            return
        side = neighbors[Direction.LEFT if way == 1 else Direction.RIGHT]
        if side.flavor == ParticleFlavor.EMPTY:
            self.move_into(side)

    def grow(self, neighbors):
        chance = random.randint(1, 10)
        for number, way in enumerate([Direction.UP, Direction.LEFT, Direction.RIGHT], 1):
            if chance == number and neighbors[way].flavor == ParticleFlavor.EMPTY:
                neighbors[way].flavor = self.flavor
                neighbors[way].lifespan = self.LIFESPANS[self.flavor]

    def burn(self, neighbors):
        for way in Direction:
            other = neighbors[way]
            if other.flavor == ParticleFlavor.PLANT or other.flavor == ParticleFlavor.FLOWER:
                if random.random() < 0.4:
                    other.flavor = ParticleFlavor.FIRE
                    other.lifespan = self.FIRE_LIFESPAN

    def action(self, neighbors):
        if self.flavor == ParticleFlavor.EMPTY or self.flavor == ParticleFlavor.BARRIER:
            return
        self.fall(neighbors)
        if self.flavor == ParticleFlavor.WATER:
            self.flow(neighbors)
        if self.flavor == ParticleFlavor.PLANT or self.flavor == ParticleFlavor.FLOWER:
            self.grow(neighbors)
        if self.flavor == ParticleFlavor.FIRE:
            self.burn(neighbors)

    def decrement_lifespan(self):
        if self.lifespan > 0:
            self.lifespan -= 1
        if self.lifespan == 0:
            self.flavor = ParticleFlavor.EMPTY
            self.lifespan = -1


class ParticleSimulator:
    LETTER_TO_PARTICLE = dict(zip(".sbwpfnr", ParticleFlavor))

    def __init__(self, width, height):
        self.width = width
        self.height = height
        self.brush = ParticleFlavor.SAND
        self.particles = [[Particle(ParticleFlavor.EMPTY) for y in range(height)] for x in range(width)]

    def draw(self):
        return [[p.color() for p in column] for column in self.particles]

    def paint(self, x, y):
        if self.valid_index(x, y):
            self.particles[x][y] = Particle(self.brush)

    def press(self, letter):
        self.brush = self.LETTER_TO_PARTICLE.get(letter, self.brush)

    def valid_index(self, x, y):
        return x >= 0 and y >= 0 and x < self.width and y < self.height

    def get_neighbors(self, x, y):
        found = {}
        for way, (dx, dy) in zip(Direction, [(-1, 0), (1, 0), (0, 1), (0, -1)]):
            if self.valid_index(x + dx, y + dy):
                found[way] = self.particles[x + dx][y + dy]
            else:
                found[way] = Particle(ParticleFlavor.BARRIER)
        return found

    def tick(self):
        for x in range(self.width):
            for y in range(self.height):
                p = self.particles[x][y]
                p.action(self.get_neighbors(x, y))
                p.decrement_lifespan()

    def frame(self):
        self.tick()
        return self.draw()

    def __str__(self):
        letters = {flavor: letter for letter, flavor in self.LETTER_TO_PARTICLE.items()}
        text = ""
        for y in range(self.height - 1, -1, -1):
            text += "".join(letters[self.particles[x][y].flavor] for x in range(self.width)) + "\n"
        return text

    @staticmethod
    def from_board_string(text):
        rows = text.split()[::-1]
        sim = ParticleSimulator(len(rows[0]), len(rows))
        for y, row in enumerate(rows):
            for x, letter in enumerate(row):
                sim.particles[x][y] = Particle(sim.LETTER_TO_PARTICLE[letter])
        return sim
