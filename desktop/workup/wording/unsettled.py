"""A case that is left open, by a middle zone or by an unavailable test. Neither may read as certainty."""

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.intervals import Estimate
from workup.advice.stopping import StopReason
from workup.advice.unavailable import unavailable_behind, unavailable_repairs, unavailable_with_bearing
from workup.casework.case import Case
from workup.model.labels import first_few
from workup.wording.names import condition_label, in_a_sentence, unasked
from workup.wording.numbers import counted, percent
from workup.wording.record import STOPS

_STUCK = (StopReason.UNLIKELY_TO_SETTLE, StopReason.NO_TESTS_LEFT)
_ROUNDING = 1e-9
_MOST_NAMED = 3


def lower_sdp(assessment: Assessment) -> Estimate | None:
    """The SDP with the unavailable tests, where leaving them out has raised it."""
    lost, sdp = assessment.unavailable_tests, assessment.sdp
    return lost.sdp if sdp and lost and lost.sdp and lost.sdp.value < sdp.value - _ROUNDING else None


def sdp_bar(assessment: Assessment) -> float | None:
    """How full to draw the SDP. None where a full bar would only mean that testing leads nowhere."""
    lost = assessment.unavailable_tests
    if assessment.current.undecided or assessment.stopping.reason in _STUCK or (lost and not lost.sdp):
        return None
    sdp = lower_sdp(assessment) or assessment.sdp
    return sdp.value if sdp else None


def the_unavailable(case: Case) -> str:
    """Empty if none has a bearing."""
    lost = unavailable_with_bearing(case)
    return f"the unavailable test{'s' * (len(lost) > 1)}" if lost else ""


def not_ruled_out_sentence(assessment: Assessment) -> str:
    """Empty unless testing ends in a middle zone."""
    current = assessment.current
    if not (assessment.stop and current.undecided):
        return ""
    name = condition_label(current.case.setup, current.query_condition, short=True)
    return f"{in_a_sentence(name)} is not ruled out, and not confirmed."


def could_settle_sentence(assessment: Assessment) -> str:
    """Empty if no unavailable test or repair is missed."""
    clause = _could_settle(assessment, short=False)
    return f"{clause}." if clause else lost_repairs_sentence(assessment.current)


def lost_repairs_sentence(current: CurrentDecision) -> str:
    """Names the unavailable repair that is likeliest to fix the case. Empty if none could."""
    if not (chances := unavailable_repairs(current)):
        return ""
    (name, chance), *others = chances.items()
    case, network = current.case, current.case.setup.network
    lacking = unavailable_behind(case, name)
    why = "is" if lacking == name else f"needs “{unasked(network[lacking or name].label)}”, which is"
    more = f", as {'are' if others[1:] else 'is'} {counted(len(others), 'other repair')}" * bool(others)
    return f"“{network[name].label}” would fix it in {percent(chance)} of cases, but {why} unavailable{more}."


def unsettled_note(assessment: Assessment) -> str:
    """For lists and the record, in place of the reason to stop. Empty if that reason cannot mislead."""
    if (reason := assessment.stopping.reason) is None:
        return ""
    clause = _could_settle(assessment, short=True)
    if assessment.current.undecided:
        return f"Not ruled out: {clause or STOPS[reason.value]}"
    return clause and f"Not settled: {clause}"


def _could_settle(assessment: Assessment, short: bool) -> str:
    lost, undecided = assessment.unavailable_tests, assessment.current.undecided
    if lost is None or not (assessment.lacks_a_test or (undecided and lost.could_settle)):
        return ""
    if not (lost.alone or assessment.stop):
        return ""  # with enough others, nearly any test could
    variables = [assessment.case.setup.network[name] for name in lost.could_settle or lost.tests]
    labels = [unasked(one.short_label) if short else f"“{unasked(one.label)}”" for one in variables]
    several = len(labels) > 1
    names = first_few(labels, _MOST_NAMED) if len(labels) != 2 else " and ".join(labels)
    if not lost.could_settle:
        claim = "might settle it"
    elif lost.alone:
        claim = f"could {'each ' * several}settle it"
    else:
        claim = f"could settle it together{' with other tests' * bool(assessment.case.remaining)}"
    return f"{names} {claim}, but {'are' if several else 'is'} unavailable"
