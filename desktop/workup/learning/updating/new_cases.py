"""The rows of a table as states of a network's variables, with equal rows grouped."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workup.evaluation.cohort import Cohort, ColumnChoices
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Floats, Indices
from workup.model.labels import first_few
from workup.model.network import Network
from workup.model.setup import Setup
from workup.tables.table import Table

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
    """For each usable case, its index into `results`. A counted row gives several cases."""
    patients: Indices
    """For each usable case, the number of its patient."""
    left_out: dict[int, str]
    """Why, by the row's number."""
    cohort: Cohort
    count: str
    """The heading of the column that counts cases, if one does."""
    remarks: tuple[str, ...]


def new_cases(setup: Setup, table: Table, count: str = "", group: str = "") -> NewCases:
    cohort = Cohort(setup, table, ColumnChoices(count=count, group=group), diagnoses_suffice=True)
    network, rows = setup.network, [one for one in cohort.rows if one.weight and not one.row.fault]
    names = tuple(reader.variable.name for reader in cohort.columns.readers.values())
    different: dict[tuple[int, ...], int] = {}
    places, skipped = np.zeros(len(rows), dtype=np.intp), defaultdict(list)
    for index, one in enumerate(rows):
        checkpoint()
        known = {name: state for name, state in one.results if state is not None}
        known |= {name: network[name].index_of(state) for name, state in one.truth.items()}
        places[index] = different.setdefault(
            tuple(known.get(name, NOT_DONE) for name in names), len(different)
        )
        for cause in dict.fromkeys((*one.skipped, *one.unread_truth)):
            skipped[cause].append(str(one.row.number))
    results = np.array(list(different), dtype=np.intp).reshape(len(different), len(names))
    faults = _faults(network, names, results)
    left_out = {row.number: row.fault for row in table.rows if row.fault}
    left_out |= {
        one.row.number: faults[place] for one, place in zip(rows, places, strict=True) if faults[place]
    }
    usable = np.array([not fault for fault in faults], dtype=bool)
    weights = np.array([one.weight for one in rows], dtype=np.intp) * usable[places]
    each = np.repeat(np.cumsum(usable)[places] - 1, weights)
    named = cohort.patient_column is not None
    return NewCases(
        names=names,
        results=results[usable],
        times=np.bincount(each).astype(float),
        each=each,
        patients=np.repeat([one.patient for one in rows], weights) if named else np.arange(len(each)),
        left_out=dict(sorted(left_out.items())),
        cohort=cohort,
        count="" if cohort.count_column is None else cohort.table.headings[cohort.count_column],
        remarks=(*cohort.remarks(), *_on_skipped(skipped)),
    )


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
