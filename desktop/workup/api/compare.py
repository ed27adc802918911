"""`compare`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workup.api.arguments import CaseSource, Codes, case_from, table_from
from workup.api.results import Block, PrintedTable, Result, data_frame
from workup.model import about
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.reports.changed_advice import ChangedAdvice, changing_advice
from workup.wording.case_comparison import Side, SideBySide, side_by_side
from workup.wording.model_changes import ModelChanges, Pair
from workup.wording.verdict import verdict


@dataclass(frozen=True, eq=False)
class CaseComparison(Result):
    """What differs between two cases and between their models, and the advice on each."""

    names: tuple[str, str]
    found: SideBySide
    cases: ChangedAdvice | None = None

    def to_dict(self) -> dict[str, Any]:
        found = self.found
        return {
            "first": _side(self.names[0], found.first),
            "second": _side(self.names[1], found.second),
            "findings": [pair._asdict() for pair in found.findings],
            "settings": [pair._asdict() for pair in found.settings],
            "models": _models(found.models),
            "cases": self.cases and _cases(self.cases),
        }

    def to_frame(self) -> Any:
        rows = [*self.found.advice, *self.found.findings, *self.found.settings]
        rows += [pair for pairs in self.found.models.groups.values() for pair in pairs]
        return data_frame(rows, ["subject", "first", "second"]).set_index("subject")

    def summary(self, flags: bool = False) -> Iterator[Block]:
        found, models = self.found, self.found.models
        of_models = models.differ and not found.findings  # then the models are what is being compared
        yield models.headline if of_models else found.headline
        if models.differ or self.cases:
            yield from self._on_models(with_headline=not of_models)
        advice = [pair for pair in found.advice if pair.subject != "Warning"]  # too long for a column
        settings = [pair for pair in found.settings if not (models.differ and pair.subject == "Model")]
        for heading, pairs in (("Advice", advice), ("Finding", found.findings), ("Setting", settings)):
            if pairs:
                yield from ("", PrintedTable([heading, *self.names], pairs))
        for name, side in zip(self.names, (found.first, found.second), strict=True):
            if side.caution:
                yield from ("", f"{name}: {side.caution}")

    def _on_models(self, with_headline: bool) -> Iterator[Block]:
        models, cases = self.found.models, self.cases
        yield from [models.headline] * with_headline
        yield from (cases.headline, *cases.notes) if cases else ()
        titles = Pair("Title", models.before.title, models.after.title)
        groups = {"Model": [titles, models.versions], **(cases.groups if cases else {}), **models.groups}
        for heading, rows in groups.items():
            yield from ("", PrintedTable([heading, *self.names], rows).shortened())

    def __repr__(self) -> str:
        return f"CaseComparison({self.found.headline!r})"


def compare(
    first: CaseSource,
    second: CaseSource,
    cases: object = None,
    *,
    sheet: str | None = None,
    code: Codes | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> CaseComparison:
    """Sets two cases side by side, or two versions of a model.

    Parameters
    ----------
    first, second : Case, str or Path
        Each a case, a setup file, a saved case or "example:NAME".
    cases : DataFrame, str or Path, optional
        A table, or a folder of saved cases. Both models assess each row, and the changes are counted.
    sheet, code
        As for `batch`.
    progress : callable, optional
        Is called with the share of the rows that is done, from 0 to 1.

    Returns
    -------
    CaseComparison
        The advice on each, the findings and settings that differ, and all that differs in the models.

    Examples
    --------
    >>> case = workup.open_case("example:chest-clinic")
    >>> both = workup.compare(case.observe("xray", "yes"), case.observe("xray", "no")).to_dict()
    >>> both["first"]["decision"], both["second"]["decision"]
    ('Refer now', 'Reassure')
    >>> edited = workup.edit(case, set={"smoke=yes": 0.2}).case
    >>> figure = workup.compare(case, edited).to_dict()["models"]["figures"][0]
    >>> figure["variable"], figure["first"], figure["second"]
    ('smoke', '50%', '20%')
    """
    sources = first, second
    both = [case_from(source) for source in sources]
    if cases is None and (sheet or code):
        raise WorkupError("`sheet` and `code` say how to read a table: give one as `cases`.")
    one, other = (
        case.name or (Path(source).name if isinstance(source, str | Path) else fallback)
        for case, source, fallback in zip(both, sources, ("First", "Second"), strict=True)
    )
    names = (one, other) if one != other else (f"{one} (first)", f"{other} (second)")
    changed = None
    if cases is not None:
        for step in changing_advice(both[0].model, both[1].model, table_from(cases, sheet, code)):
            changed = step if isinstance(step, ChangedAdvice) else None
            progress(1.0 if isinstance(step, ChangedAdvice) else step)
    return CaseComparison(names, side_by_side(*both), changed)


def _models(changes: ModelChanges) -> dict[str, Any]:
    def model(setup: Setup) -> dict[str, Any]:
        return {"title": setup.title, "version": about.version(setup), "issued": setup.issued}

    lists = {
        kind.replace(" ", "_"): [one._asdict() for one in pairs] for kind, pairs in changes.lists.items()
    }
    return {
        "first": model(changes.before),
        "second": model(changes.after),
        "differ": changes.differ,
        "figures": [one._asdict() for one in changes.figures],
        "figures_changed": changes.figure_count,
        **lists,
    }


def _cases(changed: ChangedAdvice) -> dict[str, Any]:
    moves = {"decisions": changed.decisions, "instructions": changed.instructions}
    return {
        "compared": changed.compared,
        **{f"{kind}_changed": count for kind, count in zip(moves, changed.counts, strict=True)},
        **{kind: [one._asdict() | {"rows": list(one.rows)} for one in some] for kind, some in moves.items()},
        "left_out": [{"row": row, "cause": cause} for row, cause in changed.left_out.items()],
        "remarks": list(changed.remarks),
    }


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
