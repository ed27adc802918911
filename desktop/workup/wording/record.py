"""The record in words."""

from workup.advice.stopping import StopReason
from workup.cases.record import AdviceShown, Deed, Entry
from workup.wording.names import unasked
from workup.wording.numbers import estimated_percent, percent

_DEEDS = {
    Deed.ENTERED: "{label}: {value}",
    Deed.CORRECTED: "Corrected {label} to {value}",
    Deed.RETRACTED: "Retracted {label}: {value}",
    Deed.ORDERED: "Ordered {label}",
    Deed.ORDER_CANCELLED: "Cancelled the order for {label}",
    Deed.UNAVAILABLE: "Marked {label} unavailable",
    Deed.AVAILABLE: "Marked {label} available",
    Deed.RANGE_CHANGED: "Let the SDP range over {value}",
    Deed.SETUP_CHANGED: "Changed the setup: {value}",
}
_STOPS = {
    StopReason.SETTLED.value: "settled",
    StopReason.UNLIKELY_TO_SETTLE.value: "unlikely to be settled",
    StopReason.NO_TESTS_LEFT.value: "no tests left",
    StopReason.BUDGET_SPENT.value: "budget spent",
}


def when(entry: Entry) -> str:
    """On the clock of the place where it was done."""
    return entry.time.strftime("%Y-%m-%d %H:%M")


def deed_sentence(entry: Entry) -> str:
    sentence = _DEEDS[entry.deed].format(label=unasked(entry.label), value=entry.value)
    return f"{sentence} (by {entry.via})" if entry.via else sentence


def advice_sentence(advice: AdviceShown | None) -> str:
    """What stood on screen just before the deed."""
    if advice is None:
        return "No advice was on screen"
    sdp = estimated_percent(advice.sdp, advice.sdp_exact)
    then = _STOPS.get(advice.stop or "", f"next {advice.next_test}" if advice.next_test else "keep testing")
    about = "" if advice.condition == advice.decision else f"{advice.condition} "
    return f"{advice.decision} ({about}{percent(advice.probability)}), SDP {sdp}; {then}"
