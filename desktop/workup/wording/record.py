"""The record in words."""

from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.casework.record import AdviceShown, Entry, EventKind
from workup.wording.names import unasked
from workup.wording.numbers import estimated_percent, percent

_DEEDS = {
    EventKind.ENTERED: "{label}: {value}",
    EventKind.CORRECTED: "Corrected {label} to {value}",
    EventKind.LATER_RESULT: "Later result of {label}: {value}",
    EventKind.RETRACTED: "Retracted {label}: {value}",
    EventKind.ORDERED: "Ordered {label}",
    EventKind.ORDER_CANCELLED: "Cancelled the order for {label}",
    EventKind.UNAVAILABLE: "Marked {label} unavailable",
    EventKind.AVAILABLE: "Marked {label} available",
    EventKind.RANGE_CHANGED: "Let the SDP range over {value}",
    EventKind.SETUP_CHANGED: "Changed the setup: {value}",
    EventKind.ADJUSTED: "For this case only: {value}",
    EventKind.RESET: "Back to the model: {value}",
    EventKind.LEFT_GUIDELINE: "Left the guideline: {value}",
    EventKind.REJOINED_GUIDELINE: "Returned to the guideline",
    EventKind.OUTCOME: "Outcome: {value}",
    EventKind.OUTCOME_CORRECTED: "Corrected the outcome to {value}",
    EventKind.OUTCOME_REMOVED: "Removed the outcome: {value}",
}
STOPS = {
    StopReason.SETTLED.value: "settled",
    StopReason.UNLIKELY_TO_SETTLE.value: "unlikely to be settled",
    StopReason.THRESHOLD_CROSSED.value: "threshold crossed",
    StopReason.NOT_WORTH_IT.value: "more tests not worth their cost",
    StopReason.NO_TESTS_LEFT.value: "no tests left",
    StopReason.BUDGET_SPENT.value: "budget spent",
    "fixed": "fixed",
    "give-up": "give up",
}


def when(entry: Entry) -> str:
    """The entry's time, in the time zone where it was made."""
    return entry.time.strftime("%Y-%m-%d %H:%M")


def deed_sentence(entry: Entry) -> str:
    sentence = _DEEDS[entry.deed].format(label=unasked(entry.label), value=entry.value)
    if entry.deed is EventKind.UNAVAILABLE and entry.value:
        sentence += f": {entry.value}"
    return f"{sentence} (by {entry.via})" if entry.via else sentence


def outcome_sentence(case: Case) -> str:
    """Empty unless one was recorded: a repair that has ended the case is said by its instruction."""
    outcome = case.outcome and case.known_outcome
    return f"Outcome: {outcome.dated_text(case.model)}." if outcome else ""


def advice_sentence(advice: AdviceShown | None, repairs: bool = False) -> str:
    """The advice that was on screen just before the event. With `repairs`, the SDP is left out."""
    if advice is None:
        return "No advice was on screen"
    sdp = "out of reach" if advice.sdp is None else estimated_percent(advice.sdp, advice.sdp_exact)
    about = "" if advice.condition == advice.decision else f"{advice.condition} "
    decision = f"{advice.decision} ({about}{percent(advice.probability)})"
    if repairs:
        return advice.instruction or f"Likeliest: {decision}"
    if advice.instruction:
        return f"{advice.instruction} Model: {decision}{'' if advice.unsettled else f', SDP {sdp}'}"
    then = STOPS.get(advice.stop or "", f"next {advice.next_test}" if advice.next_test else "keep testing")
    then = f". {advice.unsettled}" if advice.unsettled else f", SDP {sdp}; {then}"
    if advice.stop in STOPS and advice.next_test:
        then += f"{';' if advice.unsettled else ', but'} {advice.next_test} was worth its cost"
    return decision + then
