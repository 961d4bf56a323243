"""Runs the gputime command that the package holds."""

import os
import sys

from ._library import COMMAND


def main() -> None:
    """Becomes the command."""
    os.execv(COMMAND, ["gputime", *sys.argv[1:]])


if __name__ == "__main__":
    main()
