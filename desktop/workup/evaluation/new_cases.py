"""The rows of a table as states of a network's variables, with equal rows grouped."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workup.evaluation.cohort import Cohort
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices
from workup.model.labels import first_few
from workup.model.network import Network
from workup.tables.patients import count_patients

_IMPOSSIBLE = "Its values together are impossible under the model."
_MOST_CAUSES = 10


@dataclass(frozen=True, eq=False)
class NewCases:
    names: tuple[str, ...]
    """The variables that the table has columns for."""
    results: Indices
    """State indices or `NOT_DONE`, shaped (different rows, names)."""
    times: Floats
    """How many cases each of those stands for."""
    each: Indices
    """For each case, its index into `results`. A counted row gives several cases."""
    patients: Indices
    """For each case, the number of its patient."""
    numbers: Indices
    """For each case, the number of its row."""
    unread: Counter[str]
    """For each finding, the cases of the whole table with a cell that the model cannot read."""
    left_out: dict[int, str]
    """Why, by the row's number."""
    cohort: Cohort
    count: str
    """The heading of the column that counts cases, if one does."""
    remarks: tuple[str, ...]

    @cached_property
    def patients_repeat(self) -> bool:
        return count_patients(self.patients) < len(self.patients)

    @cached_property
    def _by_name(self) -> dict[str, Indices]:
        return dict(zip(self.names, self.results.T, strict=True))

    def of(self, name: str) -> Indices:
        """(different rows,): the variable's results, which are `NOT_DONE` if it has no column."""
        return self._by_name[name] if name in self._by_name else np.full(len(self.times), NOT_DONE)

    def among(self, kept: Flags) -> "NewCases":
        """`kept` has an entry for each case."""
        places, each = np.unique(self.each[kept], return_inverse=True)
        return replace(
            self,
            results=self.results[places],
            times=np.bincount(each).astype(float),
            each=each,
            patients=self.patients[kept],
            numbers=self.numbers[kept],
        )

    def without(self, names: Collection[str]) -> "NewCases":
        """As if these variables' cells were empty."""
        return replace(self, results=np.where([name in names for name in self.names], NOT_DONE, self.results))


def new_cases(cohort: Cohort) -> NewCases:
    """With those that the model holds impossible, which `usable` takes out."""
    network, rows = cohort.setup.network, [one for one in cohort.rows if one.weight and not one.row.fault]
    names = tuple(reader.variable.name for reader in cohort.columns.readers.values())
    different: dict[tuple[int, ...], int] = {}
    unread = Counter[str]()
    places, skipped = np.zeros(len(rows), dtype=np.intp), defaultdict(list)
    for index, one in enumerate(rows):
        checkpoint()
        known = {name: state for name, state in one.results if state is not None}
        known |= {name: network[name].index_of(state) for name, state in one.truth.items()}
        places[index] = different.setdefault(
            tuple(known.get(name, NOT_DONE) for name in names), len(different)
        )
        for column, reader in cohort.columns.findings.items() if one.skipped else ():
            if reader.variable.name not in known and one.row.cells[column]:
                unread[reader.variable.name] += one.weight
        for cause in dict.fromkeys((*one.skipped, *one.unread_truth)):
            skipped[cause].append(str(one.row.number))
    weights = np.array([one.weight for one in rows], dtype=np.intp)
    each, named = np.repeat(places, weights), cohort.patient_column is not None
    return NewCases(
        names=names,
        results=np.array(list(different), dtype=np.intp).reshape(len(different), len(names)),
        times=np.bincount(each).astype(float),
        each=each,
        patients=np.repeat([one.patient for one in rows], weights) if named else np.arange(len(each)),
        numbers=np.repeat([one.row.number for one in rows], weights),
        unread=unread,
        left_out={row.number: row.fault for row in cohort.table.rows if row.fault},
        cohort=cohort,
        count="" if cohort.count_column is None else cohort.table.headings[cohort.count_column],
        remarks=(*cohort.remarks(), *_on_skipped(skipped)),
    )


def usable(cases: NewCases) -> NewCases:
    """Those that the model can learn from. The others join `left_out`."""
    faults = _faults(cases.cohort.setup.network, cases.names, cases.results)
    faulty = np.array(list(map(bool, faults)), dtype=bool)[cases.each]
    pairs = zip(cases.numbers[faulty].tolist(), cases.each[faulty].tolist(), strict=True)
    left_out = cases.left_out | {number: faults[place] for number, place in pairs}
    return replace(cases.among(~faulty), left_out=dict(sorted(left_out.items())))


def _faults(network: Network, names: tuple[str, ...], results: Indices) -> list[str]:
    """For each row, why it cannot be used; empty if it can."""
    if not len(results):
        return []
    possible = Inference(network).over_partial_results([names[:1]], names).solve(results)[1] > -np.inf
    faults = ["" if one else _IMPOSSIBLE for one in possible]
    known = results != NOT_DONE
    for decision in (variable for variable in network if variable.decision):
        depends = known[:, np.isin(names, list(network.downstream(decision.name)))].any(axis=1)
        for row in np.flatnonzero(depends & ~known[:, np.isin(names, decision.name)].any(axis=1)):
            faults[row] = f"Its results depend on the decision {decision.label}, which it does not give."
    return [fault if given.any() else "It has no values." for fault, given in zip(faults, known, strict=True)]


def _on_skipped(skipped: Mapping[str, list[str]]) -> list[str]:
    notes = [
        f"Taken as missing in row{'s' * (len(rows) > 1)} {first_few(rows)}: {cause}"
        for cause, rows in skipped.items()
    ]
    more = len(notes) - _MOST_CAUSES
    return notes[:_MOST_CAUSES] + [f"Other values that are taken as missing: {more:,}."] * (more > 0)
