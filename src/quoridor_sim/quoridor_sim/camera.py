"""The simulated camera: what it saw when, and which of that has reached the computer."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from quoridor_sim.render import (
    ROOMS,
    Gantry,
    Light,
    Print,
    RealHand,
    Renderer,
    Room,
    RoomCamera,
    View,
    bumped,
    random_gantry,
    relit,
)
from quoridor_sim.render.view import Array
from quoridor_sim.scene import Scene
from quoridor_sim.sway import Sway
from quoridor_sim.table_settings import TableSettings

# The latency wanders between this share of the room's longest and all of it.
_LEAST_LATENCY, _LATENCY_JITTER = 0.4, 0.06


@dataclass(frozen=True)
class Shot:
    """A frame before it is drawn. Most are never delivered, and cost nothing."""

    stamp_s: float
    scene: Scene
    motion: float


class Camera:
    def __init__(
        self,
        view: View,
        light: Light,
        room: Room,
        seed: int,
        hands: Sequence[RealHand] = (),
        printed: Print | None = None,
    ) -> None:
        """The seed fixes the gantry's looks, too."""
        self.plugged = True
        self.frozen = False  # Frames keep coming, with new stamps and the same picture.
        self._room = RoomCamera(room, seed)
        self._rng = random.Random(f"camera {seed}")
        gantry = Gantry()
        if room.real_gantry:
            gantry = random_gantry(random.Random(f"gantry {seed}"), light.red, light.blue)
        # The room's noise is new in each frame, and takes the place of the renderer's.
        self._view, self._light = view, replace(light, noise=0) if room.noise else light
        self.renderer = Renderer(view, self._light, gantry, hands, printed)
        self._sway = Sway()
        self._shots: deque[Shot] = deque()
        self._exposed_s = 0.0
        self._latency = 1.0
        self._drawn: tuple[Scene, Array] | None = None
        self._shown: Array | None = None

    @classmethod
    def of_table(cls, settings: TableSettings) -> Camera:
        red, blue = (tuple(map(float, bgr)) for bgr in (settings.red_bgr, settings.blue_bgr))
        light = replace(Light(), red=red, blue=blue)  # type: ignore[arg-type]
        view = View(settings.width, settings.height).at_height(settings.camera_mm)
        view = view.slanted(settings.slant_deg) if settings.slant_deg else view
        printed = None
        if settings.board == "printed":
            printed = Print(pieces=settings.pieces, seed=settings.seed)
            if (settings.red_bgr, settings.blue_bgr) == (
                TableSettings.red_bgr,
                TableSettings.blue_bgr,
            ):
                light = replace(light, red=printed.colour("red"), blue=printed.colour("blue"))
        return cls(view, light, ROOMS[settings.room], settings.seed, printed=printed)

    def expose(self, now_s: float, scene: Scene) -> Shot:
        """Call this whenever time has passed, so that the cables swing as they would."""
        if scene.gantry:
            self._sway.follow(scene.gantry.x_mm, scene.gantry.y_mm, now_s - self._exposed_s)
        if self.renderer.gantry.cables:
            scene = replace(scene, swing_mm=self._sway.swing_mm)
        self._exposed_s = now_s
        self._shots.append(shot := Shot(now_s, scene, self._sway.motion))
        self._forget_before(now_s - self._room.room.latency_s)
        return shot

    def deliver(self) -> Shot | None:
        """The frame that arrives now, unless it is dropped."""
        step = self._rng.gauss(0, _LATENCY_JITTER)
        self._latency = max(_LEAST_LATENCY, min(1.0, self._latency + step))
        self._forget_before(self._exposed_s - self._latency * self._room.room.latency_s)
        shot = self._shots.popleft() if self._shots else None
        return shot if self.plugged and self._rng.random() >= self._room.room.dropped else None

    def develop(self, shot: Shot) -> Array:
        """If the picture is the same as the last, so is the array."""
        if self._shown is None or not self.frozen:
            if self._drawn is None or self._drawn[0] != shot.scene:
                self._drawn = shot.scene, self.renderer.render(shot.scene)
            self._shown = self._room.frame(self._drawn[1], shot.stamp_s, shot.motion)
        return self._shown

    def bump(self) -> None:
        self._rearrange(bumped(self._view, self._rng), self.renderer.light)

    def change_light(self) -> None:
        self._rearrange(self.renderer.view, relit(self._light, self._rng))

    def _rearrange(self, view: View, light: Light) -> None:
        before = self.renderer
        self.renderer = Renderer(view, light, before.gantry, before.hands, before.printed)
        self._drawn = None

    def _forget_before(self, stamp_s: float) -> None:
        while self._shots and self._shots[0].stamp_s < stamp_s:
            self._shots.popleft()
