"""What both frozen programs run."""

import os
import sys
from pathlib import Path

from workers import serve_if_worker


def main() -> int:
    # A windowed program on Windows has no streams, and libraries write to them without asking.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    serve_if_worker()
    from workup.launch import main as launch

    return launch()


if __name__ == "__main__":
    sys.exit(main())
