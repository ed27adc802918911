"""Takes an update back when its cases come again, so that each counts once, with what is known of it now.

A case that has gained its outcome cannot simply be added: its findings are in the figures already.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from workup.evaluation.cohort import Cohort
from workup.evaluation.seen_rows import Recognition, recognise
from workup.formats.row_filter import UpdateStart, filter_of
from workup.model.about import conflict_caveat, on_update
from workup.model.network import Network, Variable
from workup.model.setup import Setup

_DOUBLES = "<f8"


@dataclass(frozen=True, eq=False)
class Rewound:
    setup: Setup
    """As it was before the updates whose cases are all in the table, with any later costs and texts."""
    recognition: Recognition
    """Of the rows that this setup has still learned from."""
    repeated: tuple[int, ...]
    """The numbers of the rows that only the updates which were taken back had used."""


def rewound(cohort: Cohort) -> Rewound:
    setup = cohort.setup
    first = found = recognise(cohort)
    while found.holds_last and (earlier := _before_last_update(setup)):
        setup, found = earlier, recognise(cohort, earlier.network.learned_from)
    return Rewound(setup, found, tuple(sorted({*first.sure} - {*found.sure})))


def update_start(before: Network, after: Network, names: Collection[str], source: str) -> UpdateStart:
    """`names` are the variables whose tables may differ."""
    tables = {name: (before[name].cpt.astype(_DOUBLES).tobytes(), _sizes(before[name])) for name in names}
    return UpdateStart(tables, _figures(after), source)


def _before_last_update(setup: Setup) -> Setup | None:
    """None if the figures were edited since, which going back would undo."""
    network, training = setup.network, setup.training
    known = filter_of(network.learned_from[-1])
    if not (known and (start := known.start) and start.result == _figures(network)):
        return None

    def earlier(variable: Variable, table: bytes, sizes: bytes) -> Variable:
        shape = variable.cpt.shape
        return replace(
            variable,
            cpt=np.frombuffer(table, _DOUBLES).reshape(shape),
            sample_sizes=np.frombuffer(sizes, _DOUBLES).reshape(shape[:-1]) if sizes else None,
        )

    network = network.with_variables(earlier(network[name], *kept) for name, kept in start.tables.items())
    head, said, tail = setup.description.rpartition(on_update(start.source))
    return replace(
        setup,
        network=network.with_learned_from(network.learned_from[:-1]),
        description=f"{head.rstrip()}{tail}".strip() if said else setup.description,
        caveats=tuple(one for one in setup.caveats if not one.startswith(conflict_caveat(start.source))),
        training=training and replace(training, updates=training.updates[:-1]),
    )


def _sizes(variable: Variable) -> bytes:
    return b"" if variable.sample_sizes is None else variable.sample_sizes.astype(_DOUBLES).tobytes()


def _figures(network: Network) -> str:
    """In single precision and by name, since saving takes the noise out of numbers and moves the repairs."""
    digest = sha256()
    for one in sorted(network, key=lambda one: one.name):
        digest.update(repr((one.name, one.states, one.parents)).encode())
        for numbers in (one.cpt, () if one.sample_sizes is None else one.sample_sizes):
            digest.update(np.asarray(numbers, dtype="<f4").tobytes())
    return digest.hexdigest()
