"""`panel`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from workup.advice.decision import decide
from workup.advice.panels import questions
from workup.advice.panels.questions import Panels, Trimming, reaches, require_panels
from workup.api.adjusting import Adjust
from workup.api.arguments import CaseSource, Findings, Names, case_from, names_in
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of
from workup.model.cost_units import headed
from workup.model.errors import WorkupError
from workup.model.labels import first_few
from workup.wording import panels as wording
from workup.wording.numbers import amount, level, with_interval


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel(questions.Panel, Result):
    """Tests ordered together, with their cost, expected SDP and value of information."""

    panels: Panels
    remark: str
    trimming: Trimming | None = None
    """Only where `tests` were given."""
    reached: bool | None = None
    """Only where `reach` was given."""

    def to_dict(self) -> dict[str, Any]:
        figures = super().to_dict()
        if trimming := self.trimming:
            figures |= {"droppable": list(trimming.droppable), "cheapest_subset": trimming.cheapest.to_dict()}
        return figures if self.reached is None else figures | {"reached": self.reached}

    def to_frame(self) -> Any:
        """One row for each test, with what it would cost alone."""
        case = self.panels.case
        rows = ([test, case.setup.network[test].label, case.cost(test)] for test in self.tests)
        return data_frame(rows, ["name", "label", "cost"]).set_index("name")

    def summary(self, flags: bool = False) -> Iterator[Block]:
        case = self.panels.case
        yield f"{case.setup.title}\n\n{wording.heading(case, self)}".lstrip()
        sentence = "".join(wording.standing_sentence(self.panels, self))
        lines = [sentence, f"{wording.figures_caption(case, self)}.", wording.notes(case, self), self.remark]
        yield from (f"  {line}" for line in lines if line)
        if self.tests:
            rows = [[case.setup.network[test].label, test, amount(case.cost(test))] for test in self.tests]
            yield ""
            cost = headed("Cost alone", case.setup.cost_unit)
            yield PrintedTable(["Test", "--tests" if flags else "Name", cost], rows, numeric=[2])

    def __repr__(self) -> str:
        return f"Panel([{first_few(self.tests)}], cost={self.cost:g}, esdp={with_interval(self.esdp, [])})"


def panel(
    case: CaseSource,
    tests: Names | None = None,
    *,
    budget: float | None = None,
    reach: float | None = None,
    seed: int | None = None,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
) -> Panel:
    """Rates or chooses a set of tests to order together. Give one of `tests`, `budget` and `reach`.

    Parameters
    ----------
    case : Case, str or Path
        A case, a setup file, a saved case or "example:NAME".
    tests : list of str, optional
        The panel to rate.
    budget : float, optional
        Finds the panel with the highest expected same-decision probability (SDP) within this cost.
    reach : float, optional
        Finds the cheapest panel with at least this expected SDP.
    seed : int, optional
        The seed of the sample, where no exact method applies. By default the case's.
    observe, likelihood, findings, meant, over, adjust
        As for `assess`.

    Returns
    -------
    Panel
        With `tests`, `cost`, the expected SDP as `esdp`, and the value of information as `voi`.

    Examples
    --------
    >>> cheapest = workup.panel("example:chest-clinic", reach=0.95)
    >>> cheapest.tests, cheapest.cost
    (('xray',), 20.0)
    """
    if sum(asked is not None for asked in (tests, budget, reach)) != 1:
        raise WorkupError("Give exactly one of `tests`, `budget` and `reach`.")
    case = case_from(case, observe, likelihood, over, findings=findings, meant=meant, adjust=adjust)
    require_panels(case)
    panels = Panels(decide(case if seed is None else replace(case, seed=seed)))
    if tests is not None:
        found = panels.of(names_in(tests, case.setup.network))
        trimming = panels.trimming(found)
        remark = wording.trimming_sentence(case, found, trimming)
        return Panel(**fields_of(found), panels=panels, remark=remark, trimming=trimming)
    if budget is not None:
        found = panels.within(budget)
        return Panel(**fields_of(found), panels=panels, remark=wording.budget_sentence(case, found, budget))
    assert reach is not None
    found = panels.reaching(reach)
    if not (reached := reaches(found, reach)) and found.esdp.high < reach:
        highest = with_interval(found.esdp, [reach])
        none = "The search found no panel that reaches" if found.searched else "No panel reaches"
        among = " that it found" * found.searched
        raise WorkupError(f"{none} {level(reach)}. The highest expected SDP{among} is {highest}.")
    return Panel(
        **fields_of(found),
        panels=panels,
        remark=wording.reach_sentence(panels, found, reach),
        reached=reached,
    )
