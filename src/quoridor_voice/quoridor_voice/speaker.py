"""Speaks sentences in turn, on a thread of its own. A warning cuts in, and old news is dropped."""

import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from quoridor_voice.voices import Voice

# The sentences of one instruction come together. After this long, a new one has taken its place.
_TOGETHER_S = 0.5
_MOST_WAITING = 8
_LONGEST_SOUND_S = 40.0  # A sound server that has hung must not silence the robot for good.
_MOST_KEPT = 200  # Sounds, so that a warning that has been made once needs no time the next.


class Speaker:
    def __init__(self, voice: Voice, player: Sequence[str]) -> None:
        self.trouble = ""  # Why the latest sentence was not heard.
        self._voice, self._player = voice, player
        self._folder = tempfile.TemporaryDirectory(prefix="quoridor-voice-")
        self._sounds: dict[str, Path] = {}
        self._made = 0
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._given_s = 0.0
        self._playing: subprocess.Popen[bytes] | None = None
        self._cut_off = self._closing = False
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._speak, daemon=True)
        self._thread.start()

    def say(self, sentence: str) -> None:
        """One that ends in an exclamation mark is a warning."""
        with self._news:
            before_s, self._given_s = self._given_s, time.monotonic()
            if sentence.rstrip().endswith("!"):
                self._hush()
            elif self._given_s - before_s > _TOGETHER_S:
                self._waiting.clear()
            self._waiting.append(sentence)
            self._news.notify()

    def close(self) -> None:
        with self._news:
            self._closing = True
            self._hush()
            self._news.notify()
        self._thread.join(timeout=2.0)
        self._folder.cleanup()

    def _hush(self) -> None:
        self._waiting.clear()
        self._cut_off = True
        if self._playing:
            self._playing.kill()

    def _speak(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._waiting or self._closing)
                if self._closing:
                    return
                sentence, self._cut_off = self._waiting.popleft(), False
            try:
                self._play(self._sound_of(sentence))
            except Exception as error:  # Nothing restarts a thread, so it must outlive any fault.
                self.trouble = str(error)

    def _sound_of(self, sentence: str) -> Path:
        """The one that was used longest ago makes room."""
        if not (file := self._sounds.pop(sentence, None)):
            self._made += 1
            self._voice.write(sentence, file := Path(self._folder.name, f"{self._made}.wav"))
        self._sounds[sentence] = file
        if len(self._sounds) > _MOST_KEPT:
            self._sounds.pop(next(iter(self._sounds))).unlink(missing_ok=True)
        return file

    def _play(self, sound: Path) -> None:
        unheard = subprocess.DEVNULL
        with self._news:
            if self._cut_off:
                return
            player = subprocess.Popen(
                [*self._player, sound], stdin=unheard, stdout=unheard, stderr=subprocess.PIPE
            )
            self._playing = player
        try:
            complaints = player.communicate(timeout=_LONGEST_SOUND_S)[1]
        finally:
            player.kill()
        if player.returncode > 0:
            last = complaints.decode(errors="replace").strip().rpartition("\n")[2]
            self.trouble = f"{self._player[0]} cannot play ({last or 'it gives no reason'})"
        elif player.returncode == 0:  # One that was cut off says nothing either way.
            self.trouble = ""
