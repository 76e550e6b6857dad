"""The `quoridor` executable: the command line, handed this package's files."""

import sys
from pathlib import Path

from ament_index_python import get_package_share_directory

from quoridor_tools import cli


def main() -> int:
    return cli.main(sys.argv[1:], Path(get_package_share_directory("quoridor_bringup")))


if __name__ == "__main__":
    sys.exit(main())
