"""The speaker, with a player that takes as long as the test wants, and espeak-ng where it is."""

import time
import wave

import pytest
import rclpy
from rclpy.parameter import Parameter
from std_msgs.msg import String

from quoridor_ros.node import Health
from quoridor_voice import speaker as speaker_module
from quoridor_voice import voice_node
from quoridor_voice.speaker import Speaker
from quoridor_voice.voices import espeak


class Typist:
    name = "typist"

    def write(self, sentence, file):
        file.write_text(sentence + "\n")


def until(condition):
    deadline_s = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)


@pytest.fixture
def room(tmp_path):
    """A sentence with "long" in it is heard until the file `go` exists."""
    heard, go = tmp_path / "heard", tmp_path / "go"
    heard.touch()
    script = f'cat "$0" >> {heard}; while grep -q long "$0" && ! test -e {go}; do sleep 0.01; done'
    speaker = Speaker(Typist(), ["sh", "-c", script])
    yield speaker, lambda: heard.read_text().splitlines(), go
    speaker.close()


def test_a_warning_cuts_in_and_what_waited_is_dropped(room, monkeypatch):
    monkeypatch.setattr(speaker_module, "_TOGETHER_S", 1000.0)
    speaker, heard, _ = room
    speaker.say("A long one.")
    until(heard)
    for sentence in ("Never heard.", "Take your hand away!", "Then this."):
        speaker.say(sentence)
    until(lambda: len(heard()) == 3)
    assert heard() == ["A long one.", "Take your hand away!", "Then this."]


def test_a_new_instruction_replaces_one_that_has_not_been_reached(room, monkeypatch):
    monkeypatch.setattr(speaker_module, "_TOGETHER_S", -1.0)
    speaker, heard, go = room
    speaker.say("A long one.")
    until(heard)
    speaker.say("Out of date.")
    speaker.say("Your turn.")
    go.touch()
    until(lambda: len(heard()) == 2)
    assert heard() == ["A long one.", "Your turn."]


@pytest.mark.parametrize("player", ["false", "/no/such/player"])
def test_no_sound_device_is_named_and_ends_nothing(player):
    speaker = Speaker(Typist(), [player])
    for _ in range(2):
        speaker.trouble = ""
        speaker.say("Hello.")
        until(lambda: player in speaker.trouble)
    speaker.close()


@pytest.mark.skipif(espeak("en") is None, reason="espeak-ng is not installed")
@pytest.mark.parametrize("language", ["en", "fr", "de"])
def test_a_sentence_stays_text_whatever_it_looks_like(tmp_path, language):
    def sound(sentence):
        espeak(language).write(sentence, tmp_path / "a.wav")
        with wave.open(str(tmp_path / "a.wav")) as file:
            return file.readframes(10**6)

    assert len(sound("--help")) > 10_000
    assert sound("[[hello]]") == sound("  hello  ")


def test_a_voice_with_no_sound_server_warns_with_the_players_own_words(monkeypatch):
    monkeypatch.setattr(voice_node, "find_voice", lambda *_: Typist())
    context = rclpy.Context()
    context.init()
    player = Parameter("player", value="sh -c 'echo Host is down >&2; exit 1'")
    node = voice_node.VoiceNode(context=context, parameter_overrides=[player])
    node._say(String(data="Hello."))
    until(lambda: node._diagnose() or node._health[0] is Health.WARN)
    assert "Host is down" in node._health[1]
    node.destroy_node()
    context.shutdown()
