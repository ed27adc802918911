"""`sensitivity`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.advice.sensitivity import analysis
from workup.advice.sensitivity.prices import has_prices_to_move
from workup.api.adjusting import Adjust
from workup.api.arguments import CaseSource, Findings, Names, case_from
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of
from workup.wording.sensitivity import caption, groups, lead_sentence

_MOST_LINES = 15
_COLUMNS = ("value", "changes_below", "changes_above")


@dataclass(frozen=True, eq=False)
class Sensitivity(analysis.Sensitivity, Result):
    """The values of each figure at which the advice changes."""

    def to_frame(self) -> Any:
        """One row for each table entry."""
        rows = ([key, *(entry[name] for name in _COLUMNS)] for key, entry in self._parameters())
        return data_frame(rows, ["entry", *_COLUMNS]).set_index("entry").astype(float)

    def summary(self, flags: bool = False) -> Iterator[Block]:
        yield f"{self.current.case.setup.title}\n\n{lead_sentence(self)}".lstrip()
        shown = groups(self, _MOST_LINES)
        for heading, lines in shown.items():
            width = 5 if any(line.chance for line in lines) else 4
            rows = [[line.title, line.now, line.holds, line.then, line.chance][:width] for line in lines]
            yield ""
            yield PrintedTable(
                [heading, "Now", "Holds", "Otherwise", "Chance of that"][:width], rows, numeric=[4]
            )
        if shown:
            yield f"\n{caption(self, _MOST_LINES)}"

    def __repr__(self) -> str:
        return f"Sensitivity({lead_sentence(self)!r})"


def sensitivity(
    case: CaseSource,
    *,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
) -> Sensitivity:
    """How far each probability, threshold, loss and price can move before the advice changes.

    Parameters
    ----------
    case : Case, str or Path
        A case, a setup file, a saved case or "example:NAME".
    observe, likelihood, findings, meant, over, adjust
        As for `assess`.

    Returns
    -------
    Sensitivity
        `to_frame()` has each table entry, with the nearest values at which the decision changes.

    Examples
    --------
    >>> found = workup.sensitivity("example:chest-clinic", observe={"smoke": "yes"})
    >>> found.to_frame().loc["lung=yes | smoke=yes"].round(3).to_dict()
    {'value': 0.1, 'changes_below': 0.032, 'changes_above': 0.167}
    """
    case = case_from(case, observe, likelihood, over, findings=findings, meant=meant, adjust=adjust)
    assessment = assess(case) if has_prices_to_move(case.setup) else None
    return Sensitivity(**fields_of(analysis.analyse(decide(case), assessment)))
