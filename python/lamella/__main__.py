"""The lamella command."""

import os
import sys

from lamella._files import PROGRAM, locate_onnxruntime


def main() -> None:
    """Become the binary."""
    locate_onnxruntime()
    os.execv(PROGRAM, ["lamella", *sys.argv[1:]])


if __name__ == "__main__":
    main()
