"""As much of a plan's tree as there is room for: the likeliest routes first, and rare results folded."""

from dataclasses import dataclass, field

from workup.advice.planning.plan import Branch

_RARE = 0.03


@dataclass(eq=False)
class Fork:
    branch: Branch
    after: str = ""
    """The test whose result leads here."""
    depth: int = 0
    reach: float = 1.0
    """The chance of getting here from the start."""
    shown: list["Fork"] = field(default_factory=list)
    folded: list[Branch] = field(default_factory=list)

    @property
    def rows(self) -> int:
        """One for each end below it. A step that is opened has two lines of its own."""
        return max(2, sum(fork.rows for fork in self.shown) + bool(self.folded)) if self.shown else 1

    @property
    def levels(self) -> int:
        return 1 + max((fork.levels for fork in self.shown), default=0)


def outline(tree: Branch, rows: int, steps: int) -> Fork:
    """Within `rows` and `steps`, except that the first test is always opened."""
    root = Fork(tree)
    closed = [root]
    while closed:
        fork = max(closed, key=lambda one: one.reach)
        closed.remove(fork)
        room, results = rows - root.rows + 1, fork.branch.branches
        if fork is root:
            _open(fork, max(room, 2))
        elif fork.depth < steps and room >= max(2, min(len(results), 3)):
            _open(fork, room)
        closed += fork.shown
    return root


def _open(fork: Fork, room: int) -> None:
    results = fork.branch.branches
    likeliest = sorted(results, key=lambda one: -one.chance)
    count = max(1, sum(one.chance >= _RARE for one in results))
    count = min(count, room - 1)
    if count >= len(results) - 1:  # folding a single result saves nothing
        count = len(results)
    fork.folded = likeliest[count:]
    fork.shown = [
        Fork(one, fork.branch.test or "", fork.depth + 1, fork.reach * one.chance)
        for one in results
        if one not in fork.folded
    ]
