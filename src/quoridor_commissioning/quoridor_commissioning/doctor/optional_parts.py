"""The doctor's checks of what the robot can play without: bags and a voice."""

from quoridor_commissioning.doctor.checks import Finding, Grade
from quoridor_ros.extras import BAGS, PIPER
from quoridor_voice.voices import espeak, piper_folder, piper_models


def check_bags() -> Finding:
    if BAGS.is_installed():
        return Finding("bags", Grade.OK, "mcap and rosbags are installed.")
    return Finding("bags", Grade.WARN, f"Nothing can be recorded or replayed: {BAGS.advice}.")


def check_voice(language: str, piper_voices: str) -> Finding:
    folder = piper_folder(piper_voices)
    models = piper_models(language, folder)
    if models and PIPER.is_installed():
        return Finding("voice", Grade.OK, f"Piper speaks as {models[0].stem}.")
    if models:
        return Finding("voice", Grade.WARN, f"{models[0].name} needs Piper: {PIPER.advice}.")
    if PIPER.is_installed():
        return Finding("voice", Grade.WARN, f"Piper has no voice for {language} in {folder}.")
    if voice := espeak(language):
        better = f"For Piper, which sounds better and is under the GPL, {PIPER.advice}."
        return Finding("voice", Grade.OK, f"{voice.name} speaks. {better}")
    return Finding("voice", Grade.WARN, "There is none: run `sudo apt install espeak-ng`.")
