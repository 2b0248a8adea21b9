"""Pillow has no wheel for the browser. ipycanvas imports it, but uses it only to draw images."""
