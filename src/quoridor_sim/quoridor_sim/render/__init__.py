"""Draws the simulated table as its camera would see it."""

from quoridor_sim.render.gantry import Gantry, random_gantry
from quoridor_sim.render.light import Light, random_light, relit
from quoridor_sim.render.printed_board import Print, random_print
from quoridor_sim.render.real_hands import RealHand, load_hands
from quoridor_sim.render.renderer import Renderer
from quoridor_sim.render.room import ROOMS, Room, RoomCamera
from quoridor_sim.render.view import View, bumped, random_view

__all__ = [
    "ROOMS",
    "Gantry",
    "Light",
    "Print",
    "RealHand",
    "Renderer",
    "Room",
    "RoomCamera",
    "View",
    "bumped",
    "load_hands",
    "random_gantry",
    "random_light",
    "random_print",
    "random_view",
    "relit",
]
