"""The one clock of findings, the record and reports. Call it as `clock.now()`, so that a test can set it."""

from datetime import datetime


def now() -> datetime:
    """The time to the second, with its offset from UTC."""
    return datetime.now().astimezone().replace(microsecond=0)
