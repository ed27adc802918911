"""From a setup and a table of new cases to the updated setup."""

from collections.abc import Collection, Generator, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from workup.casework.outcome import confirmable
from workup.entry.rows import variables_named
from workup.evaluation.cohort import Cohort, ColumnChoices
from workup.evaluation.conflicts.check import ConflictCheck, check_figures
from workup.evaluation.estimation import MOST_ROUNDS, Expectation, fit_by_em, relevant_cases
from workup.evaluation.new_cases import NewCases, new_cases, usable
from workup.evaluation.seen_rows import Recognition, with_update
from workup.formats.stored_text import without_accuracy
from workup.inference.partial_results import NOT_DONE
from workup.learning.recipe import Structure
from workup.learning.updating.far_moves import FarMove, far_moves
from workup.learning.updating.information import gained_sizes
from workup.learning.updating.repeating import rewound, update_start
from workup.model.about import on_update, update_source
from workup.model.arrays import Flags, Floats
from workup.model.errors import InvalidSetup, WorkupError
from workup.model.labels import first_few, remark_on
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.tables.patients import worth_of_a_row
from workup.tables.table import InvalidTable, Table


class WeightNeeded(WorkupError):
    def __init__(self, labels: list[str]) -> None:
        self.cause = f"These tables have no sample size to weigh new cases against: {first_few(labels)}."
        super().__init__(
            f"{self.cause} Say how many cases each of their rows is worth (--weight 50), "
            "or leave them as they are (--weight inf)."
        )


@dataclass(frozen=True, eq=False)
class Updated:
    before: Setup
    setup: Setup
    table: Table
    cases: int
    sizes: Mapping[str, Floats]
    """The sample sizes that the cases were weighed against, for each variable that was updated."""
    left_out: Mapping[int, str]
    """Why, by the row's number."""
    repeated: tuple[int, ...]
    """The numbers of the rows of earlier updates, which this one replaces."""
    recognition: Recognition
    """Of the other rows that the model had learned from. The sure and the undecided ones are not used."""
    remarks: tuple[str, ...]
    check: ConflictCheck
    """The test of the figures against the cases, as the figures were before the update."""
    far_moves: tuple[FarMove, ...]

    @property
    def seen(self) -> tuple[int, ...]:
        """The numbers of the rows that the model had already learned from."""
        return tuple(sorted({*self.repeated, *self.recognition.seen}))


def updating(
    setup: Setup,
    table: Table,
    weight: float | None = None,
    count: str = "",
    leave: Collection[str] = (),
    group: str = "",
) -> Iterator[float | Updated]:
    """Yields the share that is done, and last the result.

    `weight` is the sample size of the tables that have none. The tables of `leave` stay as they are.
    """
    if weight is not None and not weight >= 0.001:
        raise InvalidSetup(f"The weight is a number of cases, at least 0.001, and {weight:g} is not.")
    cohort = Cohort(setup, table, ColumnChoices(count=count, group=group), diagnoses_suffice=True)
    left = {v.name for name in leave for v in variables_named(name, setup.network) or [setup.network[name]]}
    before, earlier = setup, rewound(cohort)
    network = earlier.setup.network.with_variables(before.network[name] for name in left)
    setup, recognition = replace(earlier.setup, network=network), earlier.recognition
    every_case = new_cases(cohort)
    old = np.isin(every_case.numbers, [*recognition.sure, *recognition.undecided])
    added = {*cohort.variables}.difference(*(one.variables for one in network.learned_from))
    if only_added := bool(added and old.size and old.all() and not recognition.undecided):
        left |= {one.name for one in network} - added
        old, recognition = ~old, Recognition()
    cases = usable(every_case := every_case.among(~old))
    if old.any() and not len(cases.times):
        yield Updated(before, before, table, 0, {}, cases.left_out, (), recognition, (), ConflictCheck(), ())
        return
    if not len(cases.times):
        first = "".join(f" Row {row}: {cause}" for row, cause in list(cases.left_out.items())[:1])
        raise InvalidTable(f"{table.name}: No row can be used.{first}")
    relevant = relevant_cases(network, cases)
    stochastic = (v for v in network if not v.decision and (v.cpt.max(axis=-1) < 1).any())
    variables, remarks = _free(setup, [v for v in stochastic if relevant[v.name].any()], left)
    sizes = _sample_sizes(variables, weight)
    if (worth := worth_of_a_row(cases.patients)) < 1:
        cases = replace(cases, times=cases.times * worth)
        remarks.append(
            f"As patients repeat, the {len(cases.each):,} cases weigh as much as {cases.times.sum():,.0f} "
            "independent ones."
        )
    yield 0.0
    fitted, gains, converged = yield from _fitted(setup, cases, relevant, sizes)
    after = fitted.with_variables(replace(fitted[n], sample_sizes=sizes[n] + gains[n]) for n in sizes)
    unseen = (network[n].label for n in sizes if n not in cases.names)
    remarks += remark_on("The table has no column for these, so they are inferred from the rest: {}.", unseen)
    if not converged:
        remarks.append(
            f"The figures were still moving after {MOST_ROUNDS} rounds, so they are approximate: the cases "
            "fit many values about equally well. More columns, or a larger weight, would settle them."
        )
    if only_added:
        remarks.append("The model had learned from these cases, so only the tables of new columns change.")
    if earlier.repeated:
        remarks.append("The cases are weighed and tested against the figures from before the earlier update.")
    if setup.validation or (setup.training and setup.training.cross_validation):
        remarks.append("The model's validation was of the earlier figures. Repeat it on other cases.")
    check = check_figures(replace(setup, network=_weighed(network, sizes)), every_case, recognition, left)
    undiagnosed = any((cases.of(name) == NOT_DONE).any() for name in confirmable(setup))
    moved = far_moves(setup, after, sizes, {one.variable for one in check.conflicts}) if undiagnosed else ()
    yield Updated(
        before=before,
        setup=_recorded(earlier.setup, after, cases, sizes),
        table=table,
        cases=len(cases.each),
        sizes=sizes,
        left_out=cases.left_out,
        repeated=earlier.repeated,
        recognition=recognition,
        remarks=tuple(dict.fromkeys((*cohort.on_outcomes, *remarks, *cases.remarks))),
        check=check.after(after),
        far_moves=tuple(moved),
    )


