"""How far one axis has come to miss, judged by where pawns land."""

from dataclasses import dataclass

MOST_CORRECTED_MM = 3.0
_GAIN = 0.3  # A landing is measured to about half a millimetre.
_JUMP_MM = 2.5


@dataclass
class Drift:
    mm: float = 0.0
    has_jumped: bool = False  # The latest landing was far from those before it.

    @property
    def correction_mm(self) -> float:
        return max(-MOST_CORRECTED_MM, min(MOST_CORRECTED_MM, self.mm))

    def learn(self, missed_by_mm: float) -> None:
        """One jump is taken for lost steps, or for a nudge. Two in a row are believed."""
        change_mm = self.correction_mm + missed_by_mm - self.mm
        jumps = abs(change_mm) > _JUMP_MM
        if not jumps:
            self.mm += _GAIN * change_mm
        elif self.has_jumped:
            self.mm += change_mm
        self.has_jumped = jumps and not self.has_jumped
