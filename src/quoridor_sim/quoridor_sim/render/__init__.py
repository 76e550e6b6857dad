"""Draws the simulated table as its camera would see it."""

from quoridor_sim.render.light import Light, random_light, relit
from quoridor_sim.render.renderer import Renderer
from quoridor_sim.render.view import View, bumped, random_view

__all__ = ["Light", "Renderer", "View", "bumped", "random_light", "random_view", "relit"]
