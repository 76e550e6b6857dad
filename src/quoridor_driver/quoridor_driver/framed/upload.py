"""Sends the settings to our firmware, which saves only those that have changed."""

from quoridor_driver.framed import frames
from quoridor_driver.framed.channel import Channel
from quoridor_driver.framed.firmware_errors import firmware_error
from quoridor_driver.settings import DriverSettings


class Upload:
    def __init__(self, channel: Channel) -> None:
        self.is_saved = self.curtain_taken = False
        self._channel = channel
        self._sent: DriverSettings | None = None

    def send(self, settings: DriverSettings) -> None:
        if settings is self._sent:
            return
        before = self._sent.for_firmware() if self._sent else {}
        changed = {k: v for k, v in settings.for_firmware().items() if before.get(k) != v}
        self._sent = settings
        if not before:  # By itself, because firmware 0.2.0 refuses it and can play without.
            self._channel.send(f"SET curtain {settings.curtain:d}", self._on_curtain)
        for text in frames.set_commands(changed):
            self._channel.send(text, self._on_set)
        self._channel.send("SAVE", self._on_save)

    def _on_curtain(self, error: int) -> None:
        self.curtain_taken = not error

    def _on_set(self, error: int) -> None:
        if error:
            raise firmware_error(error)

    def _on_save(self, error: int) -> None:
        self._on_set(error)
        self.is_saved = True
        self._channel.poll_soon()
