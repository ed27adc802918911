"""Drawing must run on the GUI thread, so it is done in short stages, between which the window can answer."""

from collections.abc import Generator
from typing import TypeVar

Made = TypeVar("Made")
Stages = Generator[None, None, Made]
