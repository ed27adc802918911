"""Results with their times, and the cost of repeated tests. Only the latest result enters the calculation."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from workup.model.findings import Finding
from workup.model.setup import Setup


@dataclass(frozen=True)
class TimedResult:
    finding: Finding
    time: datetime | None
    """None if it comes from a file that did not record it."""

    @property
    def variable(self) -> str:
        return self.finding.variable


def cost_of_results(setup: Setup, variables: Iterable[str]) -> float:
    """The cost of one result for each name, where a name may be repeated. Only tests have a cost.

    A shared cost, such as a blood draw, is paid once for all first results, once for all second, and so on.
    """
    counts = Counter(name for name in variables if name in setup.tests_by_name)
    return math.fsum(
        setup.cost(name for name, count in counts.items() if count > done)
        for done in range(max(counts.values(), default=0))
    )
