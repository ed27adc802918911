"""A prior-predictive test (Box 1980) of each figure that the cases show, with Holm's correction."""

import math
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from workup.evaluation.conflicts.names import named
from workup.evaluation.conflicts.selection import completed_counts, kindest_counts
from workup.evaluation.conflicts.tallies import Tally, figures_of
from workup.evaluation.new_cases import NewCases
from workup.evaluation.seen_rows import Recognition
from workup.evaluation.significance import holm, smaller_tail
from workup.inference.cancelling import checked
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Floats
from workup.model.labels import first_few, remark_on
from workup.model.network import Network
from workup.model.sample_sizes import interval_of
from workup.model.setup import Setup
from workup.model.training import Conflict

LEVEL = 0.05
"""The most that the chance may be of naming any conflict, on cases that follow the model."""


@dataclass(frozen=True)
class ConflictCheck:
    conflicts: tuple[Conflict, ...] = ()
    """The surest first."""
    tested: int = 0
    """The number of figures."""
    untested: tuple[str, ...] = ()
    """Sentences on what could not be tested."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "conflicts": [asdict(one) for one in self.conflicts],
            "figures_tested": self.tested,
            "not_tested": list(self.untested),
        }

    def after(self, network: Network) -> "ConflictCheck":
        """With what each figure has become in the updated network."""
        updated = (replace(one, after=_chance_in(network, one)) for one in checked(self.conflicts))
        return replace(self, conflicts=tuple(updated))


def check_figures(
    setup: Setup, cases: NewCases, recognition: Recognition, left: Collection[str] = ()
) -> ConflictCheck:
    """`left` names the tables that the user keeps out of an update. A prevalence among them is not tested."""
    cases, untested = _new_among(cases, recognition)
    if not len(cases.times):
        return ConflictCheck(untested=tuple(untested))
    network, diagnoses = setup.network, {*setup.losses.targets, *filter(None, [setup.diagnosis])}
    if cases.cohort.truths.merges_states:
        cases = cases.without(diagnoses)
        untested.append(
            "The diagnoses are grouped, so the figures that depend on a single one are not tested."
        )
    apart = {setup.training.target} if setup.training and setup.training.prevalence else set()
    apart = {one.name for one in network.ancestral(apart | diagnoses.intersection(left))}
    untested += remark_on(
        "Not tested, as the prevalence is set apart from these cases: {}.",
        (one.label for one in network.visible if one.name in apart),
    )
    variables = [one for one in network.visible if not one.decision and one.name not in apart]
    shown = {one.name: figures_of(network, one.name, cases, diagnoses) for one in checked(variables)}
    unshown = [one for one in variables if not shown[one.name] and (one.cpt.max(axis=-1) < 1).any()]
    recorded = {one.name for one in unshown if (cases.of(one.name) != NOT_DONE).any()}
    untested += remark_on(
        "Not tested, as no case records them: {}.", (one.label for one in unshown if one.name not in recorded)
    )
    untested += remark_on(
        "Not tested, as no case records them with all that they depend on: {}.",
        (one.label for one in unshown if one.name in recorded),
    )
    # A certainty that no case breaks has no chance of a false alarm, so it costs the others no power.
    figures = [
        one for these in shown.values() for one in these if one.shares.max() < 1 or _broken(one) is not None
    ]
    conflicts, unsure = _conflicts(setup, cases, figures, diagnoses)
    if unsure:
        untested.append(
            "These differ from the model where they are recorded, but the cases that lack a value "
            f"could explain that: {first_few([f'the {one.figure}' for one in unsure], separator='; ')}. "
            "They could as well hide a conflict in their tables."
        )
    return ConflictCheck(tuple(conflicts), len(figures), tuple(untested))


def _new_among(cases: NewCases, recognition: Recognition) -> tuple[NewCases, list[str]]:
    """Without the rows that the model was learned from, if new ones would not be taken out with them."""
    seen = np.isin(cases.numbers, recognition.seen)
    if not seen.any():
        return cases, []
    if seen.all() or recognition.sure == recognition.seen:
        return cases.among(~seen), [
            f"Cases that the model was learned from, which cannot test it: {seen.sum():,} of {len(seen):,}."
        ]
    # Taking out each row that equals an old one would leave only the rare patterns, which conflict falsely.
    return cases, [
        "The model was learned from some of these cases, and new ones can look the same. All are counted, "
        "which may hide a conflict."
    ]


def _conflicts(
    setup: Setup, cases: NewCases, figures: Sequence[Tally], diagnoses: Collection[str]
) -> tuple[list[Conflict], list[Conflict]]:
    """Those that hold, and those that the cases with missing values could explain away."""
    tests = [_most_surprising(one) for one in checked(figures)]
    p_values, states = np.array([p for p, _ in tests]), [state for _, state in tests]
    suspects = np.flatnonzero(holm(p_values) <= LEVEL).tolist()
    # No choice of cases explains a result that the model holds impossible.
    if open_to_doubt := [index for index in suspects if _broken(figures[index]) is None]:
        completed = completed_counts(setup.network, cases, [figures[i] for i in open_to_doubt], diagnoses)
        for index, counts in zip(open_to_doubt, completed, strict=True):
            figure, state = figures[index], states[index]
            for other in (counts, kindest_counts(figure, cases, state, figure.variable.name in diagnoses)):
                same_side = _surplus(figure, other, state) * _surplus(figure, figure.counts, state) > 0
                p_values[index] = max(p_values[index], _p_value(figure, other, state) if same_side else 1)
    adjusted = holm(p_values)
    suspects.sort(key=p_values.__getitem__)
    found = [_conflict(setup, figures[i], states[i], float(adjusted[i])) for i in suspects]
    return [one for one in found if one.p_value <= LEVEL], [one for one in found if one.p_value > LEVEL]


def _broken(figure: Tally) -> int | None:
    """A state that occurred although the model holds it impossible."""
    impossible = figure.counts * (figure.shares == 0)
    return int(impossible.argmax()) if impossible.any() else None


def _most_surprising(figure: Tally) -> tuple[float, int]:
    """The figure's p-value, and the state that gives it."""
    if (state := _broken(figure)) is not None:
        return 0.0, state
    possible = np.flatnonzero(figure.shares).tolist()
    return min((_p_value(figure, figure.counts, s), s) for s in possible[: 1 if len(possible) == 2 else None])


