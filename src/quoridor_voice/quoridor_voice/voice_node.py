"""game/say in, sound out. Without a voice or a sound device the robot plays all the same."""

import shlex
from dataclasses import dataclass
from typing import Any

from std_msgs.msg import String

from quoridor_core.errors import SettingError
from quoridor_core.settings import setting
from quoridor_ros import qos
from quoridor_ros.catalogue import LANGUAGES
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_voice.speaker import Speaker
from quoridor_voice.voices import Voice, espeak, find_voice, piper_folder

_NO_VOICE = "Silent: for a voice, run `sudo apt install espeak-ng`."


@dataclass(frozen=True)
class VoiceSettings:
    language: str = setting("en", "Of the voice.", choices=LANGUAGES)
    piper_voices: str = setting(
        "", "A folder of Piper voices; empty for ~/.local/share/quoridor/voices."
    )
    player: str = setting("aplay -q", "The command that plays a WAV file, whose name is added.")

    def __post_init__(self) -> None:
        try:
            shlex.split(self.player)[0]
        except (ValueError, IndexError):
            raise SettingError(
                f"Parameter player must be a command, not {self.player!r}."
            ) from None


class VoiceNode(RobotNode[VoiceSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("voice", VoiceSettings(), **node_options)
        self._speaker: Speaker | None = None
        if voice := self._find_voice():
            self._name, self._speaker = (
                voice.name,
                Speaker(voice, shlex.split(self.settings.player)),
            )
            self.create_subscription(String, "game/say", self._say, qos.EVENTS)
            self.create_timer(1.0, self._diagnose, clock=self.wall_clock)
            self._diagnose()
        else:
            self.get_logger().info(_NO_VOICE)
            self.report(Health.OK, _NO_VOICE)

    def destroy_node(self) -> None:
        if self._speaker:
            self._speaker.close()
        super().destroy_node()

    def _find_voice(self) -> Voice | None:
        folder = piper_folder(self.settings.piper_voices)
        try:
            return find_voice(self.settings.language, folder)
        except Exception as error:  # Piper's and onnxruntime's errors have nothing in common.
            self.get_logger().warning(f"Cannot use the Piper voice in {folder}: {error}")
            return espeak(self.settings.language)

    def _say(self, sentence: String) -> None:
        assert self._speaker
        self._speaker.say(sentence.data)

    def _diagnose(self) -> None:
        assert self._speaker
        if trouble := self._speaker.trouble:
            self.report(Health.WARN, f"Silent: {trouble}. Check the loudspeaker.")
        else:
            self.report(Health.OK, f"Speaking with {self._name}.")


def main() -> None:
    run_node(VoiceNode)


if __name__ == "__main__":
    main()
