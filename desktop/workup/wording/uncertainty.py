"""The sentences on uncertain figures. Their range is never worded like the sampling interval of an SDP."""

from workup.advice.decision import CurrentDecision
from workup.advice.intervals import Estimate
from workup.advice.uncertainty.ranges import ModelUncertainty, Span
from workup.model.labels import first_few
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.wording.advice import decision_lines
from workup.wording.numbers import in_a_hundred, level, percent
from workup.wording.repair_figures import decision_name

TAKEN_AS_EXACT = "The model's figures are taken as exact."


def whose_uncertainty(setup: Setup) -> str:
    return f"these {'cases' if setup.training else 'studies'}' uncertainty"


def span_text(setup: Setup, span: Span) -> str:
    low, high = (percent(end, decision_lines(setup)) for end in span)
    if low == high:
        return low
    return f"{low[:-1]}–{high}" if low[0].isdigit() and high[0].isdigit() else f"{low} to {high}"


def range_sentence(current: CurrentDecision, found: ModelUncertainty) -> tuple[str, str, str]:
    """In three parts, of which the middle one is to be stressed."""
    setup = current.case.setup
    if found.problem:
        return found.problem, "", ""
    if not found.draws:
        return "The figures used so far are taken as exact.", "", ""
    if (span := found.probabilities.get(current.query_condition)) is None:
        return f"Allowing for {whose_uncertainty(setup)}:", "", ""
    return f"With {whose_uncertainty(setup)}: ", span_text(setup, span), "."


def holding_sentence(current: CurrentDecision, found: ModelUncertainty) -> str:
    if found.same_decision is None or not found.draws:
        return ""
    if current.undecided:  # that it would stay undecided is no comfort
        return f"Thin data: it may be past a threshold ({_count(1 - found.same_decision)})." * found.thin
    holds = f"{decision_name(current.case.setup)} would hold in {_count(found.same_decision)}."
    return f"Thin data: {holds}" if found.thin else holds[0].upper() + holds[1:]


def close_call_sentence(current: CurrentDecision, found: ModelUncertainty) -> str:
    """Thin data in plain words. Empty unless they are thin."""
    if not (found.thin and found.draws):
        return ""
    setup, span = current.case.setup, found.probabilities.get(current.query_condition)
    lines = decision_lines(setup) if isinstance(setup.rule, ThresholdRule) else ()
    crossed = [line for line in lines if span and span.low < line <= span.high]
    if len(crossed) == 1:
        return f"A close call: the range crosses {level(crossed[0])}."
    return "A close call: better data could change the model's answer."


def _count(share: float) -> str:
    return in_a_hundred(Estimate.roughly(share))


def uncertainty_sentences(current: CurrentDecision, found: ModelUncertainty | None) -> str:
    if found is None:
        return TAKEN_AS_EXACT
    return f"{''.join(range_sentence(current, found))} {holding_sentence(current, found)}".rstrip()


def exact_ones_sentence(setup: Setup, found: ModelUncertainty | None) -> str:
    """Empty unless the range leaves out figures that have a bearing."""
    if not (found and found.draws and found.taken_as_exact):
        return ""
    labels = [setup.network[name].label for name in found.taken_as_exact]
    return f"Taken as exact, with no sample size: {first_few(labels)}."


def uncertainty_method(setup: Setup, found: ModelUncertainty | None) -> str:
    if not (found and found.draws):
        return found.problem if found and found.problem else TAKEN_AS_EXACT
    return (
        f"The model's figures come from a limited number of cases. The range holds the middle 95% of the "
        f"probabilities that their true values could give, estimated from {found.draws:,} draws. It says "
        "nothing of further tests, or of whether the model suits this case. "
        + "The expected cost of repair is for the figures as given. " * bool(setup.repairs)
        + exact_ones_sentence(setup, found)
    ).rstrip()
