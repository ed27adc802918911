"""What some network files say about diagnosis, beside the tables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Test:
    """A variable that can be observed, at a cost."""

    __test__ = False  # pytest would collect it

    name: str
    cost: float = 1.0
    group: str = ""
    """The heading that it is listed under."""
    shares: str = ""
    """The name of a shared cost, which is paid once for all the tests that name it."""
    ask_first: bool = False
    question: str = ""


@dataclass(frozen=True)
class Roles:
    faults: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each fault variable with its faulty states, which are empty if the file does not name them."""
    tests: tuple[Test, ...] = ()
