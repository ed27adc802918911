"""Every error that a user can cause. A message says what happened and, where it can, what to do."""

import difflib
import re
from collections.abc import Iterable


class WorkupError(Exception):
    """Bad input. Front ends show the message and carry on."""


class InvalidNetwork(WorkupError):
    """A network, or the file that holds it, cannot be used."""


class InvalidSetup(WorkupError):
    """A setup, or the file that holds it, cannot be used."""


class InvalidFinding(WorkupError):
    """A finding that no case could have."""


class UnknownName(WorkupError):
    """A variable, state, test or criterion that does not exist."""


class TooLarge(WorkupError):
    """The work is past a stated limit, and was not started."""


class MissingDecision(WorkupError):
    """The answer depends on earlier decisions that have not been entered."""

    def __init__(self, message: str, decisions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.decisions = decisions


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known name, to append to a message; empty if none is near."""
    folded = {candidate.casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.7)
    # A short name is never close to itself with more after it: "CRP" to "CRP >10".
    begun = (one for one in folded if one and re.match(rf"{re.escape(one)}\W", name.casefold()))
    nearest = nearest or sorted(begun, key=len, reverse=True)
    return f" Did you mean “{folded[nearest[0]]}”?" if nearest else ""


def check_seed(seed: int) -> None:
    if seed < 0:
        raise WorkupError(f"The seed must be 0 or more, and is {seed}.")
