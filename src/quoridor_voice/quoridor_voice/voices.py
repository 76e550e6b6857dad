"""From a sentence to a WAV file, offline: with Piper where there is a voice, or else espeak-ng."""

import re
import shutil
import subprocess
import wave
from pathlib import Path
from typing import Protocol

from quoridor_core.user_files import default_data_dir
from quoridor_ros.extras import PIPER

_LONGEST_SENTENCE = 400
_ESPEAK_WORDS_A_MINUTE = 155  # Its usual 175 is hard to follow in a loud room.


class Voice(Protocol):
    name: str

    def write(self, sentence: str, file: Path) -> None: ...


def piper_folder(named: str) -> Path:
    return Path(named or default_data_dir() / "voices").expanduser()


def piper_models(language: str, folder: Path) -> list[Path]:
    """They are named after their language, as in en_GB-cori-high.onnx."""
    return sorted(folder.glob(f"**/{language}[_-]*.onnx"))


def find_voice(language: str, piper_voices: Path) -> Voice | None:
    models = piper_models(language, piper_voices)
    if models and PIPER.is_installed():
        return _Piper(models[0])
    return espeak(language)


def espeak(language: str) -> Voice | None:
    program = shutil.which("espeak-ng") or shutil.which("espeak")
    return _Espeak(program, language) if program else None


def _plain(sentence: str) -> str:
    """Both engines take double brackets for phonemes, and control bytes for orders."""
    return re.sub(r"[][\x00-\x1f]", " ", sentence[:_LONGEST_SENTENCE])


class _Piper:
    def __init__(self, model: Path) -> None:
        from piper import PiperVoice

        self.name, self._voice = f"Piper, {model.stem}", PiperVoice.load(model)

    def write(self, sentence: str, file: Path) -> None:
        with wave.open(str(file), "wb") as sound:
            self._voice.synthesize_wav(_plain(sentence), sound)


class _Espeak:
    def __init__(self, program: str, language: str) -> None:
        self.name = Path(program).name
        self._command = [program, "-v", language, "-s", str(_ESPEAK_WORDS_A_MINUTE), "--stdin"]

    def write(self, sentence: str, file: Path) -> None:
        text, command = _plain(sentence).encode(), [*self._command, "-w", str(file)]
        subprocess.run(command, input=text, capture_output=True, timeout=20, check=True)
