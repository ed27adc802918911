"""`assess`, which is `workup advise`."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from workup.advice import assessment as engine
from workup.advice.assessment import nothing_to_fix
from workup.advice.criteria import CRITERIA, PLAN, RANKINGS
from workup.advice.decision import decide
from workup.advice.explaining import explanation
from workup.advice.explaining.explanation import Explanation
from workup.advice.ranking import ScoredTest
from workup.api.adjusting import Adjust
from workup.api.arguments import CaseSource, Findings, Names, case_from
from workup.api.case import notes
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of, kept_key, kept_lines
from workup.api.timeline import timeline_blocks
from workup.formats.case_file import CASE_EXTENSION, CaseFile
from workup.formats.files import is_same_file
from workup.model.about import meant_for
from workup.model.cost_units import headed
from workup.model.errors import TooLarge, WorkupError
from workup.wording import advice
from workup.wording.adjustments import adjustment_sentences, reason_sentences
from workup.wording.advice import focus_label
from workup.wording.alerts import alert_sentences
from workup.wording.burdens import harm_and_time, ruled_out_sentences
from workup.wording.case_list import advice_to_store
from workup.wording.differential import differential_text
from workup.wording.explanation import reasons
from workup.wording.instruction import Instruction, instruction
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, counted, estimated_percent, score, with_interval
from workup.wording.pathway import plan_lines
from workup.wording.plan import (
    WORTH_HEADING,
    WORTH_KEY,
    has_prices,
    plan_sentence,
    planned_cost,
    ranking_sentence,
    remark_on,
    total_heading,
    worth_paying,
)
from workup.wording.record import outcome_sentence
from workup.wording.repair_figures import (
    causes_heading,
    chance_of_fixing_text,
    decision_question,
    ranking_heading,
    round_sentence,
)
from workup.wording.uncertainty import exact_ones_sentence, uncertainty_sentences
from workup.wording.unsettled import lost_repairs_sentence
from workup.wording.verdict import (
    OWN_ADVICE,
    endings_line,
    sdp_caption,
    side_notes,
    stop_lines,
    stop_rule_sentence,
    verdict,
)

_TESTS_SHOWN, _DIAGNOSES_SHOWN = 10, 5


@dataclass(frozen=True, eq=False)
class Assessment(engine.Assessment, Result):
    """The decision, its SDP and the next tests."""

    saved: Path | None = None
    kept: Path | None = None
    """The copy of another case that `saved` replaced."""
    explanation: Explanation | None = None
    """Worked out only if it is asked for."""

    @property
    def instruction(self) -> Instruction:
        """The one thing to do now: a test or round, a repair, a wait, a decision, or to escalate."""
        return instruction(self)

    def to_dict(self) -> dict[str, Any]:
        figures = {"instruction": self.instruction.to_dict()} | super().to_dict() | kept_key(self.kept)
        if found := self.explanation:
            figures |= {
                "reasons": reasons(self, found),
                "contrast": found.contrast and found.contrast.to_dict(),
            }
        return figures

    def to_frame(self) -> Any:
        """One row for each test, best first. Where `exact` is false, `ec2` and `esdp` are estimates."""
        keys = ["name", "cost", "has_bearing", *CRITERIA, *[PLAN] * (self.criterion == PLAN), "exact"]
        keys += [key for key in ("harm", "takes") if any(getattr(test, key) for test in self.tests)]
        keys += ["worth"] * has_prices(self.case.setup) + ["repair"] * bool(self.case.setup.repairs)
        tests = (
            test | test["scores"] | {"exact": not self.estimated}
            for test in map(self._test_figures, self.tests)
        )
        return data_frame(([test[key] for key in keys] for test in tests), keys).set_index("name")

    def summary(self, flags: bool = False) -> Iterator[Block]:
        yield from _decision_lines(self)
        if names := self.most_telling:
            yield f"  --over {shlex.quote(','.join(names))}" if flags else f"  over={list(names)!r}"
        if self.explanation:
            yield from ("", "Why", *(f"  {sentence}" for sentence in reasons(self, self.explanation)))
        yield from timeline_blocks(self.case)
        if outcome := outcome_sentence(self.case):
            yield from ("", outcome)
        if self.tests and not nothing_to_fix(self.case):
            yield from _ranking(self, flags)
        yield from () if self.case.fixed_by else ruled_out_sentences(self.case)
        if lines := plan_lines(self):
            yield from ("", plan_sentence(self), *lines)
        if self.kept:
            yield from ("", f"Saved {self.saved}.", *kept_lines(self.kept))

    def __repr__(self) -> str:
        sdp = self.sdp and with_interval(self.sdp, stop_lines(self.case.setup))
        test = self.next_test and self.next_test.name
        names = [alert.condition.variable for alert in self.must_not_miss]
        stop = f"{self.stop}, must_not_miss={names!r}" if names else self.stop
        if self.case.setup.repairs:
            return f"Assessment(decision={self.decision!r}, stop={stop}, next_test={self.recommended_test!r})"
        return f"Assessment(decision={self.decision!r}, sdp={sdp}, stop={stop}, next_test={test!r})"


def assess(
    case: CaseSource,
    criterion: str | None = None,
    futures: int | None = None,
    seed: int | None = None,
    *,
    observe: Findings = (),
    later: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
    outcome: Iterable[str] | None = None,
    outcome_date: str | date | None = None,
    save: str | Path | None = None,
    partial: bool = False,
    explain: bool = False,
) -> Assessment:
    """The decision now, whether more tests could change it, and the next tests. This is `workup advise`.

    Parameters
    ----------
    case : Case, str or Path
        A case, a setup file, a saved case or "example:NAME".
    criterion : str, optional
        What ranks the tests: "plan", "effecxtive", "ec2", "voi", "esdp", "infogain", "margin", "gbs" or
        "uncertainty". By default the case's.
    futures : int, optional
        The sample size, where no exact method applies. By default the case's.
    seed : int, optional
        The seed of that sample. By default the case's.
    observe : dict, optional
        Results or measured values to enter first, by the names or labels of variables and states.
    later : dict, optional
        Results of tests that were done again, as for `observe`. The earlier results stay in the case.
    likelihood : dict, optional
        Uncertain findings: for a variable, the chance of what was seen under each of its states.
    findings : str or list of str, optional
        Findings as text, such as "female, age 54, no jaundice".
    meant : list of str, optional
        Variables whose findings are entered although they look mistaken, such as an implausible value.
    over : list of str, optional
        Narrows the remaining tests to these.
    adjust : dict, optional
        Figures for this case only, as for `Case.adjust`.
    outcome : str or list of str, optional
        What the case turned out to be, as for `Case.with_outcome`. An empty text removes the outcome.
    outcome_date : str or date, optional
        When that became known. By default today.
    save : str or Path, optional
        A .workup file to write the case to, with these options.
    partial : bool, default False
        If the network is too wide for the same-decision probability (SDP), leave `sdp` None and give the
        rest, instead of raising `TooLarge`.
    explain : bool, default False
        Also give the reasons for the decision, and what separates the two likeliest diagnoses.

    Returns
    -------
    Assessment
        With `posterior`, `decision`, `sdp`, `stop`, and `tests`, best first.

    Examples
    --------
    >>> advice = workup.assess("example:chest-clinic", "voi", observe={"smoke": "yes"})
    >>> advice.decision, advice.stop, advice.tests[0].name
    ('Review later', False, 'xray')
    """
    if save is not None and not str(save).lower().endswith(CASE_EXTENSION):
        raise WorkupError(f"{save}: The name of a case file must end in {CASE_EXTENSION}.")
    destination = CaseFile(Path(save)) if save else None
    if destination and isinstance(case, str | Path) and is_same_file(case, destination.path):
        destination.note_content()
    case = case_from(case, observe, likelihood, over, findings, meant, adjust, later, outcome, outcome_date)
    if outcome is not None and destination is None:
        notes.warning("The outcome is not saved: --save names the case's file.")
    try:
        found = Assessment(**fields_of(engine.assess(case, criterion, futures, seed, partial)))
    except TooLarge as error:
        if case.setup.must_not_miss and (warnings := alert_sentences(decide(case))):
            raise TooLarge(" ".join([str(error), *warnings])) from None
        raise
    if explain:
        found = replace(found, explanation=explanation.explain(found))
    if destination is None:
        return found
    case = replace(
        case,
        criterion=criterion or case.criterion,
        futures=found.futures_asked and int(found.futures_asked),
        seed=int(found.seed),
    )
    return replace(
        found, saved=destination.path, kept=destination.write(case, True, advice_to_store(case, found))
    )


def _decision_lines(assessment: Assessment) -> list[str]:
    case, current = assessment.case, assessment.current
    setup = case.setup
    spent, focus = amount(case.spent, setup.cost_unit), condition_label(setup, current.query_condition)
    lead, said = instruction(assessment), verdict(assessment)
    done = counted(len(case.findings), "step" if setup.repairs else "finding")
    several = len(current.diagnoses) > 2 and not current.expected_utilities
    grounds = [
        f"{causes_heading(case)}: {differential_text(current, _DIAGNOSES_SHOWN)}." if several else "",
        advice.utilities_sentence(current),
        uncertainty_sentences(current, assessment.model_uncertainty),
        exact_ones_sentence(setup, assessment.model_uncertainty),
        *adjustment_sentences(case),
        *reason_sentences(case),
    ]
    details = [
        said.sentence,
        *said.alerts,
        said.remarks,
        "" if (lost := lost_repairs_sentence(current)) in lead.text + said.remarks else lost,
        "" if setup.stop_rule in ("sdp", "fixed") else stop_rule_sentence(setup),
        f"{sdp_caption(assessment)}." if case.remaining and not setup.repairs else "",
        endings_line(assessment),
        *side_notes(assessment),
        advice.offer_sentence(assessment),
    ]
    return [
        f"{setup.title} ({done}, spent {spent})",
        *[meant_for(case.model)] * bool(setup.not_for or setup.review),
        "",
        lead.text,
        "",
        *[f"{OWN_ADVICE}:"] * (lead.by == "guideline"),
        f"{decision_question(case)}: {action_label(setup, assessment.decision)}",
        f"  {focus}: {advice.focus_percent(current)}. {advice.rule_caption(current)}.",
        *(f"  {line}" for line in grounds if line),
        "",
        f"{said.question} {said.headline}",
        *(f"  {line}" for line in details if line),
    ]


def _ranking(assessment: Assessment, flags: bool) -> Iterator[Block]:
    yield ""
    setup = assessment.case.setup
    focus = focus_label(assessment.current)
    lead = advice.IF_YOU_CANNOT_WAIT if assessment.wait_for else ranking_heading(assessment)
    title = RANKINGS[assessment.ranking].title
    if assessment.criterion == PLAN:
        by = f", by {title}" if assessment.ranking == PLAN else ""  # or else the sentence names the stand-in
        yield f"{lead}{by}. {''.join(ranking_sentence(assessment))}".rstrip()
    else:
        yield f"{lead}, by {title} for the cost. {advice.ranking_note(assessment)}".rstrip()
    cost, worth = (headed(heading, setup.cost_unit) for heading in ("Cost", WORTH_HEADING))
    planned = [worth] * has_prices(setup) + [total_heading(setup)] if assessment.plan else []
    figures = [cost, *planned, *_scores_shown(assessment).values()]
    only_repairs = all(test.repair for test in assessment.tests[:_TESTS_SHOWN])
    yield PrintedTable(
        [
            "Step" if setup.repairs else "Test",
            "--observe" if flags else "Name=states",
            *figures,
            "Chance of a fix" if only_repairs else f"{focus} after (* changes it)",
        ],
        [_row(assessment, test) for test in assessment.tests[:_TESTS_SHOWN]],
        numeric=range(2, 2 + len(figures)),
    )
    if (rest := len(assessment.tests) - _TESTS_SHOWN) > 0:
        yield f"and {rest} more; {'--json' if flags else 'to_frame()'} lists them all."
    yield from filter(None, [round_sentence(assessment)])
    if worth in planned:
        yield WORTH_KEY


def _scores_shown(assessment: Assessment) -> dict[str, str]:
    """With their headings. They weigh the naming of a cause, which is not the aim with repairs."""
    if assessment.case.setup.repairs:
        return {}
    return {"ec2": "EC²", "voi": "VoI", "esdp": "Exp. SDP"} if assessment.sdp else {"voi": "VoI"}


def _score_text(assessment: Assessment, test: ScoredTest, name: str) -> str:
    exact = name == "voi" or not assessment.estimated
    return (estimated_percent if name == "esdp" else score)(test.scores[name], exact)


def _row(assessment: Assessment, test: ScoredTest) -> list[str]:
    setup = assessment.case.setup
    variable = setup.network[test.name]
    # Labels go with labels and names with names: under "Printer switched off", the state named Yes is on.
    results = ", ".join(
        f"{variable.label_of(o.state)}: {advice.outcome_figure(setup, o)}" for o in test.outcomes
    )
    burden, remark = harm_and_time(test, setup.cost_unit), remark_on(assessment, test)
    return [
        variable.label + (f" ({remark})" if remark and test.has_bearing else ""),
        f"{test.name}={' | '.join(outcome.state for outcome in test.outcomes)}",
        amount(test.cost) + (f" ({burden})" if burden else ""),
        *([worth_paying(assessment, test)] if assessment.plan and has_prices(setup) else []),
        *([planned_cost(assessment, test.name)] if assessment.plan else []),
        *(_score_text(assessment, test, name) for name in _scores_shown(assessment)),
        chance_of_fixing_text(test) if test.repair else results if test.has_bearing else "has no bearing",
    ]
