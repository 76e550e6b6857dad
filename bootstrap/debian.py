"""The Debian packages for the tests of the firmware, engine, voice, network and page."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys

from bootstrap.steps import run, say

FIRMWARE = ("gcc-avr", "avr-libc", "arduino-core-avr", "libsimavr-dev", "libelf-dev", "avrdude")
ARM = ("g++-aarch64-linux-gnu", "qemu-user") if platform.machine() == "x86_64" else ()
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def offer_test_packages() -> None:
    """Install what is missing, after asking unless CI is set. Tests skip by name without them."""
    if not shutil.which("apt-get"):
        return
    missing = [name for name in (*FIRMWARE, *ARM, "espeak-ng", "iproute2") if not _installed(name)]
    if not any(map(shutil.which, BROWSERS)):
        missing.append("chromium")
    if not missing:
        return
    if not os.environ.get("CI") and not _agreed(missing):
        say(f"Going on without {' '.join(missing)}: the tests that need them will be skipped.")
        return
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    if os.geteuid() != 0:
        apt.insert(0, "sudo")
    failure = f"apt-get failed (see above). Install {' '.join(missing)}, then run this again."
    run([*apt, "update"], failure)
    run([*apt, "install", "-y", "--no-install-recommends", *missing], failure)


def _installed(package: str) -> bool:
    ask = ["dpkg-query", "-W", "-f=${db:Status-Status}", package]
    return subprocess.run(ask, capture_output=True, text=True, check=False).stdout == "installed"


def _agreed(missing: list[str]) -> bool:
    if not sys.stdin.isatty():
        return False
    say(f"Some tests need {' '.join(missing)}. Install with apt-get? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