def _fitted(
    setup: Setup, cases: NewCases, relevant: Mapping[str, Flags], sizes: Mapping[str, Floats]
) -> Generator[float, None, tuple[Network, dict[str, Floats], bool]]:
    """Returns the new tables, what each row adds to its sample size, and whether EM converged."""
    network = setup.network
    gains: dict[str, Floats] = {}
    for parent in _forecasting(setup, sizes):
        from workup.learning.updating.forecasts import refitted  # scikit-learn takes a second to import

        if variables := refitted(network, parent, cases, sizes):
            network = network.with_variables(variables)
            changed = {v.name: relevant[v.name] for v in variables}
            # As in the build, a patient type gains its share of the cases.
            counts = Expectation(network, cases, changed).counts()
            gains |= {name: count.sum(axis=-1) for name, count in counts.items()}
    if not (rest := {name: size for name, size in sizes.items() if name not in gains}):
        return network, gains, True
    start = Expectation(network, cases, {name: relevant[name] for name in rest})
    expectation, converged = yield from fit_by_em(start, rest)
    return expectation.network, gains | gained_sizes(expectation, rest), converged


def _forecasting(setup: Setup, updated: Collection[str]) -> list[str]:
    """The parents of the updated findings that `auto` fitted: the patient type, or else the diagnosis."""
    network, training = setup.network, setup.training
    parents = [name for name in network.latent if len(network[name].parents) == 1]
    if not network.latent and training and training.structure == Structure.AUTO:
        parents = [training.target]
    return [name for name in parents if any(network[one].parents == (name,) for one in updated)]


def _free(setup: Setup, variables: list[Variable], left: set[str]) -> tuple[list[Variable], list[str]]:
    """Those whose tables may change, and remarks on the others."""
    network = setup.network
    helpers = {v.name for v in network if v.auxiliary} - set(network.latent)
    noisy = [v for v in variables if v.name in helpers or helpers.intersection(v.parents)]
    remarks = remark_on(
        "Large noisy-MAX tables stay as they are: {}.", (v.label for v in noisy if not v.auxiliary)
    )
    fixed = {v.name for v in noisy} | left
    if setup.training and setup.training.prevalence:
        fixed.add(setup.training.target)
        remarks.append("The prevalence was set separately, so it stays as it is.")
    return [variable for variable in variables if variable.name not in fixed], remarks


def _sample_sizes(variables: list[Variable], weight: float | None) -> dict[str, Floats]:
    """Of the variables that have a row which is not exact."""
    if weight is None and (lacking := [v.label for v in variables if v.sample_sizes is None]):
        raise WeightNeeded(lacking)
    sizes = {
        v.name: np.full(v.cpt.shape[:-1], weight, dtype=float) if v.sample_sizes is None else v.sample_sizes
        for v in variables
    }
    if uncertain := {name: size for name, size in sizes.items() if np.isfinite(size).any()}:
        return uncertain
    raise InvalidTable(
        "Nothing can be updated: every table that these cases bear on is exact, or left as it is."
    )


def _recorded(setup: Setup, network: Network, cases: NewCases, sizes: Mapping[str, Floats]) -> Setup:
    """With the new network, and the update in its training record or, lacking one, its description."""
    source, training = update_source(len(cases.each), cases.cohort.table.name), setup.training
    changed = [one.name for one in network if one is not setup.network[one.name]]
    start = update_start(_weighed(setup.network, sizes), network, changed, source)
    return replace(
        setup,
        network=with_update(network, cases, start),
        network_source="",
        issued=False,
        description=setup.description if training else f"{setup.description} {on_update(source)}".strip(),
        caveats=without_accuracy(setup.caveats),
        training=training and replace(training, updates=(*training.updates, source)),
    )


def _weighed(network: Network, sizes: Mapping[str, Floats]) -> Network:
    return network.with_variables(replace(network[name], sample_sizes=n) for name, n in sizes.items())
