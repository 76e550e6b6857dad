"""The `quoridor` executable: the command line, handed quoridor_bringup's files."""

import os
import sys
from pathlib import Path

from ament_index_python import get_package_share_directory

from quoridor_tools import cli


def main() -> int:
    _keep_stdout_for_python()
    return cli.main(sys.argv[1:], Path(get_package_share_directory("quoridor_bringup")))


def _keep_stdout_for_python() -> None:
    """Fast DDS prints its errors on descriptor 1, where they would corrupt `--json` output."""
    ours = os.dup(1)
    os.dup2(2, 1)
    buffering = 1 if os.isatty(ours) or os.environ.get("PYTHONUNBUFFERED") else -1
    sys.stdout = os.fdopen(ours, "w", buffering, sys.stdout.encoding, sys.stdout.errors)


if __name__ == "__main__":
    sys.exit(main())
