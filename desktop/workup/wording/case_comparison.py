"""Two cases side by side: what differs in their findings and settings, and the advice on each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from workup.advice.assessment import Assessment, assess
from workup.advice.criteria import RANKINGS, default_criterion
from workup.advice.decision import CurrentDecision, decide
from workup.casework.adjustments import figure_in, figures_text, subject
from workup.casework.case import Case
from workup.casework.setup_changes import setup_changes
from workup.model.errors import TooLarge
from workup.model.noise import denoised_setup
from workup.wording.advice import decision_lines, focus_label, focus_percent, listed
from workup.wording.alerts import alert_sentences
from workup.wording.instruction import Instruction, instruction
from workup.wording.model_changes import ModelChanges, Pair, model_changes
from workup.wording.model_settings import NONE
from workup.wording.names import action_label, condition_label, finding_label
from workup.wording.numbers import amount, counted, level
from workup.wording.stakes import plan_amount, total_unit
from workup.wording.verdict import sdp_cell, verdict


@dataclass(frozen=True, eq=False)
class Side:
    current: CurrentDecision
    assessment: Assessment | None
    problem: str = ""
    """Why there is no assessment, or no SDP in it."""

    @cached_property
    def instruction(self) -> Instruction:
        return instruction(self.assessment or self.current)

    @property
    def next_test(self) -> str | None:
        """The label of the test to do, or of those to wait for."""
        said, network = self.instruction, self.current.case.setup.network
        labels = listed([network[name].label for name in said.tests])
        return labels + " (pending)" * (said.kind == "wait") or None

    @property
    def caution(self) -> str:
        """All that must be read with the instruction. Mostly empty."""
        said = self.instruction
        remarks = verdict(self.assessment).remarks if self.assessment else self.problem
        return " ".join(
            filter(None, [*alert_sentences(self.current), remarks, said.disagreement, said.departure])
        )

    def _expected_total(self) -> str:
        """Only with repairs or a price on waiting, where the plan's total is what a change is judged by."""
        case, assessment = self.current.case, self.assessment
        if not (assessment and assessment.plan and (case.setup.repairs or case.setup.prices_waiting)):
            return ""
        total = plan_amount(assessment, assessment.plan.value.value, total_unit(case.setup))
        return total if assessment.plan.exact else f"≈{total}"

    def texts(self) -> dict[str, str]:
        current, case = self.current, self.current.case
        setup = case.setup
        condition = focus_label(current)
        sdp = sdp_cell(self.assessment) if self.assessment else "Out of reach"
        return {
            "Instruction": self.instruction.order,
            "Probability": f"{condition} {focus_percent(current)}",
            "Warning": self.caution,
            "Decision": action_label(setup, current.decision),
            "SDP": "" if setup.repairs else sdp,
            "Expected from here": self._expected_total(),
            "Spent": amount(case.spent, setup.cost_unit),
        }


@dataclass(frozen=True, eq=False)
class SideBySide:
    first: Side
    second: Side
    findings: tuple[Pair, ...]
    settings: tuple[Pair, ...]
    models: ModelChanges

    @property
    def advice(self) -> list[Pair]:
        one, other = self.first.texts(), self.second.texts()
        return [Pair(key, one[key] or NONE, other[key] or NONE) for key in one if one[key] or other[key]]

    @property
    def headline(self) -> str:
        _, one, other = self.advice[0]
        if not (self.findings or self.settings):
            return "The two have the same findings and settings."
        counts = {"finding": len(self.findings), "setting": len(self.settings)}
        cause = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        effect = f"is the same: “{one}”" if one == other else f"goes from “{one}” to “{other}”"
        return f"They differ in {cause}, and the instruction {effect}."


def side_by_side(first: Case, second: Case) -> SideBySide:
    models = model_changes(first.model, second.model)
    findings, settings = tuple(_findings(first, second)), (*_model(models), *_settings(first, second))
    return SideBySide(_side(first), _side(second), findings, settings, models)


def _side(case: Case) -> Side:
    try:
        assessment = assess(case, partial=True)
    except TooLarge as error:
        return Side(decide(case), None, str(error))
    return Side(assessment.current, assessment, assessment.no_sdp)


def _findings(first: Case, second: Case) -> Iterator[Pair]:
    """With the tests that are pending or unavailable in only one. The order of entry does not count."""
    labels = {v.name: v.label for case in (first, second) for v in case.setup.network}
    for name, label in labels.items():
        (one, one_text), (other, other_text) = _known(first, name), _known(second, name)
        if (one, one_text) != (other, other_text):
            yield Pair(label, one_text, other_text)


def _known(case: Case, name: str) -> tuple[object, str]:
    """The weights too, since two uncertain findings may read alike."""
    finding = case.findings_by_name.get(name)
    earlier = [finding_label(case.setup, one.finding) for one in case.earlier_results if one.variable == name]
    texts = [
        finding_label(case.setup, finding) if finding else "",
        f"earlier: {', '.join(earlier)}" * bool(earlier),
        "Pending" * (name in case.pending),
        "Unavailable" * (name in case.unavailable),
    ]
    weights = finding.weights(case.setup.network[name]) if finding else None
    return weights, "; ".join(filter(None, texts)) or NONE


def _model(models: ModelChanges) -> Iterator[Pair]:
    """The models' differences in one line."""
    setups = models.before, models.after
    if not models.differ:  # noise alone would read as another network
        setups = denoised_setup(models.before), denoised_setup(models.after)
    changes = setup_changes(*setups).removesuffix("labels or other details")
    if changes := changes or "its rules or ranges" * models.differ:
        first, second = (one.title or "Its own" for one in setups)
        yield Pair("Model", first, second if first != second else f"Differs: {changes}")


def _settings(first: Case, second: Case) -> Iterator[Pair]:
    one, other = _choices(first, second), _choices(second, first)
    for key in one | other:
        if one.get(key) != other.get(key):
            yield Pair(key[0].upper() + key[1:], one.get(key, "The model's"), other.get(key, "The model's"))


def _choices(case: Case, other: Case) -> dict[str, str]:
    """Also the model's own figure, for each that `other` has adjusted."""
    setup, figures = case.setup, {}
    for one in other.adjustments:
        if (usual := figure_in(case.model, one)) is not None:
            figures[subject(other.setup, one)] = figures_text(one.kind, usual, setup.cost_unit)
    figures |= {
        subject(setup, one): figures_text(one.kind, one.values, setup.cost_unit) for one in case.adjustments
    }
    if setup.original_rule:
        lines = " and ".join(map(level, decision_lines(setup)))
        figures["pursuing"] = f"{condition_label(setup, setup.weighed[0])} at {lines}"
    over = "All tests" if case.over is None else "; ".join(sorted(setup.network[t].label for t in case.over))
    return figures | {
        "ranking": RANKINGS[case.criterion or default_criterion(case.setup)].title,
        "SDP over": over or "No tests",
        "seed": str(case.seed),
        "futures": f"{case.futures:,}" if case.futures else "Default",
    }
