"""The figures that an update moved, and the sentences that every front end says about it."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workup.learning.updating.update import Updated
from workup.model.about import conflict_caveat, update_source
from workup.model.labels import first_few
from workup.wording.conflicts import conflicts_in_brief
from workup.wording.numbers import counted, percent

BLEND = "A blend of two figures that conflict may be true of neither, so first find out why they differ."
_UNDECIDED = (
    "The model was updated with saved cases, and this computer lacks the record of which. Cases that began "
    "by that day would perhaps count twice. To use them, update the earlier version with all of the cases."
)
_LATE_OUTCOMES = (
    "An outcome that came after its case was learned from is used only if the table holds every case of the "
    "last update, and no figure was edited since. Otherwise, update the earlier version with all cases."
)
_SHOWN = 20
_UNMOVED = 1e-9


@dataclass(frozen=True)
class UpdatedFigure:
    """The entry of one row that moved most."""

    variable: str
    state: str
    given: dict[str, str]
    before: float
    after: float
    sample_size_before: float
    sample_size_after: float


def changes(updated: Updated) -> list[UpdatedFigure]:
    """The rows that changed most, the largest change first."""
    network, found = updated.setup.network, []
    for name, sizes in updated.sizes.items():
        old, new = updated.before.network[name], network[name]
        assert new.sample_sizes is not None
        was = sizes if old.sample_sizes is None else old.sample_sizes
        moves = np.abs(new.cpt - old.cpt).round(12)  # so that the first of two states leads
        for flat in np.argsort(-moves.max(axis=-1), axis=None, kind="stable")[:_SHOWN]:
            row = np.unravel_index(flat, sizes.shape)
            entry = (*row, int(moves[row].argmax()))
            if moves[entry] > _UNMOVED:
                given = {
                    parent: network[parent].states[i] for parent, i in zip(new.parents, row, strict=True)
                }
                figures = (old.cpt[entry], new.cpt[entry], was[row], new.sample_sizes[row])
                found.append(UpdatedFigure(name, new.states[entry[-1]], given, *map(float, figures)))
    return sorted(found, key=lambda change: -abs(change.after - change.before))[:_SHOWN]


def headline(updated: Updated) -> str:
    if not updated.cases:
        return f"No case of {updated.table.name} is new, so the model stays as it is."
    cases, tables = counted(updated.cases, "case"), counted(len(updated.sizes), "table")
    said = f"{cases} of {updated.table.name} updated {tables}."
    if not (again := len(updated.repeated)):
        return said
    return f"{said} This replaces an earlier update with {again:,} of them, so each counts once."


def with_caveat(updated: Updated) -> Updated:
    """With its conflicts among the model's caveats, which its reports show until its author deletes them."""
    if not (conflicts := updated.check.conflicts):
        return updated
    source = update_source(updated.cases, updated.table.name)
    caveat = conflict_caveat(source) + conflicts_in_brief(conflicts)
    return replace(updated, setup=replace(updated.setup, caveats=(*updated.setup.caveats, caveat)))


def blended(updated: Updated) -> list[str]:
    """The variables with a conflict whose tables the update changed."""
    return list(dict.fromkeys(c.variable for c in updated.check.conflicts if c.variable in updated.sizes))


def conflict_advice(updated: Updated, flags: bool) -> str:
    """What to do about the conflicts. With `flags`, it names the command line's option."""
    kept = "The updated model names the conflict among its caveats."
    if not (names := blended(updated)):
        return kept * bool(updated.check.conflicts)
    listed = names if len(names) <= _SHOWN else ["A", "B"]
    option = " ".join(f"--leave {shlex.quote(name)}" for name in listed) if flags else f"leave={listed}"
    return f"{BLEND} To keep the model's own figures, repeat the update with {option}. {kept}"


def warnings(updated: Updated) -> list[str]:
    """Sentences on doubtful moves, on rows that the model had already learned from, and on those left out."""
    found, said = updated.recognition, []
    if moves := [f"the {m.figure} from {percent(m.before)} to {percent(m.after)}" for m in updated.far_moves]:
        said.append(
            f"The update moves {first_few(moves, 3, separator='; ')}, which is further than chance allows. "
            "That rests on cases without a diagnosis, and is wrong if the ill were likelier than the well to "
            "get one. Follow up those cases before you rely on it."
        )
    if found.sure:
        said.append(f"Not used, as the model has already learned from them: {_rows(found.sure)}.")
    if found.diagnosed_since:
        said.append(f"Outcomes that are not used: {found.diagnosed_since:,}. {_LATE_OUTCOMES}")
    if found.undecided:
        said.append(f"Not used: {_rows(found.undecided)}. {_UNDECIDED}")
    if alike := sorted({*found.seen} - {*found.sure}):
        said.append(
            f"The model has learned from rows with the same findings as {_rows(alike)}. New patients can "
            "look the same, so they are used. If they are old ones, they now count twice: take them out."
        )
    rows = defaultdict(list)
    for number, cause in updated.left_out.items():
        rows[cause].append(str(number))
    left = [f"Left out, row{'s' * (len(n) > 1)} {first_few(n)}: {cause}" for cause, n in rows.items()]
    return said + left[:5] + [f"Rows left out in all: {len(updated.left_out):,}."] * (len(left) > 5)


def _rows(numbers: Sequence[int]) -> str:
    return f"{counted(len(numbers), 'row')} ({first_few([*map(str, numbers)])})"


def change_rows(updated: Updated) -> tuple[list[str], list[list[str]], tuple[int, ...]]:
    """Headings, rows, and the columns that hold numbers."""

    def named(name: str, state: str) -> str:
        variable = updated.setup.network[name]
        return f"{variable.label}: {variable.label_of(state)}"

    def size(value: float) -> str:
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    rows = [
        [
            named(one.variable, one.state),
            "; ".join(named(*pair) for pair in one.given.items()),
            percent(one.before, decimals=1),
            percent(one.after, decimals=1),
            f"{size(one.sample_size_before)} to {size(one.sample_size_after)}",
        ]
        for one in changes(updated)
    ]
    return ["Moved most", "Given", "Before", "After", "Sample size"], rows, (2, 3, 4)
