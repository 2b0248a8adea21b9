"""Turbo: learn anyone's Particle class as decision tables, and run those compiled."""
