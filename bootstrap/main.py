"""Set up, then become the command."""

from __future__ import annotations

import os
import signal

from bootstrap.steps import ROOT, SetupError, say, sole_use_of_cache

_MOST_TEST_WORKERS = 8  # Each may run a whole robot.


def main(arguments: list[str]) -> int:
    name, rest = (arguments[0] if arguments else ""), arguments[1:]
    if name == "exec" and not rest:
        say("quoridor exec: name a command to run, such as: ./quoridor exec pytest")
        return 2
    try:
        env = _set_up(name) | {"QUORIDOR_COMMAND": "./quoridor", "QUORIDOR_CHECKOUT": str(ROOT)}
    except SetupError as error:
        say(str(error))
        return 1
    except OSError as error:
        say(f"Set-up could not use {error.filename or 'the disk'}: {error.strerror}.")
        return 1
    except KeyboardInterrupt:
        say("Interrupted. Run it again to carry on.")
        return 130
    if name == "exec":
        command = rest
    elif name == "test":
        if not rest:
            os.chdir(ROOT)
        # More workers than cores, since many tests spend their time waiting for a robot.
        workers = f"--numprocesses={min((os.cpu_count() or 1) + 1, _MOST_TEST_WORKERS)}"
        command = ["python3", "-m", "pytest", workers, "--dist=worksteal", *rest]
    else:
        command = ["python3", "-P", "-m", "quoridor_tools", *arguments]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on.
    try:
        os.execvpe(command[0], command, env)
    except OSError as error:
        say(f"Cannot run {command[0]}: {error.strerror}.")
        return 2


def _set_up(command: str) -> dict[str, str]:
    from bootstrap import debian, ros, workspace

    with sole_use_of_cache():
        if command == "test":
            debian.offer_test_packages()
        return workspace.build(ros.find_ros(with_test_tools=command in ("test", "exec")))
