"""Sentences and table rows on the figures that new cases contradict."""

from collections.abc import Sequence

from workup.evaluation.conflicts.check import LEVEL, ConflictCheck
from workup.model.labels import first_few
from workup.model.training import Conflict
from workup.wording.numbers import counted, level, percent

_MOST_IN_FULL = 3


def conflict_headline(conflicts: Sequence[Conflict], more: int = 0) -> str:
    """One sentence, on the surest. Empty if there is none. `more` counts those that are not listed."""
    if not conflicts:
        return ""
    total = len(conflicts) + more
    extent = f" in {total:,} figures, most clearly in this one" * (total > 1)
    return f"The cases conflict with the model{extent}: {_clause(conflicts[0])}."


def conflicts_in_brief(conflicts: Sequence[Conflict], more: int = 0) -> str:
    """The surest in full and the next by name, to follow a colon."""
    others = [f"the {one.figure}" for one in conflicts[_MOST_IN_FULL:]]
    also = f" Also in conflict: {first_few(others, separator='; ')}." * bool(others)
    unlisted = f" Conflicts that were not kept: {more:,}." * bool(more)
    return f"{'; '.join(map(_clause, conflicts[:_MOST_IN_FULL]))}.{also}{unlisted}"


def _clause(one: Conflict) -> str:
    said = f"the {one.figure} was {_in_the_cases(one)}, against the model's {_in_the_model(one)}"
    if one.after is None:
        return said
    moved = abs(one.after - one.model) > 1e-9
    return f"{said}, and the update {f'made it {percent(one.after)}' if moved else 'left it as it was'}"


def _in_the_cases(one: Conflict) -> str:
    return f"{one.count:,} of {one.cases:,} ({percent(one.count / max(one.cases, 1))})"


def _in_the_model(one: Conflict) -> str:
    ends = f"{percent(one.low)} to {percent(one.high)}" if one.low < one.high else "taken as exact"
    return f"{percent(one.model)} ({ends})"


def conflict_rows(conflicts: Sequence[Conflict]) -> tuple[list[str], list[list[str]]]:
    updated = any(one.after is not None for one in conflicts)
    return ["Figure in conflict", "In the cases", "In the model", *["After the update"] * updated], [
        [one.figure[:1].upper() + one.figure[1:], _in_the_cases(one), _in_the_model(one)]
        + ([] if one.after is None else [percent(one.after)])
        for one in conflicts
    ]


def check_sentences(check: ConflictCheck) -> list[str]:
    """How many figures were tested, and which could not be."""
    if not check.tested:
        return ["None of the model's figures could be tested against these cases.", *check.untested]
    tested = f"{counted(check.tested, 'figure')} of the model {'were' if check.tested > 1 else 'was'} tested"
    found = (
        f"If the model were right, the chance of naming any conflict would be at most {level(LEVEL)}."
        if check.conflicts
        else "No conflict was found, though a figure that few cases show could still be wrong."
    )
    return [f"{tested} against the cases. {found}", *check.untested]