def _surplus(figure: Tally, counts: Floats, state: int) -> float:
    return float(counts[state] / counts.sum() - figure.shares[state])


def _p_value(figure: Tally, counts: Floats, state: int) -> float:
    """Two-sided, with Bonferroni's correction for the states. Part of a case counts in the model's favour."""
    share, size, cases = float(figure.shares[state]), figure.size, max(round(counts.sum() * figure.worth), 1)
    surplus = cases * _surplus(figure, counts, state)
    # A count within one standard deviation is no conflict, and most are, so their tails are not summed.
    if surplus**2 <= cases * share * (1 - share) * (1 + (cases - 1) / (size + 1)):
        return 1.0
    count = round(cases * share + surplus, 6)
    tail = smaller_tail(math.floor(count) if surplus > 0 else math.ceil(count), cases, share, size)
    states = np.count_nonzero(figure.shares)
    return min(1.0, 2 * tail * (states if states > 2 else 1))


def _conflict(setup: Setup, figure: Tally, state: int, p_value: float) -> Conflict:
    variable = figure.variable
    name, state = named(setup, variable, state, figure.given)
    low, high = interval_of(share := float(figure.shares[state]), figure.size)
    return Conflict(
        figure=name,
        variable=variable.name,
        state=variable.states[state],
        given={parent: setup.network[parent].states[index] for parent, index in figure.given.items()},
        count=round(figure.counts[state]),
        cases=round(figure.counts.sum()),
        model=share,
        low=low,
        high=high,
        p_value=p_value,
    )


def _chance_in(network: Network, conflict: Conflict) -> float:
    variable = network.without_latent_parent(conflict.variable)
    row = tuple(network[parent].index_of(state) for parent, state in conflict.given.items())
    shares = variable.cpt[row] if len(row) == len(variable.parents) else None
    if shares is None:  # an update moves pooled rows apart, so each counts by its probability
        (joint,) = Inference(network).joints([(*conflict.given, variable.name)])
        if not joint[row].any():
            return conflict.model
        shares = joint[row] / joint[row].sum()
    return float(shares[variable.index_of(conflict.state)])
