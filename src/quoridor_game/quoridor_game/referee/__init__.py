"""What to do next, decided from the game, the camera and the machine. No ROS and no disk."""

from quoridor_game.referee.referee import Referee

__all__ = ["Referee"]
