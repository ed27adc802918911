"""`update`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from workup.api.arguments import CaseSource, Codes, case_for_rows, names_in_table, table_from
from workup.api.case import Case
from workup.api.results import Block, PrintedTable, Result, fields_of, kept_key, kept_lines
from workup.formats.opening import setup_path
from workup.learning import from_table
from workup.learning.updating.update import Updated, updating
from workup.model.training import Conflict
from workup.wording.conflicts import check_sentences, conflict_headline, conflict_rows
from workup.wording.update import change_rows, changes, conflict_advice, headline, warnings, with_caveat


@dataclass(frozen=True, eq=False)
class UpdateResult(Updated, Result):
    """A model whose tables have been updated with new cases."""

    output: Path | None = None
    kept: Path | None = None
    """The copy of a different setup that `output` replaced."""
    origin: Path | None = None
    """The setup file that was updated, whose comments are saved with it."""

    @property
    def case(self) -> Case:
        """A case of the updated model, with no findings."""
        return Case(self.setup)

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The figures that the cases contradict, the surest first."""
        return self.check.conflicts

    def save(self, output: str | Path) -> "UpdateResult":
        """Writes the setup and, beside it, its network."""
        kept = from_table.save(self.setup, self.table, Path(output), self.origin)
        return replace(self, output=Path(output), kept=kept)

    def to_dict(self) -> dict[str, Any]:
        return {
            "output": self.output and str(self.output),
            "cases": self.cases,
            "updated": list(self.sizes),
            "changes": [asdict(change) for change in changes(self)],
            "left_out": [{"row": row, "cause": cause} for row, cause in self.left_out.items()],
            "seen": list(self.seen),
            **self.check.to_dict(),
            "warnings": [*warnings(self), *filter(None, [conflict_headline(self.conflicts)])],
            "remarks": list(self.remarks),
        } | kept_key(self.kept)

    def summary(self, flags: bool = False) -> Iterator[Block]:
        if conflicts := self.conflicts:
            yield conflict_headline(conflicts)
            if len(conflicts) > 1:
                yield from ("", PrintedTable(*conflict_rows(conflicts), (1, 2, 3)).shortened(), "")
            yield from (conflict_advice(self, flags), "")
        yield from (headline(self), *warnings(self))
        moved = PrintedTable(*change_rows(self))
        yield from ("", moved if moved.rows else "No figure has moved.", "")
        yield from (f"- {remark}" for remark in (*check_sentences(self.check), *self.remarks))
        if self.output:
            yield from (f"Wrote {self.output}, and its network beside it.", *kept_lines(self.kept))
        elif flags:
            yield "Nothing was saved: --output names the file for the updated setup."

    def __repr__(self) -> str:
        return f"UpdateResult(cases={self.cases}, tables={len(self.sizes)}, left_out={len(self.left_out)})"


def update(
    setup: CaseSource,
    table: object,
    output: str | Path | None = None,
    *,
    sheet: str | None = None,
    code: Codes | None = None,
    count: str | None = None,
    group: str | None = None,
    weight: float | None = None,
    leave: Iterable[str] | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> UpdateResult:
    """Updates a model's probability tables with new cases, which are weighed against its sample sizes.

    The figures are also tested against the cases. One that they contradict is still updated, unless it is in
    `leave`. The result names it in `conflicts`, and the updated model among its caveats.

    Parameters
    ----------
    setup : Case, str or Path
        The model: a case, a setup file or "example:NAME".
    table : DataFrame, str or Path
        The new cases, one in each row, or a folder of saved cases. Cells may be empty, and columns missing.
    output : str or Path, optional
        A .toml file to write the updated setup to. The network is written beside it.
    sheet, code, count, group
        As for `build`.
    weight : float, optional
        The sample size of each row of a probability table that has none. Infinity leaves such tables alone.
    leave : list of str, optional
        Variables whose tables stay as they are.
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    UpdateResult
        With `case`, `setup`, `cases`, `conflicts`, `left_out` and `remarks`.

    Examples
    --------
    >>> import pandas as pd
    >>> new = pd.DataFrame({"smoke": ["yes"] * 10})
    >>> updated = workup.update("example:chest-clinic", new, weight=40)
    >>> updated.setup.network["smoke"].cpt.round(2).tolist()
    [0.6, 0.4]
    >>> [(one.count, one.cases, one.model) for one in updated.conflicts]
    [(10, 10, 0.5)]
    """
    case = case_for_rows(setup)
    read = table_from(table, sheet, code)
    if output:
        from_table.check_destination(read, Path(output))
    left = names_in_table(read, leave or ())
    for step in updating(case.model, read, weight, count or "", left, group or ""):
        if isinstance(step, Updated):
            result = UpdateResult(**fields_of(with_caveat(step)), origin=setup_path(setup))
        progress(1.0 if isinstance(step, Updated) else step)
    return result.save(output) if output else result
