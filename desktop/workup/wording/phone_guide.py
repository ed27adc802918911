"""What is said about a guide for phones, on its first screen and when it is written."""

from collections.abc import Sequence

from workup.casework.case import Case
from workup.wording.adjustments import adjustment_text
from workup.wording.advice import listed
from workup.wording.numbers import level, percent

GUIDE_EXTENSION = ".html"
MODEL_TOO_LARGE = (
    "The model alone takes more than the 5 MB that a guide may have, and a guide needs it to save answers. "
    "Share a smaller model."
)
_IF_UNKNOWN = "If a tenth of the answers are unknown"


def too_large(cut: float, most: float, estimated: bool) -> str:
    """An estimate comes from a few dozen random cases, so it is given in tenths."""
    share = f"roughly {min(max(round(10 * cut), 1), 9)} in 10" if estimated else f"{percent(cut, [most])} of"
    return (
        f"This model does not fit a guide of 5 MB. {_IF_UNKNOWN}, {share} cases would end without a "
        f"decision, and at most {level(most)} may. Share it with fewer tests, or from a starting finding "
        "such as the main complaint."
    )


def guideline_needs(start: Case, tests: Sequence[str]) -> str:
    labels = listed([f"“{start.setup.network[name].label}”" for name in tests])
    return (
        f"The guideline asks for {labels}, which the chosen tests leave out. To hand the model out without "
        f"a test of its guideline, mark that test as unavailable: --adjust unavailable.{tests[0]}"
    )


def coverage(steps: int, whole: bool, cut: float) -> str:
    if steps == 1:
        return "It asks nothing: from this start, the model goes straight to its last instruction."
    if whole:
        return f"It holds all {steps:,} steps, so no case is cut short."
    return (
        f"It holds the {steps:,} most common steps. {_IF_UNKNOWN}, {percent(cut)} of cases reach a step that "
        "it does not hold. It then says that it cannot go on, and gives no decision."
    )


def starting_sentences(start: Case) -> list[str]:
    """What the guide takes for granted, beyond its model."""
    network = start.setup.network
    findings = [
        f"{network[one.variable].label}: {one.label(network[one.variable])}" for one in start.findings
    ]
    lost = [network[name].label for name in start.setup.in_order(start.unavailable)]
    parts = {
        "Only for cases with these findings. ": "; ".join(findings),
        "Taken as unavailable: ": listed(lost) if lost else "",
        "In place of the model's own figures: ": "; ".join(
            adjustment_text(start, a) for a in start.adjustments
        ),
    }
    return [f"{lead}{text}." for lead, text in parts.items() if text]
