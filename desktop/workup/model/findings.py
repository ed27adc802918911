"""What is known about one variable in a case."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workup.model.errors import InvalidFinding
from workup.model.network import Variable


@dataclass(frozen=True)
class Finding:
    """A likelihood over the variable's states. An ordinary result has a single 1."""

    variable: str
    likelihood: tuple[float, ...]
    measured: float | None = None
    """The value that was typed, if the result was placed in a range from one."""

    @classmethod
    def from_value(cls, variable: Variable, value: float) -> "Finding":
        for state, own in zip(variable.states, variable.ranges, strict=False):
            if own and own.holds(value):
                return replace(cls.result(variable, state), measured=value)
        ranges = "; ".join(str(own) for own in variable.ranges if own) or "it has none"
        raise InvalidFinding(f"{value:g} lies in none of the ranges of {variable.label} ({ranges}).")

    @classmethod
    def result(cls, variable: Variable, state: str) -> "Finding":
        return cls.one_of(variable, [state])

    @classmethod
    def one_of(cls, variable: Variable, states: Iterable[str]) -> "Finding":
        allowed = {variable.index_of(state) for state in states}
        return cls.weighted(variable, [float(i in allowed) for i in range(len(variable.states))])

    @classmethod
    def weighted(cls, variable: Variable, likelihood: Sequence[float]) -> "Finding":
        """`likelihood` is the chance of what was seen under each state; only its ratios matter."""
        if len(likelihood) != len(variable.states):
            raise InvalidFinding(
                f"A likelihood for {variable.name} needs one number for each of its {len(variable.states)} "
                f"states ({', '.join(variable.states)}), and {len(likelihood)} were given."
            )
        if not all(math.isfinite(weight) and weight >= 0 for weight in likelihood):
            raise InvalidFinding(f"A likelihood for {variable.name} takes numbers of 0 or more.")
        if not any(likelihood):
            raise InvalidFinding(f"This finding is impossible: it rules out every state of {variable.name}.")
        single = sum(weight > 0 for weight in likelihood) == 1
        return cls(variable.name, tuple(float(weight > 0 if single else weight) for weight in likelihood))

    @cached_property
    def state_index(self) -> int | None:
        """The state of an ordinary result; None for an uncertain finding."""
        possible = [i for i, weight in enumerate(self.likelihood) if weight > 0]
        return possible[0] if len(possible) == 1 else None

    def label(self, variable: Variable) -> str:
        text = self.describe(variable.state_labels)
        if self.measured is not None:
            return f"{f'{self.measured:.10g} {variable.unit}'.strip()} ({text})"
        return text if self.state_index is not None else text[0].upper() + text[1:]

    def describe(self, states: Sequence[str]) -> str:
        """The finding in terms of these state names or labels: "a", "a or b", "not c", "uncertain (…)"."""
        weighed = list(zip(states, self.likelihood, strict=True))
        possible = [state for state, weight in weighed if weight > 0]
        excluded = [state for state, weight in weighed if weight == 0]
        if (not excluded and len(possible) > 1) or len(set(self.likelihood) - {0.0}) > 1:
            return f"uncertain (likelihoods {', '.join(f'{state} {weight:g}' for state, weight in weighed)})"
        if len(excluded) == 1 < len(possible):
            return f"not {excluded[0]}"
        return " or ".join(possible)
