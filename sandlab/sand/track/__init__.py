"""The sand track's checks."""

from sandlab.checker import enum_members

from . import grid, particles, rules, sessions, slips, smoke_tests, ticks, video

CHECKS = {
    "Direction": enum_members,
    "ParticleFlavor": enum_members,
    "PLANT_LIFESPAN": particles.constant,
    "FLOWER_LIFESPAN": particles.constant,
    "FIRE_LIFESPAN": particles.constant,
    "LIFESPANS": particles.lifespans,
    "Particle.__init__": particles.new_particle,
    "Particle.color": particles.color,
    "Particle.move_into": particles.move_into,
    "Particle.decrement_lifespan": particles.decrement_lifespan,
    "ParticleSimulator.__init__": grid.new_simulator,
    "ParticleSimulator.draw": grid.draw,
    "ParticleSimulator.paint": grid.paint,
    "LETTER_TO_PARTICLE": grid.letters,
    "ParticleSimulator.press": grid.press,
    "ParticleSimulator.valid_index": grid.valid_index,
    "ParticleSimulator.get_neighbors": grid.get_neighbors,
    "ParticleSimulator.__str__": grid.as_text,
    "ParticleSimulator.from_board_string": grid.from_text,
    "ParticleSimulator.tick": ticks.tick,
    "ParticleSimulator.frame": ticks.frame,
    "Particle.fall": rules.fall,
    "Particle.flow": rules.flow,
    "Particle.grow": rules.grow,
    "Particle.burn": rules.burn,
    "Particle.action": rules.action,
}

SESSIONS = [sessions.TwoParticles, sessions.SmallWorlds, sessions.LargeWorld]

SLIPS = [
    slips.particle_compared_to_flavor,
    slips.particle_for_a_key,
    slips.direction_as_an_argument,
    slips.direction_for_a_particle,
    slips.call_to_the_earlier_version,
    slips.name_rebound,
]
SMOKE_TESTS = {20: smoke_tests.additions, 21: video.shows_a_world}
