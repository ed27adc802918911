"""`compare`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workup.api.arguments import CaseSource, case_from
from workup.api.results import Block, PrintedTable, Result, data_frame
from workup.wording.case_comparison import Side, SideBySide, side_by_side
from workup.wording.verdict import verdict


@dataclass(frozen=True, eq=False)
class CaseComparison(Result):
    """What differs between two cases, and the advice on each."""

    names: tuple[str, str]
    found: SideBySide

    def to_dict(self) -> dict[str, Any]:
        found = self.found
        return {
            "first": _side(self.names[0], found.first),
            "second": _side(self.names[1], found.second),
            "findings": [pair._asdict() for pair in found.findings],
            "settings": [pair._asdict() for pair in found.settings],
        }

    def to_frame(self) -> Any:
        rows = [*self.found.advice, *self.found.findings, *self.found.settings]
        return data_frame(rows, ["subject", "first", "second"]).set_index("subject")

    def summary(self, flags: bool = False) -> Iterator[Block]:
        found = self.found
        yield found.headline
        advice = [pair for pair in found.advice if pair.subject != "Warning"]  # too long for a column
        for heading, pairs in (("Advice", advice), ("Finding", found.findings), ("Setting", found.settings)):
            if pairs:
                yield from ("", PrintedTable([heading, *self.names], pairs))
        for name, side in zip(self.names, (found.first, found.second), strict=True):
            if side.caution:
                yield from ("", f"{name}: {side.caution}")

    def __repr__(self) -> str:
        return f"CaseComparison({self.found.headline!r})"


def compare(first: CaseSource, second: CaseSource) -> CaseComparison:
    """Sets two cases side by side, such as one and its copy with a finding changed.

    Parameters
    ----------
    first, second : Case, str or Path
        Each a case, a setup file, a saved case or "example:NAME".

    Returns
    -------
    CaseComparison
        The advice on each, and the findings and settings that differ.

    Examples
    --------
    >>> case = workup.open_case("example:chest-clinic")
    >>> both = workup.compare(case.observe("xray", "yes"), case.observe("xray", "no")).to_dict()
    >>> both["first"]["decision"], both["second"]["decision"]
    ('Refer now', 'Reassure')
    """
    sources = first, second
    cases = [case_from(source) for source in sources]
    one, other = (
        case.name or (Path(source).name if isinstance(source, str | Path) else fallback)
        for case, source, fallback in zip(cases, sources, ("First", "Second"), strict=True)
    )
    names = (one, other) if one != other else (f"{one} (first)", f"{other} (second)")
    return CaseComparison(names, side_by_side(*cases))


def _side(name: str, side: Side) -> dict[str, Any]:
    current, assessment = side.current, None if side.problem else side.assessment
    condition = current.query_condition
    return {
        "name": name,
        "instruction": side.instruction.to_dict(),
        "decision": current.decision,
        "condition": {"variable": condition.variable, "states": list(condition.states)},
        "probability": current.probabilities[condition],
        "verdict": verdict(assessment).headline if assessment else None,
        "caution": side.caution,
        "next_test": side.next_test,
        "advice": assessment.to_dict() if assessment else None,
        "problem": side.problem or None,
    }
