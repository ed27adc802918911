"""`marginals`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from workup.api.arguments import Findings, Names, findings_from, names_in, network_and_findings
from workup.api.results import PrintedTable, Result, data_frame
from workup.inference.engine import Inference
from workup.inference.possibility import require_possible
from workup.model.arrays import share_of
from workup.model.labels import first_few
from workup.wording.numbers import percent

_MANY_STATES = 30


@dataclass(frozen=True)
class Marginals(Result):
    posterior: dict[str, dict[str, float]]
    """By variable and state."""

    def to_dict(self) -> dict[str, Any]:
        return {"posterior": {name: dict(states) for name, states in self.posterior.items()}}

    def to_frame(self) -> Any:
        """One row for each state of each variable."""
        rows = ([name, *pair] for name, states in self.posterior.items() for pair in states.items())
        return data_frame(rows, ["variable", "state", "probability"])

    def summary(self, flags: bool = False) -> list[PrintedTable]:
        rows = [
            ["" if index else name, state, percent(probability, decimals=2)]
            for name, states in self.posterior.items()
            for index, (state, probability) in enumerate(_shown(states, len(self.posterior) == 1))
        ]
        return [PrintedTable(["Variable", "State", "Probability"], rows, numeric=[2])]

    def __repr__(self) -> str:
        return f"Marginals({first_few(list(self.posterior))})"


def _shown(states: dict[str, float], is_alone: bool) -> list[tuple[str, float]]:
    """Many states are sorted. Beside other variables, the less likely ones are summed."""
    if len(states) <= _MANY_STATES:
        return list(states.items())
    ranked = sorted(states.items(), key=lambda pair: -pair[1])
    first, rest = ranked[: _MANY_STATES // 2], ranked[_MANY_STATES // 2 :]
    return ranked if is_alone else [*first, (f"{len(rest):,} others", sum(share for _, share in rest))]


def marginals(
    network: object,
    variables: Names | None = None,
    *,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
) -> Marginals:
    """The posterior of each variable. It needs no setup.

    Parameters
    ----------
    network : Case, Network, pgmpy network, str or Path
        A network, a case with its findings, or the file of either.
    variables : list of str, optional
        The variables to give. By default all.
    observe, likelihood, findings, meant
        As for `assess`.

    Returns
    -------
    Marginals
        With `posterior`, by variable and state.

    Examples
    --------
    >>> found = workup.marginals("pgmpy:asia", ["lung"], observe={"smoke": "yes"})
    >>> round(found.posterior["lung"]["yes"], 3)
    0.1
    """
    network, earlier = network_and_findings(network)
    given = findings_from(network, observe, likelihood, findings, meant)
    inference = Inference(network, earlier).given(*given)
    names = names_in(() if variables is None else variables, network) or [v.name for v in network.visible]
    require_possible(network, inference.findings)
    return Marginals(
        {
            name: {state: share_of(marginal, index) for index, state in enumerate(network[name].states)}
            for name, marginal in inference.marginals(names).items()
        }
    )
